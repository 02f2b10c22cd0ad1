"""What is in the database and what the receiver heard, against what the pupils were told."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Any

from django.core.files.storage import default_storage

from answers.models import Answer, AnswerEvent, AnswerFile, EventType, Ledger
from answers.storage import backfill
from benchmarks.figures import Figure


@dataclass(frozen=True)
class Receipt:
    answer_id: str
    number: str
    values: dict[str, Any]
    file: bytes | None
    sent_at: datetime
    """Of the try that was acknowledged."""


def verdict(ledger: Ledger, receipts: Sequence[Receipt], heard: Sequence[int]) -> Iterator[Figure]:
    """`heard` is the `seq` of each webhook, as they arrived."""
    answers = {answer.uuid.hex: answer for answer in Answer.objects.filter(ledger=ledger)}
    kept = [(receipt, answers[receipt.answer_id]) for receipt in receipts if receipt.answer_id in answers]
    events = list(AnswerEvent.objects.filter(ledger=ledger))
    histories = Counter(event.answer_id for event in events if event.type == EventType.SUBMITTED)
    files = dict(AnswerFile.objects.filter(answer__ledger=ledger).values_list("answer_id", "upload__key"))
    every = set(range(1, len(receipts) + 1))

    yield Figure("answers acknowledged", len(receipts), at_least=1)
    yield Figure(
        "of them, stored by a try whose reply was lost",
        sum(answer.submitted_at < receipt.sent_at for receipt, answer in kept),
    )
    yield Figure("webhooks that came again", len(heard) - len(set(heard)))
    faults = {
        "answers lost": len(receipts) - len({answer.id for _, answer in kept}),
        "answers stored twice, or never acknowledged": len(answers.keys() - {r.answer_id for r in receipts}),
        "answers with other values or another number": sum(
            (answer.number, _comparable(answer.values)) != (receipt.number, _comparable(receipt.values))
            for receipt, answer in kept
        ),
        "files lost or changed": sum(_read(files.get(answer.id)) != receipt.file for receipt, answer in kept),
        "index rows or counts wrong": sum(wrong for _, wrong in backfill.verify_index(ledger, repair=False))
        + backfill.verify_tallies(ledger, repair=False)
        + abs(ledger.active - len(answers)),
        "answers without exactly one event in their history": sum(
            histories[answer.id] != 1 for answer in answers.values()
        ),
        "gaps in answer numbers": len(every ^ {answer.position for answer in answers.values()}),
        "gaps in event numbers": len(every ^ {event.seq for event in events}),
        "webhooks missing": len(every ^ set(heard)),
        "webhooks out of order": sum(later < earlier for earlier, later in pairwise(heard)),
    }
    yield from (Figure(what, wrong, at_most=0) for what, wrong in faults.items())


def _comparable(values: dict[str, Any]) -> dict[str, Any]:
    """Without what storing may change: blanks are dropped, and choices put in the form's order."""
    return {
        key: sorted(value, key=str) if isinstance(value, list) else value
        for key, value in values.items()
        if value not in ("", None)
    }


def _read(key: str | None) -> bytes | None:
    if key:
        with suppress(FileNotFoundError), default_storage.open(key) as file:
            return bytes(file.read())
    return None
