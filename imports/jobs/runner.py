"""Running the waiting imports. After a stop or a crash a worker starts over, and adds the missing rows."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from tempfile import TemporaryFile
from threading import Semaphore
from typing import Any, cast
from uuid import UUID, uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Case, F, Q, QuerySet, When
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Conflict, Refusal, Unavailable
from formcenter.stopping import HeldLeases, stopping
from identity.directory.caching import request_cache
from identity.permissions import viewer_for
from imports.importers.base import Importer
from imports.importers.people.importer import PeopleImporter
from imports.importers.registry import importer_for
from imports.jobs.files import opened
from imports.jobs.pacing import paced
from imports.jobs.sheets import read_tables
from imports.jobs.sqlite_tuning import tuned_for_bulk
from imports.jobs.validation import Report, check
from imports.jobs.wecom import check_directory
from imports.jobs.workbooks import changes_book, marked_book
from imports.models import RUNNING, Import, Source, State
from imports.permissions import no_right_to_import
from spreadsheets.writing.xlsx import xlsx_chunks
from wecom.selectors.directory import read_directory

LEASE = timedelta(minutes=2)
MAX_TRIES = 5
MAX_STORED = 1000
"""Problems, and entries in each section of the changes."""
SECONDS_BETWEEN_REPORTS = 0.5

_slots = Semaphore(2)
"""A large sheet takes hundreds of megabytes, so a process works on few at once."""


class LeaseLost(Exception):
    """The import was discarded, or its lease expired and another worker has it."""


class Stopped(Exception):
    """The process is stopping."""


def waiting_imports() -> QuerySet[Import]:
    now = timezone.now()
    free = Q(held_until=None) | Q(held_until__lte=now)
    return Import.objects.filter(free, state__in=RUNNING, expires_at__gt=now)


def run_waiting() -> None:
    if not _slots.acquire(blocking=False):
        return  # the busy threads take the next import when they are done
    try:
        while not stopping.is_set() and (job := _claim_next()):
            _run_held(job)
    finally:
        _slots.release()


def _run_held(job: Import) -> None:
    with _leases.holding(job.holder):
        try:
            with translation.override(job.language), suppress(LeaseLost), tuned_for_bulk():
                ImportRun(job).finish()
        except Stopped:
            _give_back([job.holder])


@retried_on_deadlock
@writing()
def _give_back(holders: Sequence[UUID | None]) -> None:
    """A stop is not the import's fault, so it does not count as a try."""
    tries = Case(When(tries__gt=0, then=F("tries") - 1), default=0)
    Import.objects.filter(holder__in=holders).update(holder=None, held_until=None, tries=tries)


_leases = HeldLeases(_give_back)
"""For a thread that is in one long step, such as reading a workbook. It can write nothing afterwards."""


def _claim_next() -> Import | None:
    while import_id := waiting_imports().order_by("expires_at").values_list("id", flat=True).first():
        with writing():
            lease = {"holder": uuid4(), "held_until": timezone.now() + LEASE}
            if waiting_imports().filter(id=import_id).update(tries=F("tries") + 1, **lease):
                return Import.objects.get(id=import_id)
    return None


def _end_if_stopping() -> None:
    if stopping.is_set():
        raise Stopped


