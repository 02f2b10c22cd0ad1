"""Indexing old answers for a field that has become searchable, beside live submits."""

import time
from collections.abc import Iterator
from uuid import UUID

from django.db import connection

from answers.models import Answer
from answers.storage.backfill import BATCH_SIZE
from answers.storage.index import INDEXABLE, add_entries, entries_for
from answers.storage.lookup import all_ledgers
from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.callers import data_of
from benchmarks.figures import ROUNDS, Figure, in_turns
from formcenter.db.transactions import writing

SIZES = {"old_answers": 200_000}

KEYS = [f"contact{number}" for number in range(ROUNDS)]
"""A field is indexed only once, so each round has a copy of the phone number."""


def run(bench: Bench, old_answers: int) -> Iterator[Figure]:
    copies = [{"key": key, "type": "computed", "label": key, "formula": "{contact}"} for key in KEYS]
    form = bench.publish([*survey.FIELDS, *copies])
    bench.fill(form, old_answers)
    to_backfill, to_insert, slowest = iter(KEYS), iter(KEYS), list[float]()

    def backfill() -> float:
        _make_searchable(bench, form, next(to_backfill))
        with bench.live_submits(form) as submits:
            took = _seconds_until_ready(bench, form)
        slowest.append(max(submits) * 1000)
        return took

    rounds = in_turns(backfill, lambda: _seconds_to_insert(form, next(to_insert), old_answers))

    rates = (old_answers / took for took, _ in rounds)
    yield Figure.of_rounds(
        "backfill of one field, from publishing to ready", rates, "answers/s", at_least=20_000
    )
    shares = (100 * alone / took for took, alone in rounds)
    target = 70 if connection.vendor == "mysql" else None
    yield Figure.of_rounds("that ÷ the rate of inserting its index rows alone", shares, "%", at_least=target)
    yield Figure.of_rounds("the slowest submit meanwhile", slowest, "ms")


def _make_searchable(bench: Bench, form: str, key: str) -> None:
    draft = bench.admin.get(f"admin/forms/{form}")
    [group] = draft["groups"]
    group["fields"] = [
        field | {"searchable": True} if field["key"] == key else field for field in group["fields"]
    ]
    data_of(
        bench.admin.send("PATCH", f"admin/forms/{form}", {"groups": [group], "revision": draft["revision"]})
    )


def _seconds_until_ready(bench: Bench, form: str) -> float:
    start = time.perf_counter()
    bench.admin.post(f"admin/forms/{form}/publish")
    while not all(each["ready"] for each in bench.admin.get("admin/data/filterFields", formUuid=form)):
        time.sleep(0.1)
    return time.perf_counter() - start


def _seconds_to_insert(form: str, key: str, answers: int) -> float:
    """The backfill's rows in its batches and order, but ready in memory, with no lock and no submits.

    They go under a key of the same length that no field has.
    """
    ledger, batches = all_ledgers().get(form__uuid=UUID(form)), []
    rows = Answer.objects.filter(ledger=ledger).values_list(*INDEXABLE, named=True)
    for last in range(answers, 0, -BATCH_SIZE):
        batch = rows.filter(position__gt=last - BATCH_SIZE, position__lte=last)
        batches.append([entry._replace(field=key.upper()) for entry in entries_for(ledger, batch, [key])])
    start = time.perf_counter()
    for entries in batches:
        with writing():
            add_entries(entries)
    return time.perf_counter() - start
