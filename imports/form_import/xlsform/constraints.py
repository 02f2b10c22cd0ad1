"""`constraint`, as a field's limits and pattern."""

from collections.abc import Iterator
from typing import Any

from forms_app.fields.base import Field
from forms_app.fields.ordered import OrderedField
from imports.form_import.xlsform.formulas import (
    Call,
    Formula,
    Reference,
    UnsupportedFormula,
    conjuncts,
    next_value,
    number_of,
    parse_formula,
    value_of,
)

SIGNS = ("=", "<", "<=", ">", ">=")
COUNTS = {
    ("string-length", "text"): ("minLength", "maxLength"),
    ("string-length", "textarea"): ("minLength", "maxLength"),
    ("count-selected", "multiselect"): ("minItems", "maxItems"),
}


def constraint_settings(field: Field, name: str, constraint: str) -> tuple[dict[str, Any], bool]:
    """The settings for each part of an `and` that can be converted, and whether every part could be."""
    settings: dict[str, Any] = {}
    complete = True
    try:
        parts = list(conjuncts(parse_formula(constraint)))
    except UnsupportedFormula:
        return {}, False
    for part in parts:
        try:
            found = dict(_settings(field, part, own=(Reference(), Reference(name))))
        except UnsupportedFormula:
            found = {}
        if not found or found.keys() & settings.keys():
            complete = False
        else:
            settings |= found
    return settings, complete


def _settings(field: Field, part: Formula, own: tuple[Reference, ...]) -> Iterator[tuple[str, Any]]:
    match part:
        case Call("regex", (subject, str(pattern))) if subject in own and field.type in ("text", "textarea"):
            yield "pattern", pattern  # ODK Collect too wants the whole text to match
        case Call(sign, (subject, str(literal))) if sign in SIGNS and subject in own:
            yield from _limits(field, sign, literal)
        case Call(sign, (Call(function, (subject,)), str(literal))) if sign in SIGNS and subject in own:
            if names := COUNTS.get((function, field.type)):
                yield from _counts(*names, sign, number_of(literal))


def _limits(field: Field, sign: str, literal: str) -> Iterator[tuple[str, Any]]:
    if not isinstance(field, OrderedField) or field.type == "rating":
        return
    low, high = field.limits()
    if sign in ("=", ">", ">="):
        limit = next_value(field, literal, 1) if sign == ">" else value_of(field, literal)
        yield "min", limit if low is None else max(low, limit)
    if sign in ("=", "<", "<="):
        limit = next_value(field, literal, -1) if sign == "<" else value_of(field, literal)
        yield "max", limit if high is None else min(high, limit)


def _counts(fewest: str, most: str, sign: str, count: float) -> Iterator[tuple[str, Any]]:
    if sign in ("=", ">", ">="):
        yield fewest, count + (sign == ">")
    if sign in ("=", "<", "<="):
        yield most, count - (sign == "<")
