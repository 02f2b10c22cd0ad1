"""The row generator that feeds every format: it turns answers into sheets."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from django.utils.translation import pgettext

from answers.export.cells import cells_of, value_cells, values_of
from answers.export.columns import Column
from answers.selectors.bulk.runs import Run
from answers.selectors.headings import MetaColumn, field_headings
from forms_app.fields.base import is_empty
from spreadsheets.writing.book import Batch, Book, Row, Sheet
from spreadsheets.writing.columns import ByColumn

CellSource = Callable[[Column, Run], Row]
"""Returns a column's cells."""

REPEATED_IN_TABLES = (
    MetaColumn.SCHOOL,
    MetaColumn.ANSWER_ID,
    MetaColumn.ANSWER_NO,
    MetaColumn.SUBJECT,
    MetaColumn.TARGET,
)


def answer_book(
    title: str, columns: Sequence[Column], runs: Iterable[Run], cells: CellSource = cells_of
) -> Book:
    # A table's rows repeat the columns that identify their answer, but only those that the caller chose.
    owner = [column for column in columns if column.key in REPEATED_IN_TABLES]
    owner = owner or [Column(MetaColumn.ANSWER_NO, MetaColumn.ANSWER_NO.heading)]
    tables = [_Table(column, owner) for column in columns if column.table]

    def rows(run: Run) -> Batch:
        answers = ByColumn([cells(column, run) for column in columns])
        return [answers, *(table.rows(run) for table in tables)]

    sheets = [Sheet(title, [column.name for column in columns]), *(table.sheet() for table in tables)]
    return Book(sheets, map(rows, runs))


@dataclass(frozen=True)
class _Table:
    """A field of repeating rows, on a sheet of its own."""

    column: Column
    owner: Sequence[Column]

    def sheet(self) -> Sheet:
        names = [column.name for column in self.owner]
        headings = field_headings(self.column.table.values()).values()
        return Sheet(self.column.name, [*names, pgettext("column", "Row no."), *headings])

    def rows(self, run: Run) -> list[Row]:
        table, values = values_of(self.column.key, run)
        if table is None:
            return []
        owners = zip(*(cells_of(column, run) for column in self.owner), strict=True)
        owned = [
            ((*owner, number), row)
            for owner, value in zip(owners, values, strict=True)
            if not is_empty(value)
            for number, row in enumerate(table.rows(value), 1)
        ]
        columns = (
            value_cells(table.columns.get(key), [row.get(key) for _start, row in owned])
            for key in self.column.table
        )
        return [(*start, *cells) for (start, _row), *cells in zip(owned, *columns, strict=True)]
