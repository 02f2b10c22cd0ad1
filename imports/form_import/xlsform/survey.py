"""The survey sheet as groups of fields. Groups do not nest here, so an inner one becomes the next."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from django.utils.translation import gettext as _

from forms_app.fields.base import Field
from forms_app.fields.registry import build_field
from forms_app.fields.types.table import MAX_COLUMNS, MAX_ROWS, TableField
from forms_app.schema.drafts import Groups, refuse_oversized
from imports.form_import.keys import Keys
from imports.form_import.proposal import shortened
from imports.form_import.xlsform.cascades import cascade_of
from imports.form_import.xlsform.choices import Choices
from imports.form_import.xlsform.formulas import UnsupportedFormula
from imports.form_import.xlsform.labels import plain_text
from imports.form_import.xlsform.lines import Line
from imports.form_import.xlsform.outline import Node
from imports.form_import.xlsform.questions import Question, common_settings, questions_of
from imports.form_import.xlsform.relevance import show_if_of

TITLE_LENGTH = 200
GroupedQuestion = tuple[tuple[Node, ...], Question]
"""The groups that enclose a question, outermost first, and the question."""


class Survey:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._keys, self._group_keys = Keys(), Keys()
        self._earlier: dict[str, Field] = {}
        self._field_count = self._option_count = 0

    def groups(self, nodes: Sequence[Node]) -> Groups:
        runs = groupby(self._flattened(nodes, (), self._keys), key=lambda grouped: grouped[0])
        return [self._group(parents, [question for _parents, question in run]) for parents, run in runs]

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
        self._field_count += 1
        self._option_count += build_field(question.spec).option_count()
        refuse_oversized(self._field_count, self._option_count)
        return question

    def _group(self, parents: Sequence[Node], questions: Sequence[Question]) -> dict[str, Any]:
        group: dict[str, Any] = {"key": self._group_keys.claim(parents[-1].name if parents else "", "main")}
        if title := " / ".join(filter(None, (plain_text(node.line, "label") for node in parents))):
            group["title"] = shortened(title, TITLE_LENGTH)
        if parents and (description := plain_text(parents[-1].line, "hint")):
            group["description"] = description
        converted = self._group_condition(group, parents)
        for question in questions:
            if not converted:
                question.spec.pop("required", None)
            if question.relevant:
                self._show_if(question.spec, [question.relevant], question.line)
            if question.name:
                self._earlier[question.name] = build_field(question.spec)
        return group | {"fields": [question.spec for question in questions]}

    def _group_condition(self, group: dict[str, Any], parents: Sequence[Node]) -> bool:
        """Gives the group the conditions of all its parents. Returns whether all could be converted."""
        formulas, converted = list[str](), True
        for node in parents:
            if node.line.peek("appearance").lower() == "field-list":  # as every group is here
                node.line.take("appearance")
            if relevant := node.line.take("relevant"):
                if self._show_if(group, [*formulas, relevant], node.line):
                    formulas.append(relevant)
                else:
                    converted = False
        return converted

    def _show_if(self, spec: dict[str, Any], formulas: Sequence[str], line: Line) -> bool:
        try:
            if show_if := show_if_of(formulas, self._earlier):
                spec["showIf"] = show_if
        except UnsupportedFormula:
            _always_shown(spec, line)
            return False
        return True

    def _table(self, node: Node, keys: Keys) -> Iterator[Question]:
        columns: list[dict[str, Any]] = []
        for parents, question in self._flattened(node.children, (), Keys()):
            if question.spec["type"] not in TableField.column_types or len(columns) == MAX_COLUMNS:
                message = _("Left out: a table has up to %(limit)d columns, and no notes, files or tables.")
                question.line.leave_out(message % {"limit": MAX_COLUMNS})
                continue
            for group in parents:
                group.line.leave_out(_("A table has no groups; their questions became its columns."))
                if group.line.take("relevant"):
                    _always_shown(question.spec, group.line)
            if question.relevant:
                _always_shown(question.spec, question.line)
            columns.append(question.spec)
        if not columns:
            node.line.leave_out(_("Left out: none of its questions can be a column of a table."))
            return
        spec = common_settings(node, keys) | {"type": "table", "columns": columns} | _row_count(node.line)
        yield Question(node.line, node.name, spec, node.line.take("relevant"))


def _always_shown(spec: dict[str, Any], line: Line) -> None:
    """The field is now shown to people it was not meant for, so they must be able to skip it."""
    spec.pop("required", None)
    line.remark("relevant", _("The condition is not carried over, so this is always shown, and optional."))


def _row_count(line: Line) -> dict[str, int]:
    count = line.take("repeat_count")
    if count in map(str, range(1, MAX_ROWS + 1)):
        return {"minItems": int(count), "maxItems": int(count)}
    if count:
        line.remark("repeat_count", _("Not carried over: people add as many rows as they need."))
    return {}
