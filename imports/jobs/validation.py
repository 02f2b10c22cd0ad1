"""Finding every problem in a sheet, and all that it would change, before anything is written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import blake2b
from typing import Any

import orjson
from django.utils.translation import gettext as _

from formcenter.db.chunks import chunks
from formcenter.errors import BadRequest
from imports.importers.base import Importer, Row, RowProblem
from imports.importers.preview import Section
from imports.jobs.class_titles import classes_of
from imports.jobs.column_mapping import Columns, letter, matched_like, matching_problems
from imports.jobs.rows import RowReader
from imports.jobs.sheets import chosen_rows, hidden_columns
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

    @cached_property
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
    matchings = [columns, *(matched_like(each, tables[0], columns, importer.targets) for each in tables[1:])]
    for table, matching in zip(tables, matchings, strict=True):
        require_matched(importer, matching, table.title if len(tables) > 1 else "")
    names = classes_of(tables) if importer.class_column else [""] * len(tables)
    readers = [partial(RowReader, importer, *each) for each in zip(tables, matchings, names, strict=True)]
    importer.hidden_rows = [
        row
        for reader, table in zip(readers, tables, strict=True)
        for _number, row in reader().rows((line for line in table.lines if line.hidden), 0)
    ]
    tables, sections = chosen_rows(tables, importer.choices)
    sections.append(hidden_columns(tables, matchings))
    places: list[tuple[int, int]] = []  # each row's table and line number

    def rows() -> Iterator[Row]:
        for index, table in enumerate(tables):
            reader = readers[index]()
            for lines in chunks(table.lines, ROWS_PER_REPORT):
                for number, row in reader.rows(lines, len(places)):
                    places.append((index, number))
                    yield row
                progress(len(lines))

    checked = importer.check(rows(), {key for matching in matchings for key in matching if key})
    if not places and not importer.hidden_rows:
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
