"""A formula's text as a syntax tree whose nodes know their position."""

import re
from functools import cache

from django.utils.translation import gettext as _
from lark import Lark, Token, Tree, UnexpectedInput

MAX_LENGTH = 1_000
TEXT = r'"(?:[^"]|"")*"|[“”＂][^“”＂]*[“”＂]'
GRAMMAR = rf"""
?start: "="? comparison
?comparison: joined (COMPARE joined)*
?joined: sum ("&" sum)*
?sum: product (SIGN product)*
?product: power (TIMES power)*
?power: signed (RAISE signed)*
?signed: SIGN signed | atom
?atom: NUMBER | TEXT | REFERENCE | NAME | call | group
call: NAME "(" (comparison ("," comparison)*)? ")"
group: "(" comparison ")"

COMPARE: /<=|>=|<>|[=<>≤≥≠]/
SIGN: /[-+]/
TIMES: /[*\/]/
RAISE: "^"
NUMBER: /[0-9]+(\.[0-9]+)?|\.[0-9]+/
TEXT: /{TEXT}/s
REFERENCE: /[{{][^{{}}]*[}}]/
NAME: /[A-Za-z_][A-Za-z0-9_]*/
%ignore /\s+/
"""
PLAIN_TWINS = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans("×÷", "*/")

Syntax = Tree[Token] | Token


class FormulaError(Exception):
    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.message = message
        self.position = position
        """Of the character at fault, counted from 1."""


def position_of(syntax: Syntax) -> int:
    return ((syntax.start_pos or 0) if isinstance(syntax, Token) else syntax.meta.start_pos) + 1


def parse(formula: str) -> Syntax:
    if len(formula) > MAX_LENGTH:
        message = _("A formula may have at most %(limit)d characters.") % {"limit": MAX_LENGTH}
        raise FormulaError(message, MAX_LENGTH + 1)
    # One character for one, so positions hold. The odd pieces are quoted.
    pieces = re.split(f"({TEXT})", formula)
    plain = "".join(each if index % 2 else each.translate(PLAIN_TWINS) for index, each in enumerate(pieces))
    try:
        return _parser().parse(plain)
    except UnexpectedInput as error:
        raise _explained(error, formula) from None


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", propagate_positions=True)


def _explained(error: UnexpectedInput, formula: str) -> FormulaError:
    token, start = getattr(error, "token", None), error.pos_in_stream or 0
    if token is not None and token.type == "$END":
        return FormulaError(_("The formula is not finished."), len(formula) + 1)
    found = formula[start : start + len(token or " ")]
    if found in '"“”＂{｛':
        return FormulaError(_("This %(mark)s is never closed.") % {"mark": found}, start + 1)
    if token is None and found.isalpha():
        return FormulaError(_("Put text in double quotes, and a question in { }."), start + 1)
    return FormulaError(_("“%(text)s” does not belong here.") % {"text": found[:40]}, start + 1)
