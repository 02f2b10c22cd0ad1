"""Parses the part of XPath that conditions and limits can be made from, and converts its literals."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from typing import Any

from lark import Lark, LarkError, Token, Transformer, v_args

from forms_app.fields.base import Field
from forms_app.fields.types.dates import DateField
from forms_app.fields.types.numbers import NumberField
from spreadsheets.reading.cells import BadCell, as_number

MAX_LENGTH = 4_000
MAX_DEPTH = 20

GRAMMAR = r"""
?any: all ("or" all)*
?all: test ("and" test)*
?test: sum | sum SIGN sum -> comparison
?sum: term (("+" | "-" | "*" | "div" | "mod") term)*
?term: "(" any ")"
     | NAME "(" (any ("," any)*)? ")" -> call
     | REFERENCE -> reference
     | "." -> own
     | NAME -> column
     | (TEXT | NUMBER) -> literal

SIGN: "!=" | "<=" | ">=" | "=" | "<" | ">"
NAME: /[^\W\d][\w-]*/
REFERENCE: /\$\{[^{}]+\}/
TEXT: /'[^']*'|"[^"]*"/
NUMBER: /-?([0-9]+\.?[0-9]*|\.[0-9]+)/
%ignore /\s+/
"""
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


class UnsupportedFormula(Exception):
    """A formula says something that a form cannot."""


@dataclass(frozen=True)
class Reference:
    """`${name}`; or `.`, with no name."""

    name: str = ""


@dataclass(frozen=True)
class Column:
    """A column of the choices sheet, in a `choice_filter`."""

    name: str


@dataclass(frozen=True)
class Call:
    """A function, or `and`, `or` or a comparison. In a comparison, a literal comes last."""

    name: str
    arguments: tuple["Formula", ...]


Formula = Call | Reference | Column | str


def parse_formula(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise UnsupportedFormula
    try:
        formula: Any = _parser().parse(text.translate(STRAIGHT_QUOTES))
    except LarkError:
        raise UnsupportedFormula from None
    _refuse_deep(formula, MAX_DEPTH)
    return formula  # type: ignore[no-any-return]


def conjuncts(formula: Formula) -> Iterator[Formula]:
    """The parts that must all hold."""
    if isinstance(formula, Call) and formula.name == "and":
        for part in formula.arguments:
            yield from conjuncts(part)
    else:
        yield formula


def is_formula(text: str) -> bool:
    """A `default` is either a value or a formula, and only its syntax tells which."""
    return re.search(r"\$\{|^[a-z:-]+\(.*\)", text) is not None


def value_of(field: Field, literal: str) -> Any:
    try:
        value = field.parse(literal)
    except BadCell:
        raise UnsupportedFormula from None
    if value is None or any(field.operand_problems(value)):
        raise UnsupportedFormula
    return value


def number_of(literal: str) -> float:
    try:
        return as_number(literal)
    except BadCell:
        raise UnsupportedFormula from None


def next_value(field: Field, literal: str, direction: int) -> Any:
    """The nearest value that the field takes above the literal (1) or below it (-1).

    A field's limits are inclusive and its conditions are exclusive, so a formula's bound may have to move.
    """
    value = value_of(field, literal)
    if isinstance(field, NumberField):
        step = Decimal(1).scaleb(-field.decimals())
        steps = math.floor(Decimal(repr(value)) * direction / step) + 1
        return value_of(field, f"{steps * step * direction:f}")
    if isinstance(field, DateField):
        try:
            return (date.fromisoformat(value) + timedelta(days=direction)).isoformat()
        except OverflowError:
            raise UnsupportedFormula from None
    raise UnsupportedFormula


def _refuse_deep(formula: Formula, depth_left: int) -> None:
    if not depth_left:
        raise UnsupportedFormula
    for part in formula.arguments if isinstance(formula, Call) else ():
        _refuse_deep(part, depth_left - 1)


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="any", parser="lalr", transformer=_Builder())


@v_args(inline=True)
class _Builder(Transformer):
    def any(self, *parts: Formula) -> Formula:
        return Call("or", parts)

    def all(self, *parts: Formula) -> Formula:
        return Call("and", parts)

    def sum(self, *terms: Formula) -> Formula:
        """Parsed only so that the other parts of an `and` can still be used."""
        return Call("arithmetic", terms)

    def comparison(self, left: Formula, sign: Token, right: Formula) -> Formula:
        if isinstance(left, str):
            return Call(MIRRORED.get(sign, str(sign)), (right, left))
        return Call(str(sign), (left, right))

    def call(self, name: Token, *arguments: Formula) -> Formula:
        if (
            name in ("date", "number", "string")
            and len(arguments) == 1
            and not isinstance(arguments[0], Call)
        ):
            return arguments[0]  # the field's type already says how it compares
        return Call(str(name), arguments)

    def reference(self, text: Token) -> Formula:
        return Reference(text[2:-1].strip())

    def own(self) -> Formula:
        return Reference()

    def column(self, name: Token) -> Formula:
        return Column(name.lower())

    def literal(self, text: Token) -> Formula:
        return text[1:-1] if text.type == "TEXT" else str(text)
