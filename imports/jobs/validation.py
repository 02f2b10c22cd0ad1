"""Finding every problem in a sheet before anything is written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from django.utils.translation import gettext as _

from formcenter.db.chunks import chunks
from formcenter.errors import BadRequest
from imports.importers.base import Importer, Row
from imports.jobs.column_mapping import Columns, letter, matching_problems
from spreadsheets.reading.cells import folded, is_blank
from spreadsheets.reading.tables import Table
from spreadsheets.reading.worksheets import Line

ROWS_PER_REPORT = 500
TOTALS = {"合计", "总计", "共计", "汇总", "total", "grandtotal"}


@dataclass(frozen=True, slots=True)
class SheetProblem:
    row: int
    column: int | None
    """None if it is about the whole row, or about a column that the sheet lacks."""
    heading: str
    msg: str

    @property
    def letter(self) -> str | None:
        return None if self.column is None else letter(self.column)

    def __str__(self) -> str:
        return f"{self.heading}: {self.msg}" if self.heading else self.msg


@dataclass(frozen=True, kw_only=True)
class Report:
    rows: int
    new_rows: int
    bad_rows: int
    problems: Sequence[SheetProblem]
    items: Sequence[Any]


def require_matched(importer: Importer[Any], columns: Columns) -> None:
    if found := list(matching_problems(importer, columns)):
        raise BadRequest("columns_unmatched", " ".join(found))


def check(
    importer: Importer[Any], table: Table, columns: Columns, progress: Callable[[int], object]
) -> Report:
    """Calls `progress` now and then, with the number of lines checked since the last call."""
    require_matched(importer, columns)
    positions = {key: column for column, key in enumerate(columns) if key is not None}
    width, count = len(table.headings), 0

    def rows() -> Iterator[Row]:
        nonlocal count
        for lines in chunks(table.lines, ROWS_PER_REPORT):
            for line in lines:
                pairs = zip(columns, line.cells, strict=False)
                row = Row(
                    line.number,
                    {key: cell for key, cell in pairs if key and not importer.is_empty(key, cell)},
                )
                if not all(map(is_blank, line.cells[width:])):  # only in CSV, where its cells have shifted
                    row.add_problem(
                        None, _("This row has more cells than the header. Quote any cell with a separator.")
                    )
                if line is table.lines[-1] and row.cells and _is_total(line):
                    row.add_problem(None, _("This row looks like a total. Delete it, or skip bad rows."))
                if row.cells or row.problems:
                    count += 1
                    yield row
            progress(len(lines))

    checked = importer.check(rows(), positions)
    if not count:
        raise BadRequest("empty_sheet", _("There is no row below the header."))
    headings: dict[str | None, str] = {target.key: target.label for target in importer.targets}
    headings |= {key: table.headings[column] for key, column in positions.items() if table.headings[column]}
    problems = [
        SheetProblem(row, positions.get(key or ""), headings.get(key, ""), message)
        for row, key, message in checked.problems
    ]
    problems.sort(key=lambda problem: (problem.row, width if problem.column is None else problem.column))
    bad_rows = len(set(map(attrgetter("row"), problems)))
    return Report(
        rows=count, new_rows=checked.new_rows, bad_rows=bad_rows, problems=problems, items=checked.items
    )


def _is_total(line: Line) -> bool:
    first = next(cell for cell in line.cells if not is_blank(cell))
    return folded(str(first)).rstrip(":") in TOTALS
