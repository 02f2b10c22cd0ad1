"""The questions that a sheet's other columns become."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from imports.form_import.column import Column
from imports.form_import.keys import Keys
from imports.form_import.marks.layout import Layout
from imports.form_import.table import field_for
from imports.importers.answer_cells import as_mark
from imports.jobs.column_mapping import letter
from spreadsheets.reading.cells import is_blank
from spreadsheets.reading.tables import Table
from spreadsheets.reading.worksheets import Line

KEPT_TYPES = ("number", "textarea", "date", "datetime", "time", "phone", "email", "idcard")
"""Never a choice: every family is served its options, which would be the other pupils' values."""


@dataclass(frozen=True)
class ValueColumn:
    position: int
    letter: str
    heading: str
    shown: bool
    field: dict[str, Any]


def value_columns(
    table: Table, layout: Layout, lines: Sequence[Line], shown: Collection[str] | None
) -> list[ValueColumn]:
    """`lines` are the pupils'. `shown` has the letters that the teacher has ticked, if she has."""
    keys, found = Keys(), []
    for at, heading in enumerate(table.headings):
        column = Column(heading, ((line.number, cell_at(line, at)) for line in lines))
        if at in layout.identifying or not (heading or column.filled):
            continue
        is_proposed = bool(heading and column.filled) and at not in layout.naming_others
        field = field_for(column, _type_of(column), letter(at), keys)
        is_shown = is_proposed if shown is None else letter(at) in shown
        found.append(ValueColumn(at, letter(at), heading, is_shown, field))
    return found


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
