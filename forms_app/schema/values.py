"""Validates an answer's values against a version, and works out those that nobody types."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from formcenter.errors import Problem
from forms_app.fields.base import Field, is_empty
from forms_app.fields.options import no_longer_offered
from forms_app.formulas.checking import Formula
from forms_app.formulas.evaluation import Inputs, evaluate
from forms_app.schema.versions import Schema


@dataclass(frozen=True)
class Known:
    """What the school knows about an answer's subject."""

    facts: Mapping[str, str] = field(default_factory=dict)
    """What `TODAY()` and `{$…}` give."""
    row: Mapping[str, Any] = field(default_factory=dict)
    """The values that were imported for the form to start with."""


NOTHING_KNOWN = Known()


@dataclass(frozen=True)
class CheckedValues:
    values: dict[str, Any]
    """The valid values of the shown fields, in the form's order. Those that were sent are unchanged."""
    problems: tuple[Problem, ...]


def unknown_key_problems(schema: Schema, values: Mapping[str, Any]) -> list[Problem]:
    return [Problem(f"values.{key[:100]}", _("Unknown field")) for key in values if key not in schema.fields]


def given_value_problems(schema: Schema, values: Mapping[str, Any]) -> list[Problem]:
    """For a part of an answer: each value against its own field, whatever is missing or hidden."""
    return unknown_key_problems(schema, values) + [
        problem.under(f"values.{key}")
        for key, field in schema.fields.items()
        if key in values and not field.is_fixed
        for problem in field.answer_problems(values[key])
    ]


def checked_values(schema: Schema, values: Mapping[str, Any], known: Known = NOTHING_KNOWN) -> CheckedValues:
    """A hidden or invalid value is empty for the formulas that follow."""
    problems, inputs = unknown_key_problems(schema, values), Inputs(known.facts)
    for section in schema.sections:
        if not _holds(section.show_if, inputs):
            continue
        for each in section.fields:
            if each.takes_value and _holds(each.logic.show_if, inputs):
                found = _fix(each, known, inputs) if each.is_fixed else _take(each, values, inputs)
                if found := found or _check_problems(each, inputs):
                    problems += (problem.under(f"values.{each.key}") for problem in found)
    return CheckedValues(inputs.values, tuple(problems))


def starting_values(schema: Schema, known: Known) -> dict[str, Any]:
    """What the row and the `prefill` formulas give. A value that its field would refuse is left out."""
    inputs = Inputs(known.facts)
    for each in schema.fields.values():
        value = _starting_value(each, known, inputs)
        if not is_empty(value) and not list(each.problems(value)):
            inputs.values[each.key] = value
    return {
        key: value
        for key, value in inputs.values.items()
        if not schema.fields[key].is_computed and (key in known.row or schema.fields[key].logic.start)
    }


def served_facts(schema: Schema, known: Known) -> dict[str, str]:
    """Only those that a page needs to evaluate its trees."""
    return {name: known.facts.get(name, "") for name in schema.logic["facts"]}


def fixed_by_row(schema: Schema, known: Known) -> list[str]:
    """The read-only fields that hold the row's value."""
    return [key for key, each in schema.fields.items() if each.read_only and not is_empty(known.row.get(key))]


def fixed_keys(schema: Schema, known: Known) -> list[str]:
    """The read-only fields whose formula a page must not follow: they hold the row's value, or refuse its."""
    by_row, inputs = fixed_by_row(schema, known), Inputs(known.facts)
    read_only = (each for each in schema.fields.values() if each.read_only)
    return [
        each.key for each in read_only if each.key in by_row or _never_fits(each, _worked_out(each, inputs))
    ]


def newly_disabled_problems(
    current: Schema, values: Mapping[str, Any], previous: Mapping[str, Any]
) -> Iterator[Problem]:
    """An edit goes by its answer's own version, which may offer what the current one has disabled."""
    for key, question in current.fields.items():
        now, before = (
            set() if is_empty(each.get(key)) else question.disabled_in(each[key])
            for each in (values, previous)
        )
        yield from (no_longer_offered(name).under(f"values.{key}") for name in sorted(now - before))


def filled_values(schema: Schema, values: Mapping[str, Any]) -> Iterator[tuple[Field, Any]]:
    return ((schema.fields[key], value) for key, value in values.items() if not is_empty(value))


def _holds(show_if: Formula | None, inputs: Inputs) -> bool:
    return show_if is None or bool(evaluate(show_if.tree, inputs))


def _starting_value(field: Field, known: Known, inputs: Inputs) -> Any:
    if not field.is_computed and not is_empty(value := known.row.get(field.key)):
        return value
    value = _worked_out(field, inputs)
    return field.spec.get("default") if _never_fits(field, value) else value


def _worked_out(field: Field, inputs: Inputs) -> Any:
    result = evaluate(field.logic.start.tree, inputs) if field.logic.start else None
    return field.spec.get("default") if result is None else field.from_result(result)


def _never_fits(field: Field, value: Any) -> bool:
    """Its `prefill` gives what it refuses, such as a class that is no option, whatever is answered."""
    if field.is_computed or not field.logic.start or field.logic.start.inputs:
        return False
    return not is_empty(value) and any(field.problems(value))


def _fix(field: Field, known: Known, inputs: Inputs) -> list[Problem]:
    """Whatever was sent is ignored. Nobody could fill an empty one, so it is never required."""
    if is_empty(value := _starting_value(field, known, inputs)):
        return []
    return _keep(field, value, [] if field.is_computed else list(field.problems(value)), inputs)


def _take(field: Field, values: Mapping[str, Any], inputs: Inputs) -> list[Problem]:
    problems = field.answer_problems(values.get(field.key))
    return _keep(field, values[field.key], problems, inputs) if field.key in values else problems


def _keep(field: Field, value: Any, problems: list[Problem], inputs: Inputs) -> list[Problem]:
    if problems:
        return problems
    if (options := field.logic.options) and not is_empty(value):
        chosen = field.parts(value)
        if not all(_holds(options.get(each), inputs) for each in chosen):
            return [Problem("", _("This option is not offered with your other answers."))]
    inputs.values[field.key] = value
    if field.is_scored and not is_empty(value):
        inputs.scores[field.key] = field.score(value)
    return []


def _check_problems(field: Field, inputs: Inputs) -> list[Problem]:
    if field.logic.check and evaluate(field.logic.check.tree, inputs) is False:
        return [Problem("", field.spec["check"].get("message") or _("This answer is not allowed."))]
    return []
