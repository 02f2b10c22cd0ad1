"""A `showIf` that lists conditions on earlier fields: its checks, and the formula that it stands for."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.translation import gettext as _

from formcenter.errors import Problem
from forms_app.fields.base import Field
from forms_app.fields.limits import MAX_OPTIONS
from forms_app.fields.spec import Comparison
from forms_app.formulas.arithmetic import from_json, plain
from forms_app.formulas.checking import Formula, not_earlier, would_show_secret
from forms_app.formulas.evaluation import READINGS, Tree
from forms_app.formulas.types import Type

ShowIf = Mapping[str, Any]


def formula_of(show_if: ShowIf, earlier: Mapping[str, Field | None]) -> Formula:
    """From checked conditions."""
    [(mode, conditions)] = show_if.items()
    trees = [_tree(each, field) for each in conditions if (field := earlier[each["field"]])]
    return Formula(["AND" if mode == "all" else "OR", *trees], is_written=False)


def _tree(condition: Mapping[str, Any], field: Field) -> Tree:
    comparison, is_number = Comparison(condition["op"]), field.formula_type is Type.NUMBER
    operand: Any = condition.get("value")
    value = ["field", field.key, field.reading]
    if comparison is Comparison.FILLED:
        return ["NOT", ["FILLED", value]] if operand is False else ["FILLED", value]
    # Numbers are equal as JSON just when they are as decimals.
    reading = "plain" if is_number else field.reading
    wanted = [READINGS[reading](each) for each in (operand if comparison is Comparison.IN else [operand])]
    if comparison in (Comparison.GT, Comparison.LT):
        bound = ["number", plain(from_json(operand))] if is_number else ["constant", *wanted]
        return [">" if comparison is Comparison.GT else "<", value, bound]
    is_among = ["IN", ["field", field.key, reading], wanted]
    return ["NOT", is_among] if comparison is Comparison.NE else is_among


def show_if_problems(
    show_if: ShowIf | None, earlier: Mapping[str, Field | None], labels: Mapping[str, str]
) -> Iterator[Problem]:
    """`earlier` has None for a field with problems of its own. `labels` is of the whole draft, by key."""
    for mode in ("all", "any"):
        for index, condition in enumerate((show_if or {}).get(mode, ())):
            for problem in _condition_problems(condition, earlier, labels):
                yield problem.under(f"showIf.{mode}[{index}]")


def _condition_problems(
    condition: Mapping[str, Any], earlier: Mapping[str, Field | None], labels: Mapping[str, str]
) -> Iterator[Problem]:
    key, comparison, operand = condition["field"], Comparison(condition["op"]), condition.get("value")
    if key not in earlier:
        yield Problem("field", not_earlier(key, labels))
    elif (field := earlier[key]) is None:
        return
    elif field.is_secret:
        yield Problem("field", would_show_secret())
    elif comparison not in field.comparisons:
        yield Problem("op", _("“%(label)s” cannot be compared in this way.") % {"label": field.label})
    else:
        yield from _operand_problems(field, comparison, operand)


def _operand_problems(field: Field, comparison: Comparison, operand: Any) -> Iterator[Problem]:
    if comparison is Comparison.FILLED:
        if not isinstance(operand, bool | None):
            yield Problem("value", _("Must be true or false."))
    elif comparison is not Comparison.IN:
        yield from (problem.under("value") for problem in field.operand_problems(operand))
    elif not isinstance(operand, list) or not 0 < len(operand) <= MAX_OPTIONS:
        yield Problem("value", _("Must be a list of 1 to %(limit)d values.") % {"limit": MAX_OPTIONS})
    else:
        for index, each in enumerate(operand):
            yield from (problem.under(f"value[{index}]") for problem in field.operand_problems(each))
