"""Carrying out the imports that wait. After a crash another worker starts over, and adds only the rest."""

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from tempfile import TemporaryFile
from threading import Semaphore
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import F, Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Conflict, Refusal, Unavailable
from identity.directory.caching import request_cache
from identity.permissions import viewer_for
from imports.importers.base import Importer
from imports.importers.registry import importer_for
from imports.jobs.files import opened
from imports.jobs.matching import read_table
from imports.jobs.pacing import paced
from imports.jobs.validation import Report, check
from imports.jobs.workbooks import marked_book
from imports.models import RUNNING, Import, State
from imports.permissions import no_right_to_import
from spreadsheets.writing.book import Book
from spreadsheets.writing.xlsx import xlsx_chunks

LEASE = timedelta(minutes=2)
MOST_TRIES = 5
PROBLEMS_KEPT = 1000
SECONDS_BETWEEN_REPORTS = 0.5

_places = Semaphore(2)
"""A large sheet takes hundreds of megabytes, so a process works on few at once."""


class TakenAway(Exception):
    """It was discarded, or its lease lapsed and another worker has it."""


def waiting_imports() -> QuerySet[Import]:
    now = timezone.now()
    free = Q(held_until=None) | Q(held_until__lte=now)
    return Import.objects.filter(free, state__in=RUNNING, expires_at__gt=now)


def run_waiting() -> None:
    if not _places.acquire(blocking=False):
        return  # those at work take the next one when they are done
    try:
        while job := _take():
            with translation.override(job.language), suppress(TakenAway):
                Run(job).finish()
    finally:
        _places.release()


def _take() -> Import | None:
    while import_id := waiting_imports().order_by("expires_at").values_list("id", flat=True).first():
        with writing():
            lease = {"holder": uuid4(), "held_until": timezone.now() + LEASE}
            if waiting_imports().filter(id=import_id).update(tries=F("tries") + 1, **lease):
                return Import.objects.get(id=import_id)
    return None


class Run:
    def __init__(self, job: Import) -> None:
        self.job, self._passed, self._reported = job, 0, 0.0

    def finish(self) -> None:
        """An outage or a crash leaves the lease to lapse, and so the import to be tried again."""
        try:
            state = self._carry_out()
        except Unavailable:
            raise
        except Refusal as refusal:
            self._save(state=State.FAILED, failure=refusal.message, holder=None, held_until=None)
            return
        self._save(state=state, progress=F("rows"), holder=None, held_until=None)
        if state == State.DONE:
            default_storage.delete(self.job.file_key)

    def _carry_out(self) -> State:
        job = self.job
        if job.tries > MOST_TRIES:
            raise Conflict("import_broke_off", _("The import broke off again and again. Tell the operator."))
        report = self._check()
        if job.dry_run or (report.bad_rows and not job.skip_bad_rows):
            return State.CHECKED
        self._save(state=State.WRITING, progress=0)
        (kind := self._kind()).prepare()
        written = 0
        for piece in paced(chunks(report.items, kind.piece_size)):
            written += len(piece)
            kind = self._kind()  # with the rights and the form as they are now
            job.newcomers = self._write(kind, piece, progress=report.rows * written // len(report.items))
        self._save(samples=[])
        return State.DONE

    @retried_on_deadlock
    @writing()
    def _write(self, kind: Importer[Any], piece: Sequence[Any], progress: int) -> list[int]:
        """With its counts, so that they are right wherever it stops. Gives the newcomers so far."""
        self._save(progress=progress)
        outcome = kind.write(piece)
        newcomers = [*self.job.newcomers, *(person.user_id for person in outcome.newcomers)]
        if outcome.added or outcome.updated or outcome.newcomers:
            counts = {"added": F("added") + outcome.added, "updated": F("updated") + outcome.updated}
            self._save(newcomers=newcomers, tries=0, **counts)
        return newcomers

    def _check(self) -> Report:
        job, kind = self.job, self._kind()
        self._save(state=State.CHECKING, progress=0)
        with opened(job.file_key) as file:
            table = read_table(kind, file, job.sheet, job.header_row)
        report = check(kind, table, job.columns, self._step)
        if report.problems:
            self._store_marked(marked_book(table, report.problems))
        self._save(
            rows=report.rows,
            new_rows=report.new_rows,
            bad_rows=report.bad_rows,
            problem_count=len(report.problems),
            problems=[
                {"row": each.row, "column": each.letter, "heading": each.heading[:200], "msg": each.msg}
                for each in report.problems[:PROBLEMS_KEPT]
            ],
        )
        return report

    def _store_marked(self, book: Book) -> None:
        with TemporaryFile() as file:
            for chunk in xlsx_chunks(book):
                file.write(chunk)
                self._step(0)
            self._save()
            file.seek(0)
            default_storage.delete(self.job.marked_key)
            default_storage.save(self.job.marked_key, File(file))

    @request_cache()
    def _kind(self) -> Importer[Any]:
        viewer = viewer_for(self.job.uploader_id, self.job.school_id)
        if viewer is None:
            raise no_right_to_import()
        return importer_for(viewer.acting_in(self.job.school_id), self.job)

    def _step(self, lines: int) -> None:
        self._passed += lines
        if time.monotonic() - self._reported > SECONDS_BETWEEN_REPORTS:
            self._save(progress=self._passed)
            self._reported = time.monotonic()

    @writing()
    def _save(self, **changes: Any) -> None:
        """Renews the lease, and locks the row until the caller's transaction ends."""
        held = Import.objects.filter(id=self.job.id, holder=self.job.holder)
        if not held.update(**{"held_until": timezone.now() + LEASE} | changes):
            raise TakenAway
