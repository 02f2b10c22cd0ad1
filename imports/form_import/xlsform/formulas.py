"""Parses the part of XPath that XLSForms write their formulas in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.utils.translation import gettext as _
from lark import Lark, LarkError, Token, Transformer, v_args

MAX_LENGTH = 4_000
MAX_DEPTH = 32

GRAMMAR = r"""
?any: all ("or" all)*
?all: test ("and" test)*
?test: sum | sum SIGN sum -> comparison
?sum: product | product ((PLUS | MINUS) product)+ -> arithmetic
?product: term | term ((TIMES | DIV | MOD) term)+ -> arithmetic
?term: "(" any ")"
     | MINUS term -> negative
     | NAME "(" (any ("," any)*)? ")" -> call
     | REFERENCE -> reference
     | "." -> own
     | NAME -> column
     | (TEXT | NUMBER) -> literal

SIGN: "!=" | "<=" | ">=" | "=" | "<" | ">"
PLUS: "+"
MINUS: "-"
TIMES: "*"
DIV: "div"
MOD: "mod"
NAME: /[^\W\d][\w:-]*/
REFERENCE: /\$\{[^{}]+\}/
TEXT: /'[^']*'|"[^"]*"/
NUMBER: /[0-9]+\.?[0-9]*|\.[0-9]+/
%ignore /\s+/
"""
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


class UnsupportedFormula(Exception):
    """A formula says something that a form cannot. Its text is the cause."""


class Number(str):
    """A literal without quotes."""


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


@dataclass(frozen=True)
class Arithmetic:
    """From left to right, with one sign between each two operands."""

    arguments: tuple["Formula", ...]
    signs: tuple[str, ...]


Formula = Call | Arithmetic | Reference | Column | str


def too_complex() -> UnsupportedFormula:
    return UnsupportedFormula(_("The formula is too long, or nested too deeply."))


def parse_formula(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise too_complex()
    try:
        formula: Any = _parser().parse(text.translate(STRAIGHT_QUOTES))
    except LarkError:
        raise UnsupportedFormula(_("The formula has a mistake, or uses a path.")) from None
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


def _refuse_deep(formula: Formula, depth_left: int) -> None:
    if not depth_left:
        raise too_complex()
    for part in formula.arguments if isinstance(formula, Call | Arithmetic) else ():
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

    def arithmetic(self, *parts: Formula) -> Formula:
        return Arithmetic(parts[::2], tuple(map(str, parts[1::2])))

    def negative(self, _sign: Token, part: Formula) -> Formula:
        if isinstance(part, Number):
            return Number(part[1:] if part.startswith("-") else f"-{part}")
        return Arithmetic((Number("0"), part), ("-",))

    def comparison(self, left: Formula, sign: Token, right: Formula) -> Formula:
        if isinstance(left, str):
            return Call(MIRRORED.get(sign, str(sign)), (right, left))
        return Call(str(sign), (left, right))

    def call(self, name: Token, *arguments: Formula) -> Formula:
        if name == "date" and [type(each) for each in arguments] == [str]:
            return arguments[0]  # a text that spells a date is one
        return Call(str(name), arguments)

    def reference(self, text: Token) -> Formula:
        return Reference(text[2:-1].strip())

    def own(self) -> Formula:
        return Reference()

    def column(self, name: Token) -> Formula:
        return Column(name.lower())

    def literal(self, text: Token) -> Formula:
        return text[1:-1] if text.type == "TEXT" else Number(text)
