"""Gives groups and fields their formulas, in the form's order. The form's own checker judges each one."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput
from forms_app.fields.base import Field
from forms_app.fields.limits import MAX_CONDITIONS, MAX_FORMULAS_LENGTH
from forms_app.fields.registry import build_field
from forms_app.fields.types.numbers import MAX_DECIMALS
from forms_app.formulas.types import Type
from forms_app.schema.logic import LogicReader
from imports.form_import.proposal import shortened
from imports.form_import.xlsform.formulas import Call, Formula, UnsupportedFormula, conjuncts, too_complex
from imports.form_import.xlsform.labels import plain_text
from imports.form_import.xlsform.lines import Line
from imports.form_import.xlsform.logic.constraints import add_limits
from imports.form_import.xlsform.logic.effort import Effort
from imports.form_import.xlsform.logic.relevance import plain_conditions
from imports.form_import.xlsform.logic.terms import FALSE, TRUE, Term, call, filled, negated
from imports.form_import.xlsform.logic.translation import (
    Calculation,
    Source,
    TableColumn,
    Translator,
    field_term,
)
from imports.form_import.xlsform.questions import Question, not_carried_over

MESSAGE_LENGTH, QUOTED_LENGTH = 200, 120
Spec = dict[str, Any]


class Rules:
    def __init__(
        self, questions: Sequence[Question], calculations: Mapping[str, Calculation], effort: Effort
    ) -> None:
        self._effort = effort
        self._reader = LogicReader({each.spec["key"]: each.spec["label"] for each in questions})
        self._room = MAX_FORMULAS_LENGTH
        self._public: dict[str, Source] = {}
        """What the page may use. It works a hidden calculation out again, since it never gets that field."""
        self._secret: dict[str, Source] = {}
        for question in reversed(questions):
            if not question.calculation:
                self._name(question, build_field(question.spec))
        self._public |= calculations

    def show_if(self, conditions: Sequence[str], line: Line) -> Spec:
        """The setting for all of them at once."""
        parts = [part for each in conditions for part in conjuncts(self._effort.parse(each))]
        self._effort.spend(len(parts))
        if not (parts := [part for part in parts if part != Call("true", ())]):
            return {}
        formula = Call("and", tuple(parts))
        text = self._translated(formula, self._public, line, "relevant").text
        with self._refusing(text):
            self._reader.show_if({"showIf": {"formula": text}})
        return {"showIf": plain_conditions(formula, self._public) or {"formula": self._counted(text)}}

    def add_question(self, question: Question) -> None:
        spec, line = question.spec, question.line
        try:
            spec |= self.show_if([question.relevant] if question.relevant else [], line)
        except UnsupportedFormula as cause:
            always_shown(spec, line, cause)
        if question.prefill:
            self._prefill(question)
        if question.is_read_only and spec.keys() & {"prefill", "default"}:
            spec["readOnly"] = True
            spec.pop("required", None)  # nobody could fill it where it comes out empty
        self._name(question, self._finished(question))

    def add_calculation(self, question: Question, conditions: Sequence[str]) -> None:
        """Raises UnsupportedFormula, and then has changed nothing."""
        spec, line, room = question.spec, question.line, self._room
        formula = Calculation(question.calculation, is_integer=question.is_integer).parsed(self._effort)
        try:
            term = self._value(question, formula)
            stored = call("IF", term, TRUE, FALSE) if term.type is Type.BOOL else term
            settings = {"formula": self._counted(stored.text)} | _decimals(formula, term)
            self._check(spec | settings, stored.text)
            spec |= settings | self.show_if(conditions, line)
        except UnsupportedFormula:
            self._room = room
            raise
        field = self._finished(question)
        # A date or a choice is stored as text, so a formula that names it is better off working it out.
        if question.name and field.operand.type is term.type and term.options is None:
            (self._secret if field.is_secret else self._public)[question.name] = field

    def _value(self, question: Question, formula: Formula) -> Term:
        if not question.spec.get("staffOnly"):
            with suppress(UnsupportedFormula):  # if that is too long, the value shows after sending
                return self._translated(formula, self._public, question.line, "calculation")
        return self._translated(formula, ChainMap(self._secret, self._public), question.line, "calculation")

    def _prefill(self, question: Question) -> None:
        column = "calculation" if question.prefill == question.line.peek("calculation") else "default"
        try:
            formula, kind = self._effort.parse(question.prefill), build_field(question.spec).formula_type
            if (formula, kind) == (Call("now", ()), Type.DATE):
                formula = Call("today", ())
            text = self._translated(formula, self._public, question.line, column).text
            self._check(question.spec | {"prefill": text}, text)
            question.spec["prefill"] = self._counted(text)
        except UnsupportedFormula as cause:
            not_carried_over(question.line, column, cause)

    def _finished(self, question: Question) -> Field:
        with _constraint(question):
            if parts := _parts(question, self._effort):
                self._constrain(question, parts)
        field = self._reader.with_logic(build_field(question.spec))
        self._reader.earlier[field.key] = field
        return field

    def _constrain(self, question: Question, parts: Sequence[Formula]) -> None:
        """Limits have messages of their own, so the author's message needs a check."""
        line = question.line
        message = plain_text(line, "constraint_message", MESSAGE_LENGTH)
        wanted = parts if message else add_limits(question, parts)
        field = self._reader.with_logic(build_field(question.spec))
        sources = ChainMap[str, Source]({"": field, question.name: field}, self._public)
        terms, causes = list[Term](), dict[Formula, UnsupportedFormula]()
        for part in wanted:
            try:
                term = self._translated(Call("boolean", (part,)), sources, line, "constraint")
                self._check(_bare(question.spec) | {"check": {"formula": term.text}}, term.text)
                terms.append(term)
            except UnsupportedFormula as cause:
                causes[part] = cause
        lost = add_limits(question, list(causes)) if message else list(causes)
        if terms:
            # ODK checks only an answer, and refuses it if the rule comes out empty, as OR does.
            rule = call("AND", *terms) if terms[1:] else terms[0]
            text = call("OR", negated(filled(field_term(field))), rule).text
            self._check(_bare(question.spec) | {"check": {"formula": text}}, text)
            check = {"formula": self._counted(text)}
            question.spec["check"] = check | {"message": message} if message else check
        if lost:
            _remark_on_lost(line, len(lost) == len(parts), causes[lost[0]])
        if len(lost) < len(causes):
            line.remark("constraint_message", _("A pattern or a length is refused in the form's own words."))

    def _translated(self, formula: Formula, sources: Mapping[str, Source], line: Line, column: str) -> Term:
        translator = Translator(sources, self._effort)
        term = translator.term(formula)
        if translator.rounds:
            message = _(
                "A negative half is rounded away from zero: -2.5 gives -3, where ODK Collect gives -2."
            )
            line.remark(column, message)
        return term

    @contextmanager
    def _refusing(self, text: str) -> Iterator[None]:
        self._effort.spend(len(text))
        try:
            yield
        except InvalidInput as refusal:
            words = {"formula": shortened(text, QUOTED_LENGTH), "cause": refusal.problems[0].msg}
            raise UnsupportedFormula(_("A form refuses it as “%(formula)s”: %(cause)s") % words) from None

    def _check(self, spec: Spec, text: str) -> None:
        with self._refusing(text):
            self._reader.with_logic(build_field(spec))

    def _counted(self, text: str) -> str:
        if len(text) > self._room:
            message = _("A form's formulas may have at most %(limit)d characters in all.")
            raise UnsupportedFormula(message % {"limit": MAX_FORMULAS_LENGTH})
        self._room -= len(text)
        return text

    def _name(self, question: Question, field: Field) -> None:
        for name, key in question.columns.items():
            self._public[name] = TableColumn(field.key, field.columns[key])
        if question.name:
            self._public[question.name] = field


