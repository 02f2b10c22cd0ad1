"""Checks a formula's names and types against the earlier fields, and gives the tree to evaluate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol

from django.utils.translation import gettext as _
from lark import Token

from forms_app.formulas.arithmetic import DIGITS, MAX_EXPONENT, plain
from forms_app.formulas.evaluation import Tree
from forms_app.formulas.functions import FUNCTIONS, require_whole
from forms_app.formulas.parsing import FormulaError, Syntax, parse, position_of
from forms_app.formulas.types import (
    ORDERED,
    SCALAR,
    Operand,
    Type,
    Typed,
    common_type,
    fitted,
    require_option,
    single,
)

MAX_LEVELS = 32
TODAY = "today"
SUBJECT_FACTS = ("name", "number", "class", "grade")
NESTING = frozenset({"group", "call", "signed"})
COMPARISON_SIGNS = {"≤": "<=", "≥": ">=", "≠": "<>"}


class BrokenInput(Exception):
    """The formula names a field that has a problem of its own, so it cannot be checked yet."""


@dataclass(frozen=True)
class Formula:
    tree: Tree
    type: Type = Type.BOOL
    inputs: frozenset[str] = frozenset()
    """The keys of the fields that it reads."""
    facts: frozenset[str] = frozenset()
    is_secret: bool = False
    """It depends on a score, or on a field for staff only."""
    is_written: bool = True
    """False if it stands for a `showIf` object, which needs only a small part of the language."""
    passes: int = 0
    """How often it goes through a table's column, or through all the scores."""


class Input(Protocol):
    @property
    def operand(self) -> Operand: ...


@dataclass(frozen=True)
class Names:
    """What a formula may name."""

    earlier: Mapping[str, Input | None]
    """None for a field with problems of its own."""
    labels: Mapping[str, str]
    """Of all the form's fields, by key."""
    secrets: bool = False
    subject: bool = True

    def operand(self, key: str, position: int) -> Operand:
        if key not in self.earlier:
            raise FormulaError(not_earlier(key, self.labels), position)
        if (field := self.earlier[key]) is None:
            raise BrokenInput
        if field.operand.is_secret:
            self.require_secrets(position)
        return field.operand

    def require_secrets(self, position: int) -> None:
        if not self.secrets:
            raise FormulaError(would_show_secret(), position)


def not_earlier(key: str, labels: Mapping[str, str]) -> str:
    if key in labels:
        return _("This depends on “%(label)s”, which must therefore come before it.") % {"label": labels[key]}
    return _("This depends on a question that is not in the form.")


def would_show_secret() -> str:
    return _("Only a calculation can use a score, or what is for staff only. Here it would be given away.")


def checked_formula(text: str, names: Names, wanted: Type | None = None) -> Formula:
    """Raises FormulaError. Any single value fits a `wanted` text."""
    checker = _Checker(names)
    result = single(checker.part(parse(text), 0))
    kind = wanted or (result.type if result.type in SCALAR else Type.TEXT)
    tree = ["&", result.tree] if kind is Type.TEXT and result.type is not kind else fitted(result, kind)
    inputs, facts = frozenset(checker.inputs), frozenset(checker.facts)
    return Formula(tree, kind, inputs, facts, checker.is_secret, passes=checker.passes)


