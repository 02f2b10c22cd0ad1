"""Submits to one form, beside a bare insert, with formulas, by visitors, and in a crowd."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle
from statistics import median
from threading import Event
from uuid import UUID, uuid4

from django.db import connection

from answers.actions.bulk import store_answers
from answers.actions.submit import checked_answer
from answers.signals import answers_changed
from answers.storage.shared_commit import LedgerKey, PendingSubmit, admit_and_store
from benchmarks import survey
from benchmarks.bare import BareRow
from benchmarks.bench import Bench
from benchmarks.callers import Browser, Stranger
from benchmarks.figures import ROUNDS, Figure, in_turns, together
from forms_app.selectors.forms import form_by_uuid
from identity.models.roles import Role
from identity.permissions import viewer_for

SIZES = {"submits": 1500, "crowd": 500}
CONNECTIONS = 16
SHORT_ROUNDS = 7
SLOW_COMMIT_MS = 10


def run(bench: Bench, submits: int, crowd: int) -> Iterator[Figure]:
    with connection.schema_editor() as editor:
        editor.create_model(BareRow)
    students, form = cycle(bench.students(crowd)), bench.publish(survey.FIELDS)

    together(submit_calls(students, "bare", form, crowd), CONNECTIONS)
    # In turns, so that whatever else the machine does weighs on both.
    rounds = [
        [
            together(submit_calls(students, path, form, submits), CONNECTIONS)
            for path in ("bare", "answer/submit")
        ]
        for _ in range(ROUNDS)
    ]
    yield Figure("bare insert, 16 connections", median(bare.per_second for bare, _ in rounds), "a second")
    yield Figure("submits, 16 connections", median(ours.per_second for _, ours in rounds), "a second")
    shares = (100 * ours.per_second / bare.per_second for bare, ours in rounds)
    yield Figure.of_rounds("submits ÷ bare insert", shares, "%", at_least=40)
    tails = (ours.ms(99) / ours.ms(50) for _, ours in rounds)
    yield Figure.of_rounds("submits, p99 ÷ median", tails, "×", at_most=5)
    yield from _formulas(bench, students, max(submits // 3, 1))
    yield from _public(bench, students, max(submits // 3, 1))
    yield from _flood(bench, students, max(submits // 10, 1), max(crowd // 4, 1))
    yield from _crowd(bench, crowd)
    yield from _shared_commit(bench, crowd)


def _rates_in_turns(*ways: Callable[[], list[partial[object]]]) -> list[list[float]]:
    """For each round after a warm-up, the rate of each way."""

    def rate(way: Callable[[], list[partial[object]]]) -> float:
        return together(way(), CONNECTIONS).per_second

    return in_turns(*(partial(rate, way) for way in ways), rounds=1 + SHORT_ROUNDS)[1:]


def _formulas(bench: Bench, students: Iterator[Browser], submits: int) -> Iterator[Figure]:
    plain, worked = bench.publish(survey.FIELDS), bench.publish(list(survey.fields_with_formulas()))
    rounds = _rates_in_turns(
        partial(submit_calls, students, "answer/submit", plain, submits),
        partial(submit_calls, students, "answer/submit", worked, submits),
    )
    [stored] = bench.admin.post("admin/data/list", formUuid=worked, size=1)["items"]
    if stored["values"].keys() != survey.values(0).keys() | survey.COMPUTED.keys():
        raise RuntimeError("A question was hidden, or a value was not worked out.")

    count = len(survey.CONDITIONS) + len(survey.CHECKS) + len(survey.COMPUTED)
    yield Figure(f"submits with {count} formulas", median(ours for _, ours in rounds), "a second")
    shares = (100 * ours / without for without, ours in rounds)
    yield Figure.of_rounds("with formulas ÷ without", shares, "%", at_least=85)


def _public(bench: Bench, students: Iterator[Browser], submits: int) -> Iterator[Figure]:
    visitors = cycle([Stranger(bench.admin.pool)])
    rounds = _rates_in_turns(
        partial(submit_calls, students, "answer/submit", bench.publish(survey.FIELDS), submits),
        partial(
            submit_calls,
            visitors,
            "public/submit",
            bench.publish(survey.FIELDS, audience=["PUBLIC"]),
            submits,
        ),
    )
    yield Figure("public submits", median(public for _, public in rounds), "a second")
    shares = (100 * public / logged_in for logged_in, public in rounds)
    yield Figure.of_rounds("public submits ÷ logged-in ones", shares, "%", at_least=70)


def _flood(bench: Bench, students: Iterator[Browser], submits: int, connections: int) -> Iterator[Figure]:
    """As from many addresses, so that no limit by address holds it."""
    own, public = bench.publish(survey.FIELDS), bench.publish(survey.FIELDS, audience=["PUBLIC"])
    visitor, ended = Stranger(bench.admin.pool), Event()

    def keep_sending() -> None:
        while not ended.is_set():
            body = {"formUuid": public, "values": survey.values(0), "requestId": uuid4().hex}
            visitor.send("public/submit", body)

    quiet = together(submit_calls(students, "answer/submit", own, submits), 1)
    with ThreadPoolExecutor(connections) as threads:
        flood = [threads.submit(keep_sending) for _ in range(connections)]
        try:
            beside = together(submit_calls(students, "answer/submit", own, submits), 1)
        finally:
            ended.set()
    for each in flood:
        each.result()
    yield Figure(f"a pupil's submit beside {connections} flooding visitors, p95", beside.ms(95), "ms")
    yield Figure("that ÷ the same without them", beside.ms(95) / quiet.ms(95), "×")


def submit_calls(
    students: Iterator[Browser | Stranger], path: str, form: str, count: int
) -> list[partial[object]]:
    return [
        partial(next(students).post, path, formUuid=form, values=survey.values(number), requestId=uuid4().hex)
        for number in range(count)
    ]


def _shared_commit(bench: Bench, answers: int) -> Iterator[Figure]:
    """Only the storing, in this process: as a submit does it, and with a transaction for each answer."""
    form = form_by_uuid(bench.school_id, UUID(bench.publish(survey.FIELDS)))
    [pupil] = filter(None, [viewer_for(bench.people(1, Role.STUDENT)[0].id)])
    new = checked_answer(pupil, form, survey.values(0), pupil.user_id)
    shared = partial(admit_and_store, LedgerKey(form.id, bench.school_id), PendingSubmit(new, None))
    alone = partial(store_answers, pupil, form, [new])

    def gains() -> list[float]:
        rates = [
            [together([call] * answers, CONNECTIONS).per_second for call in (shared, alone)]
            for _ in range(ROUNDS)
        ]
        return [ours / theirs for ours, theirs in rates]

    def slow_disk(**signal: object) -> None:
        time.sleep(SLOW_COMMIT_MS / 1000)

    yield Figure.of_rounds("storing, shared commit ÷ a commit each", gains(), "×")
    answers_changed.connect(slow_disk)  # sent once in each transaction, under the lock
    try:
        yield Figure.of_rounds(f"the same, with {SLOW_COMMIT_MS} ms more for a commit", gains(), "×")
    finally:
        answers_changed.disconnect(slow_disk)


def _crowd(bench: Bench, crowd: int) -> Iterator[Figure]:
    form, receipts = bench.publish(survey.FIELDS), list[str]()

    def send(number: int) -> None:
        body = {"formUuid": form, "values": survey.values(number)}
        if (reply := students[number % crowd].send("POST", "answer/submit", body)).status == 200:
            receipts.append(reply.json()["data"]["answerNo"])

    students, sent = bench.students(crowd), crowd * 4
    timings = together((partial(send, number) for number in range(sent)), crowd)
    stored = bench.admin.post("admin/data/stats", formUuid=form, fresh=True)["total"]
    numbers = {int(receipt.rpartition("-")[2]) for receipt in receipts}
    yield Figure(f"submits, {crowd} connections", timings.per_second, "a second")
    yield Figure("in that crowd: refused or failed", sent - len(receipts), at_most=0)
    yield Figure(
        "in that crowd: acknowledged but not stored, or the reverse", abs(len(receipts) - stored), at_most=0
    )
    yield Figure("in that crowd: numbers skipped", len(set(range(1, stored + 1)) - numbers), at_most=0)
