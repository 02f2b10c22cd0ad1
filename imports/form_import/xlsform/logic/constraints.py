"""The parts of a `constraint` that a field's own limits and pattern can hold."""

import math
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from forms_app.fields.base import Field
from forms_app.fields.ordered import OrderedField
from forms_app.fields.registry import build_field
from forms_app.fields.types.dates import DateField
from forms_app.fields.types.numbers import NumberField
from imports.form_import.xlsform.formulas import Call, Formula, Reference, UnsupportedFormula
from imports.form_import.xlsform.questions import Question, field_problem
from spreadsheets.reading.cells import BadCell, as_number

SIGNS = ("=", "<", "<=", ">", ">=")
COUNTS = {
    ("string-length", "text"): ("minLength", "maxLength"),
    ("string-length", "textarea"): ("minLength", "maxLength"),
    ("count-selected", "multiselect"): ("minItems", "maxItems"),
}


def add_limits(question: Question, parts: Sequence[Formula]) -> list[Formula]:
    """Returns the parts that did not become settings."""
    field, own = build_field(question.spec), (Reference(), Reference(question.name))
    settings: dict[str, Any] = {}
    left = []
    for part in parts:
        try:
            found = dict(_settings(field, part, own))
        except UnsupportedFormula:
            found = {}
        if not found or found.keys() & settings.keys():
            left.append(part)
        else:
            settings |= found
    if settings and field_problem(question.spec | settings):
        return list(parts)
    question.spec.update(settings)
    return left


def _settings(field: Field, part: Formula, own: tuple[Reference, ...]) -> Iterator[tuple[str, Any]]:
    match part:
        case Call("regex", (subject, str(pattern))) if subject in own and field.type in ("text", "textarea"):
            yield "pattern", pattern  # ODK Collect too wants the whole text to match
        case Call(sign, (subject, str(literal))) if sign in SIGNS and subject in own:
            yield from _limits(field, sign, literal)
        case Call(sign, (Call(function, (subject,)), str(literal))) if sign in SIGNS and subject in own:
            if names := COUNTS.get((function, field.type)):
                yield from _counts(*names, sign, _number_of(literal))


def _limits(field: Field, sign: str, literal: str) -> Iterator[tuple[str, Any]]:
    if not isinstance(field, OrderedField) or field.type == "rating":
        return
    low, high = field.limits()
    if sign in ("=", ">", ">="):
        limit = _next_value(field, literal, 1) if sign == ">" else _value_of(field, literal)
        yield "min", limit if low is None else max(low, limit)
    if sign in ("=", "<", "<="):
        limit = _next_value(field, literal, -1) if sign == "<" else _value_of(field, literal)
        yield "max", limit if high is None else min(high, limit)


def _counts(fewest: str, most: str, sign: str, count: float) -> Iterator[tuple[str, Any]]:
    if sign in ("=", ">", ">="):
        yield fewest, count + (sign == ">")
    if sign in ("=", "<", "<="):
        yield most, count - (sign == "<")


def _value_of(field: Field, literal: str) -> Any:
    try:
        value = field.parse(literal)
    except BadCell:
        raise UnsupportedFormula from None
    if value is None or any(field.operand_problems(value)):
        raise UnsupportedFormula
    return value


def _number_of(literal: str) -> float:
    try:
        return as_number(literal)
    except BadCell:
        raise UnsupportedFormula from None


def _next_value(field: Field, literal: str, direction: int) -> Any:
    """The nearest value that the field takes above the literal (1) or below it (-1)."""
    value = _value_of(field, literal)
    if isinstance(field, NumberField):
        step = Decimal(1).scaleb(-field.decimals())
        steps = math.floor(Decimal(repr(value)) * direction / step) + 1
        return _value_of(field, f"{steps * step * direction:f}")
    if isinstance(field, DateField):
        try:
            return (date.fromisoformat(value) + timedelta(days=direction)).isoformat()
        except OverflowError:
            raise UnsupportedFormula from None
    raise UnsupportedFormula
