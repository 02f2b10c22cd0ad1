"""What the import commands share. They need no worker: one that was cut off is simply run again."""

import os
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _
from tqdm import tqdm

from formcenter.db.chunks import chunks
from formcenter.management.base import Command
from identity.actions.records import CONTROL_CHARACTER, SavedPerson
from imports.importers.base import Importer, WriteResult
from imports.importers.preview import Choices
from imports.jobs.column_mapping import Columns, letter, matched
from imports.jobs.pacing import paced
from imports.jobs.sheets import read_tables
from imports.jobs.validation import Report, check
from imports.jobs.workbooks import marked_book
from spreadsheets.reading.tables import Table
from spreadsheets.writing.xlsx import xlsx_chunks

FLAGS = {
    "otherSheets": "--sheet",
    "hiddenRows": "--hidden-rows",
    "closingRows": "--closing-rows",
    "emptyCells": "--clear-empty",
    "renames": "--rename, --rename-all",
    "left": "--left",
}
"""What decides each section of the preview."""


class ImportCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE", help=".xlsx, .xls or CSV")
        add("--dry-run", action="store_true", help="check every row, and write nothing")
        add("--skip-bad-rows", action="store_true", help="import the good rows even if some are bad")
        add("--marked", type=Path, metavar="FILE.xlsx", help="if there are problems, mark them in this copy")
        add("--hidden-rows", action="store_true", help="import hidden rows too")
        add("--closing-rows", action="store_true", help="import rows that look like totals or signatures")
        add("--sheet", action="append", metavar="TITLE", help="a sheet to read; by default they are found")
        add("--header-row", type=int, metavar="N", help="by default it is found")
        add("--column", action="append", metavar="C=KEY", help="match a column by hand; C= leaves it out")

    def importer(self, **options: Any) -> Importer[Any]:
        raise NotImplementedError

    def choices(self, **options: Any) -> Choices:
        return Choices(hidden_rows=options["hidden_rows"], closing_rows=options["closing_rows"])

    def review(self, report: Report, **options: Any) -> None:
        """Prints the preview. Beside first passwords it goes to stderr, so that programs can read those."""
        output = self.stdout if options["dry_run"] else self.stderr
        for key, title, entries in () if self.quiet else report.changes:
            output.write(f"{title} ({len(entries)})" + (f"  [{FLAGS[key]}]" if key in FLAGS else ""), str)
            for entry in entries:
                tick = "" if entry.user_id is None else "[x] " if entry.ticked else "[ ] "
                output.write(f"  {tick}{_printable(entry.name)}\t{_printable(entry.text)}".rstrip(), str)

    def write_chunk(self, importer: Importer[Any], chunk: Sequence[Any]) -> WriteResult:
        return importer.write(chunk)

    def report_passwords(
        self, importer: Importer[Any], committed: Iterator[Sequence[SavedPerson]], **options: Any
    ) -> None:
        """Iterating `committed` does the writing, and yields each committed chunk's first passwords."""
        for _people in committed:
            pass

    def handle(self, **options: Any) -> None:
        self.quiet = not options["verbosity"]
        try:
            self._import(self.importer(**options), options)
        except OSError as error:
            raise CommandError(f"{error.filename or options['file']}: {error.strerror or error}") from None

    def _import(self, importer: Importer[Any], options: dict[str, Any]) -> None:
        importer.choices = self.choices(**options)
        sheet, *more_sheets = options["sheet"] or [None]
        with options["file"].open("rb") as file:
            tables = read_tables(importer, file, sheet, options["header_row"], more_sheets)
        columns = _columns(importer, tables[0], options["column"] or ())
        self._print_matching(importer, tables[0], columns)
        with self._bar(_("Checking"), sum(len(table.lines) for table in tables)) as bar:
            report = check(importer, tables, columns, bar.update)
        self.review(report, **options)
        for problem in report.problems:
            place = f"{problem.sheet}!" if len(tables) > 1 else ""
            self.stderr.write(f"{place}{problem.letter or ''}{problem.row}\t{_printable(str(problem))}", str)
        if report.problems and options["marked"]:
            with open_private(options["marked"], "wb") as marked:
                marked.writelines(xlsx_chunks(marked_book(report)))
        counts = Counter(rows=report.rows, new=report.new_rows, bad=report.bad_rows)
        if report.bad_rows and not options["skip_bad_rows"]:
            message = _(
                "Nothing was written. Bad rows: %(bad)d of %(rows)d. Correct them, or add --skip-bad-rows."
            )
            raise CommandError(message % counts)
        if options["dry_run"]:
            self.stdout.write(_("Nothing was written. Rows: %(rows)d, new: %(new)d, bad: %(bad)d.") % counts)
            return
        self.report_passwords(importer, self._write(importer, report, counts), **options)
        counts["same"] = report.rows - report.bad_rows - counts["added"] - counts["updated"]
        message = _("Added: %(added)d, updated: %(updated)d, already there: %(same)d, skipped: %(bad)d.")
        if counts["removed"]:
            self.stdout.write(_("Left the school: %(removed)d.") % counts)
        self.stdout.write(message % counts)

    def _write(
        self, importer: Importer[Any], report: Report, counts: Counter[str]
    ) -> Iterator[Sequence[SavedPerson]]:
        importer.prepare()
        with self._bar(_("Writing"), len(report.items)) as bar:
            for chunk in paced(chunks(report.items, importer.chunk_size)):
                written = self.write_chunk(importer, chunk)
                counts.update(added=written.added, updated=written.updated, removed=written.removed)
                bar.update(len(chunk))
                yield written.newcomers

    def _print_matching(self, importer: Importer[Any], table: Table, columns: Columns) -> None:
        if self.quiet:
            return
        labels = {target.key: f"{target.label} ({target.key})" for target in importer.targets}
        for column, (heading, key) in enumerate(zip(table.headings, columns, strict=True)):
            if heading or key:
                meaning = labels.get(key, key) if key else _("(not read)")
                self.stderr.write(f"{letter(column)}\t{heading} → {meaning}", str)

    def _bar(self, title: str, total: int) -> "tqdm[Any]":
        return tqdm(desc=title, total=total, file=self.stderr._out, disable=self.quiet)


def open_private(path: Path, mode: str) -> IO[bytes]:
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def _printable(text: str) -> str:
    return CONTROL_CHARACTER.sub(" ", text.replace("\n", "; "))


def _columns(importer: Importer[Any], table: Table, by_hand: Iterable[str]) -> Columns:
    columns = {letter(column): key for column, key in enumerate(matched(table.headings, importer.targets))}
    for given in by_hand:
        column_letter, equals, key = given.partition("=")
        if not equals or column_letter.upper() not in columns:
            raise CommandError(_("--column takes a column's letter and a key, such as C=name."))
        columns = {each: None if other == key else other for each, other in columns.items()}
        columns[column_letter.upper()] = key or None
    return list(columns.values())
