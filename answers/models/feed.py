"""A ledger's events, as other apps get them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from uuid import UUID

from answers.models import AnswerEvent, EventType, Ledger
from answers.models.items import Item, items_of


@dataclass(frozen=True)
class Event:
    event_id: UUID
    seq: int
    type: EventType
    time: datetime
    school_id: int
    form_uuid: UUID
    version: int
    answer_id: UUID
    answer: Item | None
    """None for a deleted answer."""
    erased: bool
    """The answer is permanently erased, and whoever has a copy should erase it too."""


def events_of(rows: Sequence[AnswerEvent], ledger: Ledger) -> list[Event]:
    live = [row.answer for row in rows if row.answer.deleted is False]
    items = {item.answer_id: item for item in items_of(live, [ledger])}
    return [
        Event(
            event_id=row.uuid,
            seq=row.seq,
            type=EventType(row.type),
            time=row.time,
            school_id=ledger.school_id,
            form_uuid=ledger.form.uuid,
            version=row.answer.version,
            answer_id=row.answer.uuid,
            answer=items.get(row.answer.uuid),
            erased=row.answer.erased,
        )
        for row in rows
    ]


@dataclass(frozen=True)
class Feed:
    items: Sequence[Event]
    next: int
    more: bool


class Changes:
    """What one transaction did to a ledger. `events` costs a query, so it is loaded only on demand."""

    def __init__(self, ledger: Ledger, rows: Sequence[AnswerEvent]) -> None:
        self.form, self.school_id = ledger.form, ledger.school_id
        self._ledger, self._rows = ledger, rows

    @cached_property
    def events(self) -> list[Event]:
        return events_of(self._rows, self._ledger)
