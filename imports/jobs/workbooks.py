"""The sheets that an import hands out: a template, its problems, its changes, and first passwords."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, time
from operator import attrgetter
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext, pgettext_lazy

from formcenter.db.chunks import chunks
from identity.actions.records import SavedPerson
from imports.importers.base import Importer, in_every_language
from imports.importers.preview import Section
from imports.jobs.class_titles import class_of
from imports.jobs.validation import Report
from spreadsheets.reading.tables import Table
from spreadsheets.reading.worksheets import Line
from spreadsheets.writing.book import Batch, Book, Marked, Row, Sheet

PROBLEMS = pgettext_lazy("import column", "Import problems")


def template_book(importer: Importer[Any]) -> Book:
    targets = [target for target in importer.targets if target.in_template]
    headings = [target.heading or target.label for target in targets]
    to_fill = Sheet(importer.name, headings, to_fill_in=True)
    guide = [
        pgettext("import column", "Column"),
        pgettext("import column", "Must be filled"),
        _("How to fill it in"),
    ]
    hints = [
        [heading, "√" * each.required, each.hint] for heading, each in zip(headings, targets, strict=True)
    ]
    return Book([to_fill, Sheet(_("How to fill it in"), guide)], [[[], hints]])


def marked_book(report: Report) -> Book:
    """The rows that were read, with the causes in a last column. Once corrected, it imports as it is."""
    by_row = defaultdict(list)
    for problem in report.problems:
        by_row[problem.sheet, problem.row].append(problem)
    ours, tables = in_every_language(PROBLEMS), report.tables
    kept = {each.title: [at for at, text in enumerate(each.headings) if text not in ours] for each in tables}

    def row(table: Table, line: Line) -> Row:
        found = by_row.get((table.title, line.number), [])
        bad = {problem.column for problem in found}
        cells = ((_marked if column in bad else _plain)(line.cell(column)) for column in kept[table.title])
        return [*cells, Marked("\n".join(map(str, found))) if found else None]

    # The caption above a header is not copied, so the title names its class.
    sheets = [
        Sheet(class_of(each) or each.title, [*(each.headings[at] for at in kept[each.title]), str(PROBLEMS)])
        for each in tables
    ]
    batches: Iterator[Batch] = (
        [[row(table, line) for line in lines] if each is table else [] for each in tables]
        for table in tables
        for lines in chunks(table.lines)
    )
    return Book(sheets, batches)


def changes_book(sections: Sequence[Section]) -> Book:
    header = [_("What changes"), pgettext("people column", "Name"), _("Details")]
    batches: Iterator[Batch] = (
        [[[section.title, entry.name, entry.text] for entry in entries]]
        for section in sections
        for entries in chunks(section.entries)
    )
    return Book([Sheet(header[0], header)], batches)


def password_book(people: Sequence[SavedPerson]) -> Book:
    header = [
        pgettext("people column", "Number"),
        pgettext("people column", "Name"),
        pgettext("people column", "Login name"),
        pgettext("people column", "First password"),
        pgettext("people column", "Class"),
        pgettext("people column", "Child"),
    ]
    row = attrgetter("number", "name", "login_name", "first_password", "class_names", "children")
    return Book([Sheet(_("First passwords"), header)], ([list(map(row, some))] for some in chunks(people)))


def _plain(cell: object) -> str | float | date | time:
    return cell if isinstance(cell, int | float | date | time) and not isinstance(cell, bool) else str(cell)


def _marked(cell: object) -> Marked:
    """A number stays a number: as text, one that has lost digits would pass the next check."""
    return Marked(cell if isinstance(cell, float) else str(cell))
