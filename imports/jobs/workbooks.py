"""The sheets that an import hands out: a template, the upload with its problems, and first passwords."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext, pgettext_lazy

from formcenter.db.chunks import chunks
from identity.actions.records import SavedPerson
from imports.importers.base import Importer, in_every_language
from imports.jobs.validation import SheetProblem
from spreadsheets.reading.tables import Table
from spreadsheets.reading.worksheets import Line
from spreadsheets.writing.book import Batch, Book, Marked, Row, Sheet

PROBLEMS = pgettext_lazy("import column", "Import problems")


def template_book(importer: Importer[Any]) -> Book:
    targets = [target for target in importer.targets if target.in_template]
    to_fill = Sheet(importer.name, [target.label for target in targets], to_fill_in=True)
    guide = [
        pgettext("import column", "Column"),
        pgettext("import column", "Must be filled"),
        _("How to fill it in"),
    ]
    hints = [[target.label, "√" * target.required, target.hint] for target in targets]
    return Book([to_fill, Sheet(_("How to fill it in"), guide)], [[[], hints]])


def marked_book(table: Table, problems: Iterable[SheetProblem]) -> Book:
    """Every row, with the causes in a last column. Once corrected, it can be imported as it is."""
    by_row = defaultdict(list)
    for problem in problems:
        by_row[problem.row].append(problem)
    ours = in_every_language(PROBLEMS)
    kept = [column for column, heading in enumerate(table.headings) if heading not in ours]

    def row(line: Line) -> Row:
        found = by_row.get(line.number, [])
        bad = {problem.column for problem in found}
        cells = ((_marked if column in bad else _plain)(line.cell(column)) for column in kept)
        return [*cells, Marked("\n".join(map(str, found))) if found else None]

    rows: Iterator[Batch] = ([list(map(row, lines))] for lines in chunks(table.lines))
    return Book([Sheet(table.title, [*(table.headings[column] for column in kept), str(PROBLEMS)])], rows)


def password_book(saved: Iterable[Sequence[SavedPerson]]) -> Book:
    header = [pgettext("people column", "Number"), pgettext("people column", "Name")]
    header += [pgettext("people column", "Login name"), pgettext("people column", "First password")]
    rows = (
        [[[each.number, each.name, each.login_name, each.first_password] for each in people]]
        for people in saved
    )
    return Book([Sheet(_("First passwords"), header)], rows)


def _plain(cell: object) -> str | float | date | time:
    return cell if isinstance(cell, int | float | date | time) and not isinstance(cell, bool) else str(cell)


def _marked(cell: object) -> Marked:
    """A number stays a number: as text, one that has lost digits would pass the next check."""
    return Marked(cell if isinstance(cell, float) else str(cell))
