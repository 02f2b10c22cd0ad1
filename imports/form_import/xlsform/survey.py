"""The survey sheet as groups of fields. Groups do not nest here, so an inner one becomes the next."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from django.utils.translation import gettext as _

from forms_app.fields.limits import MAX_FIELDS
from forms_app.fields.registry import build_field
from forms_app.fields.types.table import MAX_COLUMNS, MAX_ROWS, TableField
from forms_app.schema.drafts import Groups, refuse_oversized
from imports.form_import.keys import Keys
from imports.form_import.proposal import shortened
from imports.form_import.xlsform.cascades import cascade_of
from imports.form_import.xlsform.choices import Choices
from imports.form_import.xlsform.field_types import HIDDEN
from imports.form_import.xlsform.formulas import UnsupportedFormula
from imports.form_import.xlsform.labels import plain_text
from imports.form_import.xlsform.lines import Line
from imports.form_import.xlsform.logic.effort import Effort
from imports.form_import.xlsform.logic.rules import Rules, always_shown, constrain_column
from imports.form_import.xlsform.logic.translation import Calculation
from imports.form_import.xlsform.outline import Node
from imports.form_import.xlsform.questions import Question, common_settings, not_carried_over, questions_of

TITLE_LENGTH = 200
GroupedQuestion = tuple[tuple[Node, ...], Question]
"""The groups that enclose a question, outermost first, and the question."""


class Survey:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._keys, self._group_keys = Keys(), Keys()
        self._field_count = self._option_count = 0
        self._effort = Effort()
        self._put_off: list[GroupedQuestion] = []
        """Calculations that cannot stand in their own row, such as one above its inputs."""

    def groups(self, nodes: Sequence[Node]) -> Groups:
        grouped = list(self._flattened(nodes, (), self._keys))
        walked = [node for top in nodes for node in top.walk()]
        _show_quoted([question for _parents, question in grouped], walked)
        calculations = {node.name: Calculation("today()") for node in walked if node.kind == "today"} | {
            each.name: Calculation(each.calculation, _conditions(parents, each), each.is_integer)
            for parents, each in grouped
            if each.calculation
        }
        calculations.pop("", None)
        grouped = list(self._within_limit(grouped))
        rules = Rules([question for _parents, question in grouped], calculations, self._effort)
        runs = groupby(grouped, key=lambda each: each[0])
        made = [
            self._group(rules, parents, [question for _parents, question in run]) for parents, run in runs
        ]
        groups = [group for group in made if group]
        if fields := list(self._last_fields(rules)):
            if not groups or "showIf" in groups[-1]:
                groups.append({"key": self._group_keys.claim("", "main"), "fields": []})
            groups[-1]["fields"] += fields
        return groups

    def _flattened(
        self, nodes: Sequence[Node], parents: tuple[Node, ...], keys: Keys
    ) -> Iterator[GroupedQuestion]:
        at = 0
        while at < len(nodes):
            node, count = nodes[at], 1
            if node.kind == "begin_group":
                yield from self._within(node, parents, keys)
            elif node.kind == "begin_repeat":
                yield from ((parents, table) for table in self._table(node, keys))
            elif cascade := cascade_of(nodes[at:], self._choices, keys):
                question, count = cascade
                yield parents, self._counted(question)
            else:
                yield from (
                    (parents, self._counted(each)) for each in questions_of(node, self._choices, keys)
                )
            at += count

    def _within(self, group: Node, parents: tuple[Node, ...], keys: Keys) -> list[GroupedQuestion]:
        if not (grouped := list(self._flattened(group.children, (*parents, group), keys))):
            group.line.leave_out(_("Left out: none of its questions is carried over."))
        return grouped

    def _counted(self, question: Question) -> Question:
        """One list may serve every question, so a small file can mean a huge form."""
        if not question.calculation:
            self._field_count += 1
            self._option_count += build_field(question.spec).option_count()
            refuse_oversized(self._field_count, self._option_count)
        return question

    def _within_limit(self, grouped: Sequence[GroupedQuestion]) -> Iterator[GroupedQuestion]:
        """Calculations get the room that the questions leave."""
        room = MAX_FIELDS - self._field_count
        for parents, question in grouped:
            if question.calculation and (room := room - 1) < 0:
                _leave_out(question, _("A form may have at most %(limit)d fields.") % {"limit": MAX_FIELDS})
            else:
                yield parents, question

    def _group(
        self, rules: Rules, parents: tuple[Node, ...], questions: Sequence[Question]
    ) -> dict[str, Any] | None:
        show_if, is_exact = _group_condition(rules, parents)
        is_seen = not all(each.spec.get("staffOnly") for each in questions)
        fields = []
        for question in questions:
            if not is_exact:
                question.spec.pop("required", None)
            if not question.calculation:
                rules.add_question(question)
            elif not (is_exact and is_seen and _stands_here(rules, question)):
                self._put_off.append((parents, question))
                continue
            fields.append(question.spec)
        title = " / ".join(filter(None, (plain_text(node.line, "label") for node in parents)))
        description = plain_text(parents[-1].line, "hint") if parents else ""
        if not fields:
            return None
        group = {"key": self._group_keys.claim(parents[-1].name if parents else "", "main")}
        texts = {"title": shortened(title, TITLE_LENGTH), "description": description}
        return group | {name: text for name, text in texts.items() if text} | show_if | {"fields": fields}

    def _last_fields(self, rules: Rules) -> Iterator[dict[str, Any]]:
        for parents, question in self._put_off:
            try:
                rules.add_calculation(question, _conditions(parents, question))
            except UnsupportedFormula as cause:
                _leave_out(question, cause)
                continue
            if not question.spec.get("staffOnly"):
                question.line.remark("calculation", _("Moved to the end, after the questions that it uses."))
            yield question.spec

    def _table(self, node: Node, keys: Keys) -> Iterator[Question]:
        columns: list[Question] = []
        no_formulas = _("A table's columns have no formulas.")
        for parents, question in self._flattened(node.children, (), Keys()):
            line = question.line
            if question.calculation:
                _leave_out(question, no_formulas)
                continue
            if question.spec["type"] not in TableField.column_types or len(columns) == MAX_COLUMNS:
                message = _("Left out: a table has up to %(limit)d columns, and no notes, files or tables.")
                line.leave_out(message % {"limit": MAX_COLUMNS})
                continue
            for group in parents:
                group.line.leave_out(_("A table has no groups; their questions became its columns."))
                if group.line.take("relevant"):
                    always_shown(question.spec, group.line, no_formulas)
            if question.relevant:
                always_shown(question.spec, line, no_formulas)
            if question.prefill or question.is_read_only:
                column = next(filter(line.peek, ("calculation", "read_only", "default")))
                not_carried_over(line, column, no_formulas)
            constrain_column(question, self._effort)
            columns.append(question)
        if not columns:
            node.line.leave_out(_("Left out: none of its questions can be a column of a table."))
            return
        spec = common_settings(node, keys) | {"type": "table", "columns": [each.spec for each in columns]}
        names = {each.name: each.spec["key"] for each in columns if each.name}
        self._field_count += 1
        yield Question(
            node.line, node.name, spec | _row_count(node.line), node.line.take("relevant"), columns=names
        )


def _conditions(parents: Sequence[Node], question: Question) -> list[str]:
    return [each for each in (*(node.line.peek("relevant") for node in parents), question.relevant) if each]


def _group_condition(rules: Rules, parents: Sequence[Node]) -> tuple[dict[str, Any], bool]:
    """The conditions of all the parents as a setting, and whether all could be carried over."""
    conditions, show_if, is_exact = list[str](), dict[str, Any](), True
    for node in parents:
        if node.line.peek("appearance").lower() == "field-list":  # as every group is here
            node.line.take("appearance")
        if relevant := node.line.take("relevant"):
            try:
                show_if = rules.show_if([*conditions, relevant], node.line)
                conditions.append(relevant)
            except UnsupportedFormula as cause:
                always_shown({}, node.line, cause)
                is_exact = False
    return show_if, is_exact


def _stands_here(rules: Rules, calculation: Question) -> bool:
    try:
        rules.add_calculation(calculation, _conditions((), calculation))
    except UnsupportedFormula:
        return False
    return True


def _show_quoted(questions: Sequence[Question], nodes: Sequence[Node]) -> None:
    """ODK shows a calculation by quoting it in a text. Here it has to be a field that is seen."""
    lines = (node.line for node in nodes if node.kind not in HIDDEN)
    texts = (line.peek(column) for line in lines for column in ("label", "hint"))
    quoted = {name.strip() for text in texts for name in re.findall(r"\$\{([^{}]+)\}", text)}
    for question in questions:
        if question.name in quoted and question.spec.pop("staffOnly", None):
            question.line.remark("type", _("Shown to whoever fills the form, because a text quotes it."))


def _leave_out(calculation: Question, cause: object) -> None:
    calculation.line.leave_out(_("Left out: %(cause)s") % {"cause": cause}, "calculation")


def _row_count(line: Line) -> dict[str, int]:
    count = line.take("repeat_count")
    if count in map(str, range(1, MAX_ROWS + 1)):
        return {"minItems": int(count), "maxItems": int(count)}
    if count:
        line.remark("repeat_count", _("Not carried over: people add as many rows as they need."))
    return {}
