"""Which sheets of a file are read, and which of their rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import IO, Any

from django.utils.translation import gettext as _

from imports.importers.base import Importer
from imports.importers.preview import Choices, Entry, Section
from imports.jobs.class_titles import class_of, grade_of
from imports.jobs.column_mapping import Columns, known_headings, letter
from spreadsheets.reading import errors, limits
from spreadsheets.reading.cells import excerpt
from spreadsheets.reading.closing_rows import closing_rows
from spreadsheets.reading.tables import Table, find_table
from spreadsheets.reading.worksheets import Line, read_worksheets

CELLS_SHOWN = 4


def read_tables(
    importer: Importer[Any],
    file: IO[bytes],
    sheet: str | None = None,
    header_row: int | None = None,
    more_sheets: Sequence[str] = (),
) -> list[Table]:
    """Unless a sheet is chosen, one that is named for a class or a grade brings in the others like it."""
    worksheets, is_known = read_worksheets(file), known_headings(importer.targets)
    first = find_table(worksheets, is_known, title=sheet, header_row=header_row)

    def is_expected(heading: str) -> bool:
        return is_known(heading) or heading in first.headings

    def others(titles: Sequence[str]) -> Iterator[Table]:
        for title in dict.fromkeys(titles):
            if title != first.title:
                yield find_table(worksheets, is_expected, title=title)

    def is_like_first(table: Table) -> bool:
        shared = sum(map(is_expected, set(table.headings) - {""}))
        return bool(class_of(table) or grade_of(table)) and shared * 2 >= sum(map(bool, first.headings))

    if sheet is None and is_like_first(first):
        tables = [first, *filter(is_like_first, others(first.sheets))]
    else:
        tables = [first, *others(more_sheets)]
    if sum(len(table.lines) for table in tables) > limits.MAX_ROWS:
        raise errors.too_many_cells()
    return tables


def chosen_rows(tables: Sequence[Table], choices: Choices) -> tuple[list[Table], list[Section]]:
    """The tables with only the rows to import, and what the preview says of all the others."""
    chosen, hidden, closing = [], [], []
    for table in tables:
        numbers, sheet = closing_rows(table.lines), table.title if len(tables) > 1 else ""
        hidden += [_entry(sheet, line) for line in table.lines if line.hidden and line.number not in numbers]
        closing += [_entry(sheet, line) for line in table.lines if line.number in numbers]
        lines = [
            line
            for line in table.lines
            if (choices.closing_rows if line.number in numbers else choices.hidden_rows or not line.hidden)
        ]
        chosen.append(replace(table, lines=lines))
    read = {table.title for table in tables}
    return chosen, [
        Section("sheets", _("Sheets that are read"), list(map(_sheet, chosen)) if len(tables) > 1 else []),
        Section(
            "otherSheets",
            _("Other sheets of the file, which are not imported"),
            [Entry(title) for title in tables[0].sheets if title not in read],
        ),
        Section(
            "hiddenRows",
            _("Hidden rows, which are imported too")
            if choices.hidden_rows
            else _("Hidden rows, which are left out"),
            hidden,
        ),
        Section(
            "closingRows",
            _("Totals and signatures, which are imported too")
            if choices.closing_rows
            else _("Totals and signatures, which are left out"),
            closing,
        ),
    ]


def hidden_columns(tables: Sequence[Table], matchings: Sequence[Columns]) -> Section:
    """Whoever imports a sheet may have forgotten them, and a family may get to read them."""
    entries = [
        Entry(f"{table.title if len(tables) > 1 else ''} {letter(at)}".strip(), heading)
        for table, matching in zip(tables, matchings, strict=True)
        for at, (heading, key) in enumerate(zip(table.headings, matching, strict=False))
        if key and at in table.hidden_columns
    ]
    return Section("hiddenColumns", _("Hidden columns, which are read too"), entries)


def _sheet(table: Table) -> Entry:
    return Entry(table.title, _("Rows: %(count)d") % {"count": len(table.lines)})


def _entry(sheet: str, line: Line) -> Entry:
    cells = map(sample, line.filled()[:CELLS_SHOWN])
    row = _("Row %(row)d") % {"row": line.number}
    return Entry(f"{sheet} {row}".strip(), " | ".join(cells))


def sample(cell: object) -> str:
    return excerpt(f"{cell:.15g}" if isinstance(cell, float) else cell)["cell"]