class ImportRun:
    def __init__(self, job: Import) -> None:
        self.job, self._lines_checked, self._reported = job, 0, 0.0

    def finish(self) -> None:
        """After an outage or a crash the lease expires, and the import is then tried again."""
        try:
            state = self._run()
        except Unavailable:
            raise
        except Refusal as refusal:
            self._save(state=State.FAILED, failure=refusal.message, holder=None, held_until=None)
            return
        self._save(state=state, progress=F("rows"), holder=None, held_until=None)
        if state == State.DONE:
            default_storage.delete(self.job.file_key)

    def _run(self) -> State:
        job = self.job
        if job.tries > MAX_TRIES:
            raise Conflict("import_broke_off", _("The import broke off again and again. Tell the operator."))
        if job.state == State.READING:
            self._read_wecom()
        report = self._check()
        if job.dry_run or (report.bad_rows and not job.skip_bad_rows):
            return State.CHECKED
        if job.seen not in ("", report.digest):
            self._save(failure=_("Nothing was written: this import would now do something else. Look again."))
            return State.CHECKED
        self._save(state=State.WRITING, progress=0, seen="")
        (importer := self._importer()).prepare()
        written = 0
        for chunk in paced(chunks(report.items, importer.chunk_size)):
            _end_if_stopping()
            written += len(chunk)
            importer = self._importer()  # with the rights and the form as they are now
            job.newcomers = self._write(importer, chunk, progress=report.rows * written // len(report.items))
        self._save(samples=[])
        return State.DONE

    @retried_on_deadlock
    @writing()
    def _write(self, importer: Importer[Any], chunk: Sequence[Any], progress: int) -> list[int]:
        """Saves the counts in the same transaction, so they stay right. Returns the newcomers so far."""
        self._save(progress=progress)
        outcome = importer.write(chunk)
        newcomers = [*self.job.newcomers, *(person.user_id for person in outcome.newcomers)]
        if outcome.added or outcome.updated or outcome.removed or outcome.newcomers:
            counts = {name: F(name) + getattr(outcome, name) for name in ("added", "updated", "removed")}
            self._save(newcomers=newcomers, tries=0, **counts)
        return newcomers

    def _read_wecom(self) -> None:
        """Once, so that what is written is what the preview showed."""
        directory = read_directory(self._importer().viewer, lambda: self._report_progress(0))
        self._store(self.job.file_key, [directory.as_json()])
        self._save(state=State.CHECKING, rows=len(directory.pupils))

    def _check(self) -> Report:
        job, importer = self.job, self._importer()
        self._save(state=State.CHECKING, progress=0)
        with opened(job.file_key) as file:
            if job.source == Source.WECOM:
                report = check_directory(cast(PeopleImporter, importer), file)
            else:
                tables = read_tables(importer, file, job.sheet, job.header_row, job.more_sheets)
                report = check(importer, tables, job.columns, self._report_progress)
        if report.problems and report.tables:
            self._store(job.marked_key, xlsx_chunks(marked_book(report)))
        if report.changes:
            self._store(job.changes_key, xlsx_chunks(changes_book(report.changes)))
        self._save(
            rows=report.rows,
            new_rows=report.new_rows,
            bad_rows=report.bad_rows,
            problem_count=len(report.problems),
            problems=[
                {
                    "sheet": each.sheet,
                    "row": each.row,
                    "column": each.letter,
                    "heading": each.heading[:200],
                    "msg": each.msg,
                }
                for each in report.problems[:MAX_STORED]
            ],
            changes=[
                {
                    "key": key,
                    "title": title,
                    "count": len(entries),
                    "entries": [each._asdict() for each in entries[:MAX_STORED]],
                }
                for key, title, entries in report.changes
            ],
            digest=report.digest,
        )
        return report

    def _store(self, key: str, content: Iterable[bytes]) -> None:
        with TemporaryFile() as file:
            for chunk in content:
                file.write(chunk)
                self._report_progress(0)
            self._save()
            file.seek(0)
            default_storage.delete(key)
            default_storage.save(key, File(file))

    @request_cache(fresh=True)
    def _importer(self) -> Importer[Any]:
        viewer = viewer_for(self.job.uploader_id, self.job.school_id)
        if viewer is None:
            raise no_right_to_import()
        return importer_for(viewer.acting_in(self.job.school_id), self.job)

    def _report_progress(self, lines: int) -> None:
        _end_if_stopping()
        self._lines_checked += lines
        if time.monotonic() - self._reported > SECONDS_BETWEEN_REPORTS:
            self._save(progress=self._lines_checked)
            self._reported = time.monotonic()

    @writing()
    def _save(self, **changes: Any) -> None:
        """Renews the lease, and locks the row until the caller's transaction ends."""
        held = Import.objects.filter(id=self.job.id, holder=self.job.holder)
        if not held.update(**{"held_until": timezone.now() + LEASE} | changes):
            raise LeaseLost
