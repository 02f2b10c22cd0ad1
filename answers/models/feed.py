"""A ledger's events, as other apps get them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self
from uuid import UUID

from answers.models import AnswerEvent, Decision, EventType, Ledger, ReviewState, Status
from answers.models.items import Item, items_of


@dataclass(frozen=True)
class Turn:
    """A decision, and the state that it left the answer in. The answer may have moved on since."""

    decision: Decision
    step: int | None
    state: ReviewState

    @classmethod
    def of(cls, event: AnswerEvent) -> Self:
        ends = {Status.DONE: ReviewState.APPROVED, Status.REJECTED: ReviewState.REJECTED}
        goes_on = ReviewState.RETURNED if event.decision == Decision.RETURN else ReviewState.WAITING
        return cls(Decision(event.decision), event.step, ends.get(event.after, goes_on))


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
    review: Turn | None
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
            review=Turn.of(row) if row.decision and row.answer.uuid in items else None,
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
        self.decisions = [row for row in rows if row.decision]
        self.rejections = [
            row
            for row in rows
            if row.type == EventType.STATUS_CHANGED and row.after == Status.REJECTED and not row.decision
        ]

    @cached_property
    def events(self) -> list[Event]:
        return events_of(self._rows, self._ledger)
