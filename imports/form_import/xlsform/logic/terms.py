"""Parts of a form's formula, and XPath's conversions between types, which a form has to spell out.

What has no conversion is written as it is, for the form's own checker to refuse.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import IntEnum

from forms_app.formulas.parsing import MAX_LENGTH
from forms_app.formulas.types import DAY, Type
from imports.form_import.xlsform.formulas import Number, too_complex

NUMERAL = re.compile(r"-?([0-9]+(\.[0-9]+)?|\.[0-9]+)")
PLAIN_NUMERAL = re.compile(r"-?(0|[1-9][0-9]{0,9})(\.[0-9]*[1-9])?")
"""Text that loses nothing as a number. `007` and a phone number would."""


class Binding(IntEnum):
    """How tightly a term holds together."""

    COMPARISON, JOIN, SUM, PRODUCT, POWER, ATOM = range(6)


BINDINGS = {"&": Binding.JOIN, "^": Binding.POWER}
BINDINGS |= dict.fromkeys("+-", Binding.SUM) | dict.fromkeys("*/", Binding.PRODUCT)


@dataclass(frozen=True)
class Term:
    """One of type BOOL may be empty where XPath's is false."""

    text: str
    type: Type
    binding: Binding = Binding.ATOM
    literal: str | None = None
    options: Collection[str] | None = None
    is_list: bool = False
    is_whole: bool = False
    is_answer: bool = False
    """When empty, XPath reads it as `''`, which equals itself. An empty result is NaN, which does not."""

    def __post_init__(self) -> None:
        if len(self.text) > MAX_LENGTH:  # at each step, since a step may repeat its operand
            raise too_complex()


TRUE, FALSE, EMPTY = Term("TRUE", Type.BOOL), Term("FALSE", Type.BOOL), Term('""', Type.EMPTY, literal="")


def quoted(text: str) -> Term:
    return Term('"' + text.replace('"', '""') + '"', Type.TEXT, literal=text)


def numeral(text: str) -> Term:
    return Term(text.rstrip("."), Type.NUMBER, literal=text, is_whole="." not in text)


def literal(text: str) -> Term:
    """XPath reads `'1'` as a number wherever one is wanted, so `if(…, '1', '0')` can be added up."""
    if isinstance(text, Number) or PLAIN_NUMERAL.fullmatch(text):
        return numeral(text)
    if re.fullmatch(DAY, text):
        return replace(quoted(text), type=Type.DATE)
    return quoted(text) if text else EMPTY


def call(name: str, *parts: Term, gives: Type = Type.BOOL, whole: bool = False) -> Term:
    return Term(f"{name}({', '.join(each.text for each in parts)})", gives, is_whole=whole)


def infix(left: Term, sign: str, right: Term) -> Term:
    binding = BINDINGS.get(sign, Binding.COMPARISON)
    first = left.text if left.binding >= max(binding, Binding.JOIN) else f"({left.text})"
    second = right.text if right.binding > binding else f"({right.text})"
    gives = {Binding.COMPARISON: Type.BOOL, Binding.JOIN: Type.TEXT}.get(binding, Type.NUMBER)
    return Term(
        f"{first} {sign} {second}", gives, binding, is_whole=left.is_whole and right.is_whole and sign != "/"
    )


def negated(part: Term) -> Term:
    return call("NOT", part)


def filled(part: Term) -> Term:
    return call("FILLED", part)


def either(condition: Term, *branches: Term) -> Term:
    """XPath's branches may differ in type."""
    given = [each for each in branches if each.type is not Type.EMPTY]
    if len(types := {each.type for each in given}) > 1:
        is_number = all(map(_has_number, given))
        branches = tuple(map(as_number if is_number else as_text, branches))
        types = {Type.NUMBER if is_number else Type.TEXT}
    whole = all(each.is_whole or each.type is Type.EMPTY for each in branches)
    return call("IF", condition, *branches, gives=next(iter(types), Type.EMPTY), whole=whole)


def as_truth(part: Term) -> Term:
    if part.type is Type.NUMBER:
        return call("AND", filled(part), infix(part, "<>", numeral("0")))
    return part if part.type is Type.BOOL else filled(part)


def as_text(part: Term) -> Term:
    if part.literal is not None:
        return quoted(part.literal)
    if part.type is Type.BOOL:
        return call("IF", part, quoted("true"), quoted("false"), gives=Type.TEXT)
    return part if part.type is Type.TEXT else infix(EMPTY, "&", part)


def as_number(part: Term) -> Term:
    if part.literal is not None and _is_numeral(part):
        return numeral(part.literal)
    if part.type is Type.BOOL:
        return either(part, numeral("1"), numeral("0"))
    if part.type is Type.DATE:
        return days(part, quoted("1970-01-01"))
    if part.is_list:
        return part
    number = None
    for value in reversed(list(filter(NUMERAL.fullmatch, part.options or ()))):
        number = either(infix(part, "=", quoted(value)), numeral(value), *filter(None, [number]))
    return number or part


def days(end: Term, start: Term) -> Term:
    return call("DAYS", end, start, gives=Type.NUMBER, whole=True)


def truncated(number: Term) -> Term:
    """A form has only ROUND, so the number first moves half a step towards zero."""
    if number.is_whole:
        return number
    half = call("MAX", numeral("-0.5"), call("MIN", numeral("0.5"), number))
    return call("ROUND", infix(number, "-", half), gives=Type.NUMBER, whole=True)


def _is_numeral(part: Term) -> bool:
    return part.type is Type.NUMBER or bool(NUMERAL.fullmatch(part.literal or ""))


def _has_number(part: Term) -> bool:
    return _is_numeral(part) or bool(part.options and all(map(NUMERAL.fullmatch, part.options)))
