"""The stored requests and the inboxes, against what the teachers and the pupil were told."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from answers.models import Answer, AnswerEvent, EventType, Ledger
from answers.storage import backfill
from benchmarks.figures import Figure
from identity.models import ClassMember, GradeHead

# What a decision at the class teacher's step and at the grade head's leaves: state, status and the notice.
AFTER: dict[tuple[str, int | None], tuple[str, str, str]] = {
    ("approve", 0): ("waiting", "processing", "step_approved"),
    ("approve", 1): ("approved", "done", "approved"),
    **{("return", step): ("returned", "pending", "returned") for step in (0, 1)},
    **{("reject", step): ("rejected", "rejected", "rejected") for step in (0, 1)},
}


@dataclass(frozen=True)
class Move:
    """A decision or a correction that someone sent."""

    answer_id: str
    revision: int
    user_id: int
    decision: str | None
    text: str
    """The comment, or the corrected note. No two are the same."""
    acknowledged: bool
    repeated: bool
    """An earlier try may have been stored, and then this one was refused."""


def decisions_verdict(
    ledger: Ledger, moves: Sequence[Move], inboxes: Sequence[tuple[int, dict[str, Any]]]
) -> Iterator[Figure]:
    answers = list(Answer.objects.filter(ledger=ledger))
    events = list(AnswerEvent.objects.filter(ledger=ledger).select_related("answer").order_by("seq"))
    histories = defaultdict[str, list[AnswerEvent]](list)
    for event in events:
        histories[event.answer.uuid.hex].append(event)
    # Each change raises the revision by one, so an event's place in its history is the revision that it met.
    stored = Counter(
        (answer_id, revision, event.operator_id, event.decision or None, _text(event))
        for answer_id, history in histories.items()
        for revision, event in enumerate(history[1:], 1)
    )
    sent = {(each.answer_id, each.revision, each.user_id, each.decision, each.text): each for each in moves}
    possible = {key for key, move in sent.items() if move.acknowledged or move.repeated}
    items = Counter((user_id, item["answerId"], item["kind"]) for user_id, item in inboxes)
    owed = Counter(item for each in answers for item in _inbox_items(each, histories[each.uuid.hex]))
    active = Counter(each.values["trip"] for each in answers if each.status != "rejected")

    yield Figure(
        "decisions acknowledged", sum(bool(m.decision and m.acknowledged) for m in moves), at_least=1
    )
    yield Figure("corrections acknowledged", sum(m.acknowledged and not m.decision for m in moves))
    yield Figure("refused, as another was first", len(sent.keys() - stored.keys()), at_least=1)
    yield Figure(
        "stored by a try whose reply was lost",
        sum(not sent[key].acknowledged for key in possible & stored.keys()),
    )
    yield Figure("requests left waiting", sum(each.review_state == "waiting" for each in answers))
    wrong = (owed - items) + (items - owed)
    faults = {
        "decisions or corrections lost": sum(m.acknowledged and key not in stored for key, m in sent.items()),
        "stored twice, on another revision, or though refused": len(stored.keys() - possible),
        "requests that disagree with their history": sum(
            not _agrees(each, histories[each.uuid.hex]) for each in answers
        ),
        "notices missing or doubled": sum(n for (*_, kind), n in wrong.items() if kind != "decide"),
        "requests missing from an inbox, or in a wrong one": sum(
            n for (*_, kind), n in wrong.items() if kind == "decide"
        ),
        "seats, index rows or event numbers of requests wrong": (
            Counter(ledger.seats_taken["trip"]) != active
        )
        + sum(rows for _, rows in backfill.verify_index(ledger, repair=False))
        + len(set(range(1, ledger.last_seq + 1)) ^ {event.seq for event in events}),
    }
    yield from (Figure(what, count, at_most=0) for what, count in faults.items())


def _text(event: AnswerEvent) -> str:
    return str(event.after["note"] if event.type == EventType.EDITED else event.remark)


def _agrees(answer: Answer, history: Sequence[AnswerEvent]) -> bool:
    last = history[-1]
    expected = AFTER[last.decision, last.step][:2] if last.decision else ("waiting", "pending")
    edits = [event.after for event in history if event.type == EventType.EDITED]
    has_last_values = not edits or edits[-1] == answer.values
    return has_last_values and (answer.review_state, answer.status, answer.revision) == (
        *expected,
        len(history),
    )


def _inbox_items(answer: Answer, history: Sequence[AnswerEvent]) -> Iterator[tuple[int, str, str]]:
    """Whose inbox should have what about this request."""
    for event in history:
        if event.decision:
            yield answer.submitter_id or 0, answer.uuid.hex, AFTER[event.decision, event.step][2]
    if answer.review_state == "waiting":
        school_id = answer.ledger.school_id
        teachers = ClassMember.objects.filter(school_class__school=school_id, is_class_teacher=True)
        people = GradeHead.objects.filter(school=school_id) if history[-1].decision else teachers
        yield from (
            (user_id, answer.uuid.hex, "decide") for user_id in people.values_list("person", flat=True)
        )
