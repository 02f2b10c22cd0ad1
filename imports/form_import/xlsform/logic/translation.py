"""An XPath formula as a form's. Where ODK's apps differ, it means what it does in Collect."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from django.utils.translation import gettext as _

from forms_app.fields.base import Field
from forms_app.fields.types.cascade_and_matrix import CascadeField
from forms_app.fields.types.numbers import NumberField
from forms_app.formulas.arithmetic import MAX_EXPONENT
from forms_app.formulas.types import Type
from imports.form_import.xlsform.formulas import (
    Arithmetic,
    Call,
    Column,
    Formula,
    Reference,
    UnsupportedFormula,
    too_complex,
)
from imports.form_import.xlsform.logic.effort import Effort
from imports.form_import.xlsform.logic.terms import (
    EMPTY,
    FALSE,
    TRUE,
    Term,
    as_number,
    as_text,
    as_truth,
    call,
    days,
    either,
    filled,
    infix,
    literal,
    negated,
    numeral,
    quoted,
    truncated,
)

MAX_DEPTH = 64
"""Of a formula with the calculations that it names written out. They may name each other in a circle."""
ORDERS = ("<", "<=", ">", ">=")
MEANS_ANSWERED = {
    (">", "0"): True,
    ("!=", "0"): True,
    (">=", "1"): True,
    ("=", "0"): False,
    ("<", "1"): False,
}
"""Comparisons of a length that only ask whether there is an answer."""


@dataclass(frozen=True)
class Calculation:
    formula: str
    conditions: Sequence[str] = ()
    """It is empty unless they all hold."""
    is_integer: bool = False

    def parsed(self, effort: Effort) -> Formula:
        formula = effort.parse(self.formula)
        if self.is_integer:
            formula = Call("int", (formula,))
        if not self.conditions:
            return formula
        return Call("if", (Call("and", tuple(map(effort.parse, self.conditions))), formula, ""))


@dataclass(frozen=True)
class TableColumn:
    table: str
    field: Field


Source = Field | TableColumn | Calculation
"""What a name stands for. A calculation is written out in the formula that names it."""


class Translator:
    """For one formula."""

    def __init__(self, sources: Mapping[str, Source], effort: Effort) -> None:
        self._sources, self._effort = sources, effort
        self._depth = 0
        self.rounds = False

    def term(self, formula: Formula) -> Term:
        self._effort.spend(1)
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise too_complex()
        term = self._term(formula)
        self._depth -= 1
        return term

    def _truth(self, formula: Formula) -> Term:
        return as_truth(self.term(formula))

    def _number(self, formula: Formula) -> Term:
        return as_number(self._operand(formula))

    def _operand(self, formula: Formula) -> Term:
        """A number made into a date can be compared and calculated with, as its days since 1970."""
        if isinstance(formula, Call) and formula.name == "date" and len(formula.arguments) == 1:
            inner = self.term(formula.arguments[0])
            if inner.type is Type.DATETIME:
                return days(inner, quoted("1970-01-01"))
            return inner if inner.type is Type.DATE else truncated(as_number(inner))
        return self.term(formula)

    def _term(self, formula: Formula) -> Term:
        match formula:
            case str():
                return literal(formula)
            case Reference(name):
                answer = self._reference(name)
                self._effort.spend(len(answer.options or ()) // 10)  # they may be read as numbers
                return replace(answer, is_answer=True)
            case Column(name):
                raise UnsupportedFormula(
                    _("Write a question as ${%(name)s}, and text in quotes.") % {"name": name[:40]}
                )
            case Arithmetic((first, *rest), signs):
                term = self._operand(first)
                for sign, operand in zip(signs, rest, strict=True):
                    term = _step(term, sign, self._operand(operand))
                return term
        assert isinstance(formula, Call)
        for translate in (self._logical, self._of_choices, self._numeric, self._other):
            if result := translate(formula):
                return result
        message = _("A form has nothing like this use of %(name)s().")
        raise UnsupportedFormula(message % {"name": formula.name[:40]})

    def _reference(self, name: str) -> Term:
        match source := self._sources.get(name):
            case Calculation():
                return self.term(source.parsed(self._effort))
            case TableColumn(table, field):
                return replace(field_term(field), text=f"{{{table}.{field.key}}}", is_list=True)
            case Field():
                return field_term(source)
        raise UnsupportedFormula(
            _("It uses “%(name)s”, which is not carried over.") % {"name": name[:64] or "."}
        )

    def _logical(self, formula: Call) -> Term | None:
        match formula:
            case Call("true" | "false" as name, ()):
                return TRUE if name == "true" else FALSE
            case Call("boolean" | "and", (only,)):
                return self._truth(only)
            case Call("and" | "or" as name, parts):
                return call(name.upper(), *map(self._truth, parts))
            case Call("not", (inner,)):
                return negated(self._truth(inner))
            case Call(sign, (Call("string-length" | "count-selected", (inner,)), str(count))) if (
                sign,
                count,
            ) in MEANS_ANSWERED:
                answered = filled(self.term(inner))
                return answered if MEANS_ANSWERED[sign, count] else negated(answered)
            case Call("=" | "!=" as sign, (Reference(name), str(value))) if value and self._is_cascade(name):
                chosen = call("HAS", self._reference(name), quoted(value))
                return chosen if sign == "=" else negated(chosen)
            case Call("=" | "!=" as sign, (left, right)):
                return _equality(self._operand(left), self._operand(right), sign == "=")
            case Call(sign, (left, right)) if sign in ORDERS:
                sides = self._operand(left), self._operand(right)
                first, second = map(as_number, sides) if _are_numbers(*sides) else sides
                return infix(first, sign, second)
        return None

    def _is_cascade(self, name: str) -> bool:
        """Its name is that of its first level, which has one answer."""
        return isinstance(self._sources.get(name), CascadeField)

    def _of_choices(self, formula: Call) -> Term | None:
        match formula:
            case Call("selected", (choice, value)) if (chosen := self.term(choice)).options is not None:
                wanted = as_text(self.term(value.strip() if isinstance(value, str) else value))
                return call("HAS", chosen, wanted) if chosen.is_list else infix(chosen, "=", wanted)
            case Call("count-selected", (Reference(name) as choice,)) if not self._is_cascade(name):
                return _count(chosen) if (chosen := self.term(choice)).options is not None else None
        return None

    def _numeric(self, formula: Call) -> Term | None:
        match formula:
            case Call("number", (inner,)):
                return replace(self._number(inner), is_answer=False)
            case Call("int", (inner,)):
                return truncated(self._number(inner))
            case Call("abs", (inner,)):
                number = self._number(inner)
                return call("MAX", number, infix(numeral("0"), "-", number), gives=Type.NUMBER)
            case Call("round", (inner, *places)):
                self.rounds = True
                return call("ROUND", *map(self._number, (inner, *places)), gives=Type.NUMBER)
            case Call("pow", (base, str(power))) if power in map(str, range(MAX_EXPONENT + 1)):
                return infix(self._number(base), "^", numeral(power))
            case Call("sum" | "min" | "max" as name, parts):
                numbers = [self._number(each) for each in parts]
                return call(
                    name.upper(), *numbers, gives=Type.NUMBER, whole=all(each.is_whole for each in numbers)
                )
            case Call("count" | "count-non-empty" as function, (Reference(name),)):
                source, term = self._sources.get(name), self._reference(name)
                if isinstance(source, TableColumn):  # `count` takes the rows, with an answer or without
                    return _count(replace(term, text=f"{{{source.table}}}") if function == "count" else term)
                return _count(term) if isinstance(source, Field) and source.column_types else None
        return None

    def _other(self, formula: Call) -> Term | None:
        match formula:
            case Call("if", (condition, then, otherwise)):
                return either(self._truth(condition), self.term(then), self.term(otherwise))
            case Call("coalesce", (first, otherwise)):
                term = self.term(first)
                return either(filled(term), term, self.term(otherwise))
            case Call("string" | "concat", (only,)):
                return as_text(self.term(only))
            case Call("concat", (_first, *_rest) as parts):
                return reduce(lambda text, part: infix(text, "&", part), map(self._piece, parts))
            case Call("today", ()):
                return call("TODAY", gives=Type.DATE)
            case Call("date", (inner,)) if (term := self.term(inner)).type is Type.DATE:
                return term
            case Call("decimal-date-time", (inner,)):
                term = self._operand(inner)
                return _in_days(term, "1970-01-01") if term.type is Type.DATETIME else as_number(term)
            case Call("decimal-time", (inner,)) if (term := self.term(inner)).type is Type.TIME:
                return _in_days(term, "00:00")
        return None

    def _piece(self, formula: Formula) -> Term:
        """`&` makes text of the other types by itself."""
        term = self.term(formula)
        return as_text(term) if term.type is Type.BOOL or term.literal else term


def field_term(field: Field) -> Term:
    operand = field.operand
    return Term(
        f"{{{field.key}}}",
        operand.type,
        options=operand.options,
        is_list=operand.is_list,
        is_whole=isinstance(field, NumberField) and not field.decimals(),
    )


def _count(part: Term) -> Term:
    return call("COUNT", part, gives=Type.NUMBER, whole=True)


def _in_days(moment: Term, start: str) -> Term:
    return infix(call("HOURS", moment, quoted(start), gives=Type.NUMBER), "/", numeral("24"))


def _step(left: Term, sign: str, right: Term) -> Term:
    if sign == "-" and left.type is right.type is Type.DATE:
        return days(left, right)
    left, right = as_number(left), as_number(right)
    if sign == "mod":  # the remainder has the sign of the left side
        return infix(left, "-", infix(right, "*", truncated(infix(left, "/", right))))
    return infix(left, "/" if sign == "div" else sign, right)


def _are_numbers(*sides: Term) -> bool:
    """XPath orders only numbers. Dates are left as they are, unless one meets a number."""
    types = {each.type for each in sides}
    return Type.NUMBER in types or types.isdisjoint((Type.DATE, Type.DATETIME, Type.TIME))


def _equality(left: Term, right: Term, holds: bool) -> Term:
    if right is EMPTY:
        return negated(filled(left)) if holds else filled(left)
    if left.is_list and right.literal:  # this option and no other
        same = call("AND", call("HAS", left, as_text(right)), infix(_count(left), "=", numeral("1")))
        return same if holds else negated(same)
    if Type.BOOL in (left.type, right.type) and right.literal is None:
        first, second = as_truth(left), as_truth(right)
        same = first if second is TRUE else call("IF", first, second, negated(second))
        return same if holds else negated(same)
    if left.type is Type.TEXT and right.literal:
        right = as_text(right)
    elif Type.NUMBER in (left.type, right.type) and left.type is not Type.BOOL:
        left, right = as_number(left), as_number(right)
    if right.literal:
        return infix(left, "=" if holds else "<>", right)
    # Between two empty sides a form's `=` and `<>` both fail, and in XPath one of them holds.
    if all(each.is_answer or each.type is not Type.NUMBER for each in (left, right)):
        return negated(infix(left, "<>", right)) if holds else infix(left, "<>", right)
    return infix(left, "=", right) if holds else negated(infix(left, "=", right))
