"""Finds the rows of a sheet that are answers of the form already, as in its own export.

Only an answer's id is looked up beyond the importer's scope, because it cannot be guessed. Numbers, times and
values can, so they are compared only with answers that the importer may read.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from itertools import chain, product
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from answers.models.items import Item
from answers.selectors.answers import ScopedAnswers
from answers.selectors.bulk.compared import ComparedAnswers
from answers.selectors.headings import MetaColumn
from forms_app.fields.base import is_empty
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of
from imports.importers.answer_cells import is_masked, meaning, unmasked_keys
from imports.importers.base import Row, RowProblem
from spreadsheets.reading.cells import BadCell, as_datetime, as_number, as_text, folded

CELL_CACHE_SIZE = 4096
SUBJECT_CELLS = {
    MetaColumn.SUBJECT: "subject_name",
    MetaColumn.SUBJECT_ID: "subject_id",
    MetaColumn.TARGET: "target_name",
    MetaColumn.TARGET_ID: "target_id",
}
_answer_number = re.compile(r"(?P<code>.+)-\d{8}-(?P<position>\d{5,12})", re.ASCII).fullmatch

Found = dict[int, list[RowProblem]]
"""The rows that must not be added, by position. One without problems is simply there already."""


def answer_id(row: Row) -> UUID | None:
    with suppress(ValueError):
        return UUID(_text(row, MetaColumn.ANSWER_ID).strip("'"))
    return None


class KnownAnswers:
    def __init__(self, answers: ScopedAnswers, rows: Sequence[Row], keys: Collection[str]) -> None:
        self.form, self.rows = answers.form, rows
        self.fields = {key: field for key, field in schema_of(self.form).fields.items() if key in keys}
        self.answers = ComparedAnswers(answers, unmasked_keys(rows, self.fields, answers.masked_keys))
        self._meaning = lru_cache(CELL_CACHE_SIZE, typed=True)(self._read)

    def find(self, subjects: Mapping[int, int], since: date) -> Found:
        """`subjects` has whom each row names, by its position. `since` starts the form's period."""
        ids = {row.position: each for row in self.rows if (each := answer_id(row))}
        found = self._by_id(ids)
        numbered, other_code, timed, bare = (list[Row]() for _each in range(4))
        for row in self.rows:
            if row.position in ids:
                continue
            if number := _answer_number(_text(row, MetaColumn.ANSWER_NO)):
                (numbered if number["code"] == folded(self.form.code) else other_code).append(row)
            else:
                (timed if _time(row) else bare).append(row)
        # A form that was restored under a new code has answers with its old one.
        without_id = self._by_number(numbered + other_code) | self._by_time(timed, subjects)
        if ids:  # so a row without one is meant as new, even if it began as a copy of another
            return found | {at: [] for at, problems in without_id.items() if not problems}
        unsure = self._unsure(numbered, timed) | self._by_subject(bare, subjects, since)
        return self._by_order(bare, since) | unsure | without_id

    def _by_id(self, ids: Mapping[int, UUID]) -> Found:
        stored, rows = self.answers.positions_of(list(ids.values())), defaultdict[UUID, list[Row]](list)
        for row in self.rows:
            if ids.get(row.position) in stored:
                rows[ids[row.position]].append(row)
        found: Found = {row.position: [] for row in chain.from_iterable(rows.values())}
        for item in self.answers.at(list(stored.values())):
            found |= {row.position: self._edits(row, item) for row in rows[item.answer_id]}
        return found

    def _by_number(self, rows: Sequence[Row]) -> Found:
        """Another school's answer to a platform form may have the same number, but not the time as well."""
        by_number = defaultdict[str, list[Row]](list)
        for row in rows:
            by_number[_text(row, MetaColumn.ANSWER_NO)].append(row)
        positions = [int(number.rpartition("-")[2]) for number in by_number]
        return {
            row.position: self._edits(row, item)
            for item in self.answers.at(positions)
            for row in by_number.get(folded(item.answer_no), ())
            if (time := _time(row)) is None or _minute(time) == _minute(_submitted(item))
        }

    def _by_time(self, rows: Sequence[Row], subjects: Mapping[int, int]) -> Found:
        """Equal rows go first, since imported answers share their second. Excel saves CSV without seconds."""
        days = sorted({time.date() for row in rows if (time := _time(row))})
        named = [key for key in SUBJECT_CELLS if any(key in row.cells for row in rows)]
        compared = [*named, *self.fields]

        def queued(rows: Sequence[Row], keys: Sequence[str]) -> dict[Hashable, deque[Row]]:
            return _queues(
                rows, lambda row: (_time(row), subjects.get(row.position), *self._in_row(row, keys))
            )

        def take(item: Item, keys: Sequence[str], *times: datetime) -> Row | None:
            cells = tuple(self._in_item(item, keys))
            queues = (waiting.get((*each, *cells)) for each in product(times, [item.subject_id, None]))
            return next((queue.popleft() for queue in queues if queue), None)

        found: Found = {}
        waiting, paired = queued(rows, compared), set[UUID]()
        for item in self.answers.submitted_on(days):
            if row := take(item, compared, _submitted(item), _minute(_submitted(item))):
                found[row.position] = []
                paired.add(item.answer_id)
        waiting = queued([row for row in rows if row.position not in found], named)
        for item in self.answers.submitted_on(days if waiting else []):
            if item.answer_id not in paired and (row := take(item, named, _submitted(item))):
                found[row.position] = self._edits(row, item)
        return found

    def _unsure(self, numbered: Sequence[Row], timed: Sequence[Row]) -> Found:
        """Rows that could be answers outside the scope. They get this problem whether or not they are."""
        if self.answers.data_scope.is_whole:
            return {}
        message = _(
            "This row seems to come from an export without the column “Answer ID”, and may be an answer that "
            "you cannot see. Export again with that column. If the row is new, empty its number and time."
        )
        made = timezone.localdate(self.form.created_at)
        recent = (row for row in timed if (time := _time(row)) and time.date() >= made)
        return {row.position: [RowProblem(row.position, None, message)] for row in chain(numbered, recent)}

    def _by_subject(self, rows: Sequence[Row], subjects: Mapping[int, int], since: date) -> Found:
        named = [row for row in rows if row.position in subjects]
        # A pupil may say the same of two teachers, and a second answer about one is refused anyway.
        if not named or settings_of(self.form).per_teacher or not any(self.answers.oldest(1, since)):
            return {}
        waiting = _queues(named, lambda row: (subjects[row.position], *self._in_row(row, self.fields)))
        people = sorted({subjects[row.position] for row in named})
        return _repeats(
            (queue.popleft(), item)
            for item in self.answers.about(people, since)
            if (queue := waiting.get((item.subject_id, *self._in_item(item, self.fields))))
        )

    def _by_order(self, rows: Sequence[Row], since: date) -> Found:
        """Anyone may give the same values as another. Only several answers in their order are an export."""
        if len(rows) < 2 or rows[0].cells.keys() - {*self.fields, MetaColumn.SUBJECT_CLASS}:
            return {}
        pairs = []
        for row, item in zip(rows, self.answers.oldest(len(rows), since), strict=False):
            if self._edits(row, item):
                return {}
            pairs.append((row, item))
        return _repeats(pairs) if len(pairs) > 1 else {}

    def _edits(self, row: Row, item: Item) -> list[RowProblem]:
        keys = [key for key, field in self.fields.items() if not is_masked(field, row.cells.get(key))]
        keys += (key for key in SUBJECT_CELLS if key in row.cells)
        cells = zip(keys, self._in_row(row, keys), self._in_item(item, keys), strict=True)
        return [
            RowProblem(row.position, key, _edited(item)) for key, typed, stored in cells if typed != stored
        ]

    def _in_row(self, row: Row, keys: Iterable[str]) -> Iterator[str]:
        return (self._meaning(key, row.cells.get(key)) for key in keys)

    def _in_item(self, item: Item, keys: Iterable[str]) -> Iterator[str]:
        return (self._meaning(key, _exported(item, key)) for key in keys)

    def _read(self, key: str, cell: object) -> str:
        if key in self.fields:
            return meaning(cell, self.fields[key].parse)
        is_id = key in (MetaColumn.SUBJECT_ID, MetaColumn.TARGET_ID)
        return meaning(cell, as_number if is_id else lambda name: folded(as_text(name)))


