"""The questions that a sheet's other columns become."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from identity.models.spellings import name_key
from identity.selectors.rosters import Member
from imports.form_import.column import Column
from imports.form_import.keys import Keys
from imports.form_import.marks.layout import Layout, is_summary, text_at
from imports.form_import.marks.rows import PupilRow
from imports.form_import.table import field_for
from imports.importers.answer_cells import as_mark
from imports.jobs.column_mapping import letter
from spreadsheets.reading.cells import is_blank
from spreadsheets.reading.tables import Table
from spreadsheets.reading.worksheets import Line

KEPT_TYPES = ("number", "textarea", "date", "datetime", "time", "phone", "email", "idcard")
"""Never a choice: every family is served its options, which would be the other pupils' values."""

_is_private = re.compile(
    r"备注|备忘|内部|保密|私密|不公[开布]|[勿不]发|(?i:\b(notes?|remarks?|private|internal|confidential)\b)"
).search


@dataclass(frozen=True)
class ValueColumn:
    position: int
    letter: str
    heading: str
    shown: bool
    caution: str
    """Why it is shown only if the teacher ticks it."""
    field: dict[str, Any]


def value_columns(
    table: Table,
    layout: Layout,
    rows: Sequence[PupilRow],
    pupils: Sequence[Member],
    shown: Collection[str] | None,
) -> list[ValueColumn]:
    """`shown` has the letters that the teacher has ticked, if she has."""
    rows = [row for row in rows if not row.left_out]
    keys, names, found = Keys(), _Names(table, layout, pupils), []
    for at, heading in enumerate(table.headings):
        column = Column(heading, ((row.line.number, cell_at(row.line, at)) for row in rows))
        if at in layout.identifying or not (heading or column.filled):
            continue
        caution = _caution(table, layout, at, column) or names.caution(rows, at)
        field = field_for(column, _type_of(column), letter(at), keys)
        is_shown = not caution if shown is None else letter(at) in shown
        found.append(ValueColumn(at, letter(at), heading, is_shown, caution, field))
    return found


def _caution(table: Table, layout: Layout, at: int, column: Column) -> str:
    if at in table.hidden_columns:
        return _("The column is hidden in the sheet.")
    if not column.heading:
        return _("It has no heading.")
    if not column.filled:
        return _("It has no values.")
    if _is_private(column.heading):
        return _("It may hold notes that are not meant for families.")
    if layout.second_list is not None and at > layout.second_list:
        return _("It may be about the pupil named in column %(letter)s.") % {
            "letter": letter(layout.second_list)
        }
    return ""


class _Names:
    """Finds another pupil's name in a cell, as under 同桌 or within a comment."""

    def __init__(self, table: Table, layout: Layout, pupils: Sequence[Member]) -> None:
        self._layout, self._by_id = layout, {pupil.user_id: pupil.name for pupil in pupils}
        listed = (text_at(line, layout.name) for line in table.lines if not is_summary(line, layout))
        self._by_start = defaultdict[str, list[str]](list)
        for name in set(map(name_key, [*listed, *self._by_id.values()])):
            if len(name) > 1 and name.isalpha():
                self._by_start[name[:2]].append(name)

    def caution(self, rows: Sequence[PupilRow], at: int) -> str:
        row = next((row for row in rows if self._names_another(row, at)), None)
        return _("Row %(row)d names another pupil.") % {"row": row.line.number} if row else ""

    def _names_another(self, row: PupilRow, at: int) -> bool:
        if not isinstance(cell := row.line.cell(at), str):
            return False
        own = name_key(self._by_id.get(row.user_id or 0) or text_at(row.line, self._layout.name))
        text = name_key(cell)
        # A name within the pupil's own is not another's, but a longer one that starts with it is.
        return any(
            text.startswith(name, start) and not (name in own and own in text)
            for start in range(len(text))
            for name in self._by_start.get(text[start : start + 2], ())
        )


def cell_at(line: Line, column: int) -> object:
    """None if it is empty."""
    cell = as_mark(line.cell(column))
    return None if is_blank(cell) else cell


def _type_of(column: Column) -> str:
    """A column with 缺考 among its numbers is text, so that the family reads what the teacher wrote."""
    likeliest = column.likeliest()
    if likeliest in KEPT_TYPES:
        return likeliest
    if likeliest == "rating":
        return "number"
    return "textarea" if column.first_problem("text") or likeliest == "multiselect" else "text"
