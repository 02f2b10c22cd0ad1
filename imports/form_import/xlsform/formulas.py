"""The part of XPath that conditions and limits can be made from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from lark import Lark, LarkError, Token, Transformer, v_args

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
STRAIGHTENED = str.maketrans("‘’“”", "''\"\"")
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


class Inexpressible(Exception):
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
    """A function, or `and`, `or` or a comparison. A literal stands last in a comparison."""

    name: str
    arguments: tuple["Formula", ...]


Formula = Call | Reference | Column | str


def parse_formula(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise Inexpressible
    try:
        formula: Any = _parser().parse(text.translate(STRAIGHTENED))
    except LarkError:
        raise Inexpressible from None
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
    """A `default` is either a value or a formula, and only its looks tell."""
    return re.search(r"\$\{|^[a-z:-]+\(.*\)", text) is not None


def _refuse_deep(formula: Formula, room: int) -> None:
    if not room:
        raise Inexpressible
    for part in formula.arguments if isinstance(formula, Call) else ():
        _refuse_deep(part, room - 1)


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
