"""A simple `relevant` as a list of conditions, which the designer shows without a formula."""

from collections.abc import Mapping
from typing import Any

from forms_app.fields.base import Field
from forms_app.fields.limits import MAX_CONDITIONS
from forms_app.fields.spec import Comparison
from forms_app.fields.types.choices import ChoiceField, SelectField
from forms_app.fields.types.numbers import NumberField
from imports.form_import.xlsform.formulas import Call, Formula, Number, Reference, conjuncts
from imports.form_import.xlsform.logic.translation import Source

COMPARISONS = {"=": Comparison.EQ, "!=": Comparison.NE, ">": Comparison.GT, "<": Comparison.LT}


def plain_conditions(formula: Formula, sources: Mapping[str, Source]) -> dict[str, Any] | None:
    """For a formula that the form's checker has taken. None unless they mean exactly the same."""
    match list(conjuncts(formula)):
        case [Call("or", alternatives)]:
            mode, parts = "any", list(alternatives)
        case parts:
            mode = "all"
    conditions = [_condition(part, sources) for part in parts]
    return {mode: conditions} if all(conditions) and len(conditions) <= MAX_CONDITIONS else None


def _condition(part: Formula, sources: Mapping[str, Source]) -> dict[str, Any] | None:
    match part:
        case Call(sign, (Reference(name), str(text))) if isinstance(field := sources.get(name), Field):
            if not text and sign in ("=", "!="):
                return _one(field, Comparison.FILLED, sign == "!=")
            if sign == "selected" and isinstance(field, ChoiceField) and text:
                return _one(field, Comparison.EQ, text.strip())
            if sign in ("=", "!=") and isinstance(field, SelectField):
                return _one(field, COMPARISONS[sign], str(text))
            if sign in COMPARISONS and isinstance(field, NumberField) and isinstance(text, Number):
                return _one(field, COMPARISONS[sign], float(text) if "." in text else int(text))
    return None


def _one(field: Field, comparison: Comparison, value: Any) -> dict[str, Any] | None:
    if comparison not in field.comparisons or (
        comparison is not Comparison.FILLED and any(field.operand_problems(value))
    ):
        return None
    return {"field": field.key, "op": comparison.value, "value": value}
