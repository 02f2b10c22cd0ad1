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
from identity.actions.records import SavedPerson
from imports.importers.base import Importer, WriteResult
from imports.jobs.column_mapping import Columns, letter, matched, read_table
from imports.jobs.pacing import paced
from imports.jobs.validation import Report, check
from imports.jobs.workbooks import marked_book
from spreadsheets.reading.tables import Table
from spreadsheets.writing.xlsx import xlsx_chunks


class ImportCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE", help=".xlsx, .xls or CSV")
        add("--dry-run", action="store_true", help="check every row, and write nothing")
        add("--skip-bad-rows", action="store_true", help="import the good rows even if some are bad")
        add("--marked", type=Path, metavar="FILE.xlsx", help="if there are problems, mark them in this copy")
        add("--sheet", metavar="TITLE", help="by default the one with the most known headings")
        add("--header-row", type=int, metavar="N", help="by default it is found")
        add("--column", action="append", metavar="C=KEY", help="match a column by hand; C= leaves it out")

    def importer(self, **options: Any) -> Importer[Any]:
        raise NotImplementedError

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
        with options["file"].open("rb") as file:
            table = read_table(importer, file, options["sheet"], options["header_row"])
        columns = _columns(importer, table, options["column"] or ())
        self._preview(importer, table, columns)
        with self._bar(_("Checking"), len(table.lines)) as bar:
            report = check(importer, table, columns, bar.update)
        for problem in report.problems:
            self.stderr.write(f"{problem.letter or ''}{problem.row}\t{problem}", str)
        if report.problems and options["marked"]:
            with open_private(options["marked"], "wb") as marked:
                marked.writelines(xlsx_chunks(marked_book(table, report.problems)))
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
        self.stdout.write(message % counts)

    def _write(
        self, importer: Importer[Any], report: Report, counts: Counter[str]
    ) -> Iterator[Sequence[SavedPerson]]:
        importer.prepare()
        with self._bar(_("Writing"), len(report.items)) as bar:
            for chunk in paced(chunks(report.items, importer.chunk_size)):
                written = self.write_chunk(importer, chunk)
                counts.update(added=written.added, updated=written.updated)
                bar.update(len(chunk))
                yield written.newcomers

    def _preview(self, importer: Importer[Any], table: Table, columns: Columns) -> None:
        if self.quiet:
            return
        if others := [title for title in table.sheets if title != table.title]:
            message = _("Reading the sheet “%(title)s”, and not: %(others)s")
            self.stderr.write(message % {"title": table.title, "others": ", ".join(others)}, str)
        labels = {target.key: f"{target.label} ({target.key})" for target in importer.targets}
        for column, (heading, key) in enumerate(zip(table.headings, columns, strict=True)):
            if heading or key:
                meaning = labels.get(key, key) if key else _("(not read)")
                self.stderr.write(f"{letter(column)}\t{heading} → {meaning}", str)

    def _bar(self, title: str, total: int) -> "tqdm[Any]":
        return tqdm(desc=title, total=total, file=self.stderr._out, disable=self.quiet)


def open_private(path: Path, mode: str) -> IO[bytes]:
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def _columns(importer: Importer[Any], table: Table, by_hand: Iterable[str]) -> Columns:
    columns = {letter(column): key for column, key in enumerate(matched(table.headings, importer.targets))}
    for given in by_hand:
        column_letter, equals, key = given.partition("=")
        if not equals or column_letter.upper() not in columns:
            raise CommandError(_("--column takes a column's letter and a key, such as C=name."))
        columns = {each: None if other == key else other for each, other in columns.items()}
        columns[column_letter.upper()] = key or None
    return list(columns.values())
