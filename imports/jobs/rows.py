"""The rows that an importer gets from the lines of a table."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from django.utils.translation import gettext as _

from imports.importers.answer_cells import as_mark
from imports.importers.base import Importer, Row
from imports.jobs.class_titles import class_in_caption, grade_of
from imports.jobs.column_mapping import Columns
from spreadsheets.reading.cells import is_blank
from spreadsheets.reading.tables import Table
from spreadsheets.reading.worksheets import Line

_is_code = re.compile(r"[A-Za-z]*[0-9][0-9A-Za-z-]*(\.0)?").fullmatch


def overflow(line: Line, width: int) -> str:
    """The problem of a row that is wider than its header. Only in CSV, where its cells have then shifted."""
    is_wider = not all(map(is_blank, line.cells[width:]))
    return _("This row has more cells than the header. Quote any cell with a separator.") if is_wider else ""


class RowReader:
    def __init__(self, importer: Importer[Any], table: Table, columns: Columns, class_name: str) -> None:
        self._importer, self._columns, self._width = importer, columns, len(table.headings)
        self._class_name, self._grade = class_name, grade_of(table)
        self._has_captions = importer.class_column is not None and importer.class_column not in columns

    def rows(self, lines: Iterable[Line], position: int) -> Iterator[tuple[int, Row]]:
        """Each with its line's number. The first gets this position."""
        for line in lines:
            if self._has_captions and (captioned := self._caption(line)):
                self._class_name = captioned
                continue
            pairs = (
                (key, as_mark(cell) if key in self._importer.mark_keys else cell)
                for key, cell in zip(self._columns, line.cells, strict=False)
            )
            cells = {key: cell for key, cell in pairs if key and not self._importer.is_empty(key, cell)}
            row = Row(position, cells, sheet_class=self._class_name, sheet_grade=self._grade)
            if message := overflow(line, self._width):
                row.add_problem(None, message)
            if row.cells or row.problems:
                position += 1
                yield line.number, row

    def _caption(self, line: Line) -> str:
        """A row with someone's number is none, nor is one that starts in an unread column of classes."""
        if any(
            key and _is_code(str(cell).strip()) for key, cell in zip(self._columns, line.cells, strict=False)
        ):
            return ""
        first, *rest = (column for column, cell in enumerate(line.cells) if not is_blank(cell))
        is_read = first < len(self._columns) and self._columns[first]
        has_label = any(mark in str(line.cells[column]) for column in (first, *rest[:1]) for mark in ":：")
        return class_in_caption(line) if is_read or has_label or not rest else ""