def always_shown(spec: Spec, line: Line, cause: object) -> None:
    """The field is now shown to people it was not meant for, so they must be able to skip it."""
    spec.pop("required", None)
    message = _("The condition is not carried over, so this is always shown, and optional. %(cause)s")
    line.remark("relevant", message % {"cause": cause})


def constrain_column(question: Question, effort: Effort) -> None:
    """A table's column has limits and a pattern, but no formulas."""
    with _constraint(question):
        parts = _parts(question, effort)
        if lost := add_limits(question, parts):
            _remark_on_lost(question.line, len(lost) == len(parts), _("A table's columns have no formulas."))


def _parts(question: Question, effort: Effort) -> list[Formula]:
    """Those of its constraint, which are carried over one by one."""
    parts = list(conjuncts(effort.parse(question.constraint))) if question.constraint else []
    if len(parts) > MAX_CONDITIONS:
        raise too_complex()
    return parts


@contextmanager
def _constraint(question: Question) -> Iterator[None]:
    try:
        yield
    except UnsupportedFormula as cause:
        _remark_on_lost(question.line, True, cause)


def _remark_on_lost(line: Line, is_all: bool, cause: object) -> None:
    message = (
        _("This rule is not checked. %(cause)s")
        if is_all
        else _("Only part of this rule is checked. %(cause)s")
    )
    line.remark("constraint", message % {"cause": cause})


def _bare(spec: Spec) -> Spec:
    """Without the formulas that have passed already."""
    return {name: value for name, value in spec.items() if name not in ("showIf", "prefill")}


def _decimals(formula: Formula, term: Term) -> dict[str, int]:
    if term.type is not Type.NUMBER:
        return {}
    match formula:
        case Call("round", (_number, str(places))) if places in map(str, range(MAX_DECIMALS)):
            return {"decimals": int(places)}
    return {"decimals": 0 if term.is_whole else MAX_DECIMALS}