class _Checker:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.inputs: set[str] = set()
        self.facts: set[str] = set()
        self.is_secret = False
        self.passes = 0

    def part(self, syntax: Syntax, level: int) -> Typed:
        position = position_of(syntax)
        if isinstance(syntax, Token):
            return self._token(syntax, position)
        level += syntax.data in NESTING
        if level > MAX_LEVELS:
            message = _("A formula may nest at most %(limit)d levels deep.") % {"limit": MAX_LEVELS}
            raise FormulaError(message, position)
        first, *rest = children = syntax.children
        match syntax.data:
            case "start" | "group":
                return self.part(first, level)
            case "call":
                return self._call(str(first), [self.part(each, level) for each in rest], position)
            case "signed":
                return _signed(str(first), self.part(rest[0], level), position)
            case "joined":
                trees = [single(self.part(each, level)).tree for each in children]
                return Typed(["&", *trees], Type.TEXT, position)
        operands, signs = [self.part(each, level) for each in children[::2]], children[1::2]
        if syntax.data == "comparison":
            return _comparison(operands, signs, position)
        return _arithmetic(operands, signs, position)

    def _token(self, token: Token, position: int) -> Typed:
        match token.type:
            case "NUMBER":
                return _number(token, position)
            case "TEXT":
                text = token[1:-1].replace('""', '"') if token[0] == '"' else token[1:-1]
                return Typed(["constant", text or None], Type.TEXT if text else Type.EMPTY, position)
            case "REFERENCE" if token[1:].lstrip().startswith("$"):
                return self._fact(token[1:-1].strip()[1:], position)
            case "REFERENCE":
                return self._field(token[1:-1].strip(), position)
        if token.upper() in ("TRUE", "FALSE"):
            return Typed(["constant", token.upper() == "TRUE"], Type.BOOL, position)
        if token.upper() in (*FUNCTIONS, "TODAY", "SCORE"):
            raise FormulaError(_("%(name)s needs ( ) after it.") % {"name": token.upper()}, position)
        raise FormulaError(_("Put text in double quotes, and a question in { }."), position)

    def _fact(self, name: str, position: int) -> Typed:
        if name not in SUBJECT_FACTS:
            known = ", ".join(f"{{${each}}}" for each in SUBJECT_FACTS)
            raise FormulaError(_("Must be one of: %(types)s") % {"types": known}, position)
        if not self.names.subject:
            raise FormulaError(_("An anonymous form cannot use who it is about here."), position)
        self.facts.add(name)
        return Typed(["fact", name], Type.TEXT, position)

    def _field(self, reference: str, position: int) -> Typed:
        key, dot, column_key = reference.partition(".")
        operand = self.names.operand(key, position)
        self.inputs.add(key)
        self.is_secret |= operand.is_secret
        if not dot:
            return Typed(["field", key, operand.reading], operand.type, position, operand.is_list, operand)
        if (column := operand.columns.get(column_key)) is None:
            raise FormulaError(_("“%(label)s” has no such column.") % {"label": operand.label}, position)
        self.passes += 1
        return Typed(["column", key, column_key, column.reading], column.type, position, True, column)

    def _call(self, spelling: str, parts: Sequence[Typed], position: int) -> Typed:
        name = spelling.upper()
        if name == "SCORE":
            return self._score(parts, position)
        if name == "TODAY":
            _require_count(name, len(parts), 0, 0, position)
            self.facts.add(TODAY)
            return Typed(["fact", TODAY], Type.DATE, position)
        if (function := FUNCTIONS.get(name)) is None:
            raise FormulaError(_("There is no function %(name)s.") % {"name": spelling[:40]}, position)
        _require_count(name, len(parts), function.fewest, function.most, position)
        kind, trees = function.check(parts)
        return Typed([name, *trees], kind, position)

    def _score(self, parts: Sequence[Typed], position: int) -> Typed:
        self.names.require_secrets(position)
        for part in parts:
            if not (part.source and part.source.is_scored):
                raise FormulaError(_("SCORE takes questions with scores or a right answer."), part.position)
        scored = [key for key, field in self.names.earlier.items() if field and field.operand.is_scored]
        keys = [part.tree[1] for part in parts] or scored
        self.inputs.update(keys)
        self.is_secret = True
        self.passes += not parts
        return Typed(["SCORE", *keys], Type.NUMBER, position)


def _require_count(name: str, count: int, fewest: int, most: int, position: int) -> None:
    if count < fewest:
        message = _("%(name)s needs %(limit)d or more values in its brackets.")
        raise FormulaError(message % {"name": name, "limit": fewest}, position)
    if count > most:
        message = _("%(name)s takes no more than %(limit)d in its brackets.")
        raise FormulaError(message % {"name": name, "limit": most}, position)


def _number(digits: str, position: int) -> Typed:
    if len(digits.replace(".", "")) > DIGITS:
        raise FormulaError(_("A number may have at most %(limit)d digits.") % {"limit": DIGITS}, position)
    return Typed(["number", plain(Decimal(digits))], Type.NUMBER, position)


def _signed(sign: str, part: Typed, position: int) -> Typed:
    tree = fitted(part, Type.NUMBER)
    if sign == "-":
        is_literal = tree[0] == "number"
        tree = ["number", plain(Decimal(tree[1]).copy_negate())] if is_literal else ["negative", tree]
    return Typed(tree, Type.NUMBER, position)


def _arithmetic(operands: Sequence[Typed], signs: Sequence[Syntax], position: int) -> Typed:
    """One flat node, so that a long sum is not a deep tree."""
    tree: list[Any] = ["arithmetic", fitted(operands[0], Type.NUMBER)]
    for sign, operand in zip(signs, operands[1:], strict=True):
        if sign == "^":
            require_whole(operand, 0, MAX_EXPONENT)
        tree += str(sign), fitted(operand, Type.NUMBER)
    return Typed(tree, Type.NUMBER, position)


def _comparison(operands: Sequence[Typed], signs: Sequence[Syntax], position: int) -> Typed:
    if len(signs) > 1:
        raise FormulaError(_("Compare two values at a time, and join with AND."), position_of(signs[1]))
    sign, (left, right) = COMPARISON_SIGNS.get(str(signs[0]), str(signs[0])), operands
    is_equality = sign in ("=", "<>")
    if is_equality and Type.EMPTY in (left.type, right.type):  # a spreadsheet's way to ask for a blank
        filled = ["FILLED", (right if left.type is Type.EMPTY else left).tree]
        return Typed(["NOT", filled] if sign == "=" else filled, Type.BOOL, position)
    kind = common_type(operands, SCALAR if is_equality else ORDERED)
    require_option(left, right)
    require_option(right, left)
    return Typed([sign, fitted(left, kind), fitted(right, kind)], Type.BOOL, position)
