"""Finding every problem in a sheet, and all that it would change, before anything is written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import orjson
from django.utils.translation import gettext as _

from formcenter.db.chunks import chunks
from formcenter.errors import BadRequest
from imports.importers.base import Importer, Row, RowProblem
from imports.importers.preview import Section
from imports.jobs.class_titles import class_in_caption, class_of, grade_of
from imports.jobs.column_mapping import Columns, letter, matched_like, matching_problems
from imports.jobs.sheets import chosen_rows
from spreadsheets.reading.cells import is_blank
from spreadsheets.reading.tables import Table

ROWS_PER_REPORT = 500


@dataclass(frozen=True, slots=True)
class SheetProblem:
    sheet: str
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
    tables: Sequence[Table]
    """Without the rows that are left out."""
    rows: int
    new_rows: int
    bad_rows: int
    problems: Sequence[SheetProblem]
    changes: Sequence[Section]
    items: Sequence[Any]

    @property
    def digest(self) -> str:
        """Of what the preview says, but not of its ticks."""
        said = [[key, [entry[:3] for entry in entries]] for key, _title, entries in self.changes]
        return blake2b(orjson.dumps([self.rows, said]), digest_size=16).hexdigest()


def require_matched(importer: Importer[Any], columns: Columns, sheet: str = "") -> None:
    if found := " ".join(matching_problems(importer, columns)):
        raise BadRequest("columns_unmatched", f"{sheet}: {found}" if sheet else found)


def check(
    importer: Importer[Any], tables: Sequence[Table], columns: Columns, progress: Callable[[int], object]
) -> Report:
    """`columns` are the first table's. Calls `progress` with the number of lines since its last call."""
    tables, sections = chosen_rows(tables, importer.choices)
    matchings = [columns, *(matched_like(each, tables[0], columns, importer.targets) for each in tables[1:])]
    for table, matching in zip(tables, matchings, strict=True):
        require_matched(importer, matching, table.title if len(tables) > 1 else "")
    places: list[tuple[int, int]] = []  # each row's table and line number

    def rows() -> Iterator[Row]:
        for index, (table, matching) in enumerate(zip(tables, matchings, strict=True)):
            grade = grade_of(table) if len(tables) > 1 else ""
            for number, row in _rows(importer, table, matching, progress, first=len(places)):
                places.append((index, number))
                row.sheet_grade = grade
                yield row

    checked = importer.check(rows(), {key for matching in matchings for key in matching if key})
    if not places and not any(entries for key, _title, entries in sections if key == "hiddenRows"):
        raise BadRequest("empty_sheet", _("There is no row below the header."))
    labels: dict[str | None, str] = {target.key: target.label for target in importer.targets}

    def located(problem: RowProblem) -> tuple[tuple[int, int], SheetProblem]:
        index, number = places[problem.position]
        table, matching = tables[index], matchings[index]
        column = matching.index(problem.key) if problem.key and problem.key in matching else None
        heading = (column is not None and table.headings[column]) or labels.get(problem.key, "")
        order = problem.position, len(matching) if column is None else column
        return order, SheetProblem(table.title, number, column, heading, problem.message)

    return Report(
        tables=tables,
        rows=len(places),
        new_rows=checked.new_rows,
        bad_rows=len({problem.position for problem in checked.problems}),
        problems=[each for _order, each in sorted(map(located, checked.problems), key=lambda pair: pair[0])],
        changes=[section for section in [*sections, *checked.changes] if section.entries],
        items=checked.items,
    )


def _rows(
    importer: Importer[Any], table: Table, columns: Columns, progress: Callable[[int], object], first: int
) -> Iterator[tuple[int, Row]]:
    """Each with its line's number."""
    by_caption = importer.class_column is not None and importer.class_column not in columns
    class_name, position, width = class_of(table) if by_caption else "", first, len(table.headings)
    for lines in chunks(table.lines, ROWS_PER_REPORT):
        for line in lines:
            if by_caption and (captioned := class_in_caption(line)):
                class_name = captioned
                continue
            pairs = zip(columns, line.cells, strict=False)
            cells = {key: cell for key, cell in pairs if key and not importer.is_empty(key, cell)}
            row = Row(position, cells, sheet_class=class_name)
            if not all(map(is_blank, line.cells[width:])):  # only in CSV, where its cells have shifted
                row.add_problem(
                    None, _("This row has more cells than the header. Quote any cell with a separator.")
                )
            if row.cells or row.problems:
                position += 1
                yield line.number, row
        progress(len(lines))
