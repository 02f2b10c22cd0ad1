"""Updates what is derived from answers: the index of a newly searchable field, and the tallies."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from django.db import connections
from django.db.models import F, QuerySet

from answers.models import Answer, AnswerEvent, IndexEntry, Ledger
from answers.storage import counts
from answers.storage.index import INDEXABLE, EntryRow, add_entries, entries_for, start_indexing_new_fields
from answers.storage.ledger import locked_ledger
from answers.storage.lookup import all_ledgers
from formcenter.db.read_ahead import can_read_ahead
from formcenter.db.rows import insert_later
from formcenter.stopping import stopping

BATCH_SIZE = 1000


def ledgers_behind() -> QuerySet[Ledger]:
    return all_ledgers().filter(indexed_version__lt=F("form__version"))


def answers_waiting(ledger: Ledger) -> int:
    start_indexing_new_fields(ledger)
    waiting: int = max(ledger.unindexed.values(), default=0)
    return waiting


def backfill(ledger: Ledger, hand_over: bool = False) -> Iterator[int]:
    """Yields each batch's size. The ledger stores the progress, so it may be stopped or run twice at once.

    Two runs spoil what each other reads ahead. With `hand_over`, this one ends once another has done a batch.
    """
    left = 0
    with closing(_Reader()) as reader:
        while True:
            with locked_ledger(ledger.form, ledger.school_id) as locked:
                row = locked.row
                batch = _next_batch(row)
                if hand_over and batch.last < left:
                    return
                insert, left = reader.insert_for(row, batch), batch.rest
                row.unindexed |= dict.fromkeys(batch.keys, batch.rest)
                start_indexing_new_fields(row)
                if batch.rest:
                    reader.read_ahead(row, _next_batch(row))
                insert()
                if not batch.rest:
                    counts.advance(row)  # creates the new fields' tallies, for the worker to advance
            yield batch.last - batch.rest
            if not batch.rest:
                return


@dataclass(frozen=True)
class _Batch:
    """The answers after position `rest` up to `last`, and all else that their entries depend on."""

    rest: int
    last: int
    keys: list[str]
    unique_by: str


def _next_batch(ledger: Ledger) -> _Batch:
    last = answers_waiting(ledger)
    rest = max(last - BATCH_SIZE, 0)
    keys = [key for key, waiting in ledger.unindexed.items() if waiting > rest]
    return _Batch(rest, last, keys, ledger.unique_by)


class _Reader:
    """Works out the next batch's entries in a thread, while the database inserts this one's.

    The thread holds no lock. But each change of an answer has an event, which shows if it read too early.
    """

    def __init__(self) -> None:
        # Not the exports' thread: the ledger's lock is held while waiting for this one.
        self._thread = ThreadPoolExecutor(1, "backfill")
        self._ahead: tuple[_Batch, int, Future[Callable[[], None]]] | None = None
        self._may_read_ahead = can_read_ahead()

    def read_ahead(self, locked: Ledger, batch: _Batch) -> None:
        if self._may_read_ahead:
            self._ahead = batch, locked.last_seq, self._thread.submit(_read, locked, batch)

    def insert_for(self, locked: Ledger, batch: _Batch) -> Callable[[], None]:
        if self._ahead:
            expected, seq, reading = self._ahead
            if batch == expected and not _has_changed(locked, batch, since=seq):
                return reading.result()
        return _read(locked, batch)

    def close(self) -> None:
        if self._ahead:
            self._thread.submit(connections.close_all)
        self._thread.shutdown()


def _read(ledger: Ledger, batch: _Batch) -> Callable[[], None]:
    """Gives the call that inserts its entries."""
    answers = _indexable(ledger).filter(position__gt=batch.rest, position__lte=batch.last)
    entries = list(entries_for(ledger, answers, batch.keys))
    # An edit may already have written an answer's entries.
    return insert_later(IndexEntry, EntryRow._fields, entries, ignore_conflicts=True)


def _has_changed(ledger: Ledger, batch: _Batch, since: int) -> bool:
    if ledger.last_seq == since:
        return False
    events = AnswerEvent.objects.filter(ledger=ledger, seq__gt=since)
    return any(batch.rest < each <= batch.last for each in events.values_list("answer__position", flat=True))


def advance_tallies() -> None:
    for ledger in all_ledgers().filter(counts.is_behind()):
        reached = 0
        while reached < ledger.last_position and not stopping.is_set():
            with locked_ledger(ledger.form, ledger.school_id) as locked:
                reached = counts.advance(locked.row)


def verify_tallies(ledger: Ledger, repair: bool) -> int:
    """Returns how many were wrong. Counting is slow, so the lock is taken for one suspect part at a time."""
    wrong = set()
    for key, number in counts.parts_to_check(ledger):
        if counts.is_wrong(ledger, key, number):
            with locked_ledger(ledger.form, ledger.school_id) as locked:
                if counts.is_wrong(locked.row, key, number, repair):
                    wrong.add(key)
    return len(wrong)


def verify_index(ledger: Ledger, repair: bool) -> Iterator[tuple[int, int]]:
    """Compares the index with the values. Yields each batch's size and how many of its entries were wrong."""
    for first in range(1, ledger.last_position + 1, BATCH_SIZE):
        with locked_ledger(ledger.form, ledger.school_id) as locked:
            answers = list(_indexable(locked.row).filter(position__range=(first, first + BATCH_SIZE - 1)))
            wanted = set(entries_for(locked.row, answers, locked.row.unindexed))
            stored = IndexEntry.objects.filter(answer__in=[answer.id for answer in answers])
            wrong = len(wanted ^ set(stored.values_list(*EntryRow._fields)))
            if wrong and repair:
                stored.delete()
                add_entries(wanted)
        yield len(answers), wrong


def _indexable(ledger: Ledger) -> QuerySet[Answer, Any]:
    return Answer.objects.filter(ledger=ledger).values_list(*INDEXABLE, named=True)