def _exported(item: Item, key: str) -> object:
    if key in SUBJECT_CELLS:
        return getattr(item, SUBJECT_CELLS[MetaColumn(key)])
    if is_empty(value := item.values.get(key)):
        return None
    return value if key in item.masked else item.schema.fields[key].cell(value)


def _edited(item: Item) -> str:
    return _(
        "Answer %(number)s is already there, with another value here. To change it, import the sheet "
        "as corrections, with the column “Answer ID”."
    ) % {"number": item.answer_no}


def _repeats(pairs: Iterable[tuple[Row, Item]]) -> Found:
    """Equal values alone prove nothing, so the importer decides."""
    message = _(
        "Answer %(number)s already says the same. If this sheet is an export, it lacks the column "
        "“Answer ID”: export again with it. If the row is new, add a column “Submitted at” with its time."
    )
    return {
        row.position: [RowProblem(row.position, None, message % {"number": item.answer_no})]
        for row, item in pairs
    }


def _queues(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> dict[Hashable, deque[Row]]:
    """An answer stands for one row only, so each takes the first that waits for it."""
    queues = defaultdict[Hashable, deque[Row]](deque)
    for row in rows:
        queues[key(row)].append(row)
    return queues


def _text(row: Row, key: str) -> str:
    return folded(str(row.cells[key])) if key in row.cells else ""


def _time(row: Row) -> datetime | None:
    if MetaColumn.SUBMIT_TIME in row.cells:
        with suppress(BadCell):
            return as_datetime(row.cells[MetaColumn.SUBMIT_TIME])
    return None


def _submitted(item: Item) -> datetime:
    return timezone.make_naive(item.submit_time).replace(microsecond=0)


def _minute(time: datetime) -> datetime:
    return time.replace(second=0)
