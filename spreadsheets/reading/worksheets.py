"""The one reader of .xlsx, .xls, CSV and HTML tables. It goes by a file's content, never by its name."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import IO, NamedTuple

from spreadsheets.reading import errors, limits
from spreadsheets.reading.cells import is_blank
from spreadsheets.reading.from_text import text_rows
from spreadsheets.reading.from_workbook import is_workbook, workbook_rows


class Line(NamedTuple):
    number: int
    """As a spreadsheet program shows it, from 1."""
    cells: Sequence[object]
    """From column A on. `spreadsheets.reading.cells` converts them to values."""
    hidden: bool = False
    """By hand, by a filter, in a collapsed group or by having no height."""

    def cell(self, column: int) -> object:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[object]:
        return [cell for cell in self.cells if not is_blank(cell)]


@dataclass(frozen=True)
class Worksheet:
    """A sheet of a workbook, a table of a web page, or all of a CSV file."""

    title: str
    lines: Sequence[Line]
    """Without the blank ones."""
    hidden_columns: Collection[int] = ()
    """Counted from 0. Only a workbook has them."""


def read_worksheets(file: IO[bytes]) -> list[Worksheet]:
    """The visible sheets that hold something; at least one, or a refusal."""
    content = file.read(limits.MAX_FILE_SIZE + 1)
    if len(content) > limits.MAX_FILE_SIZE:
        raise errors.file_too_large()
    hidden_columns: dict[str, set[int]] = {}
    rows = workbook_rows(content, hidden_columns) if is_workbook(content) else text_rows(content)
    worksheets, cell_count = [], 0
    for title, titled_rows in groupby(rows, itemgetter(0)):
        lines: list[Line] = []
        for number, (_title, cells, hidden) in enumerate(titled_rows, 1):
            cell_count += len(cells) or 1
            if not all(map(is_blank, cells)):
                lines.append(Line(number, cells, hidden))
            if (
                len(lines) > limits.MAX_ROWS + limits.HEADER_WITHIN
                or len(cells) > limits.MAX_COLUMNS
                or cell_count > limits.MAX_CELLS
            ):
                raise errors.too_many_cells((number, len(cells) or 1))
        if lines:
            worksheets.append(Worksheet(title, lines, hidden_columns.get(title, ())))
    if not worksheets:
        raise errors.empty()
    return worksheets
