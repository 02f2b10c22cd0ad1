"""From a submit to its webhook, and how fast a backlog drains."""

import random
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from typing import Any

from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.figures import Figure, Timings, seconds, together
from benchmarks.receiver import Receiver, subscribe

SIZES = {"webhooks": 100, "backlog": 3000}
CONNECTIONS = 16
IDLE_SECONDS = (0.2, 0.5)


def run(bench: Bench, webhooks: int, backlog: int) -> Iterator[Figure]:
    with Receiver() as receiver:
        yield from _measure(bench, receiver, webhooks, backlog)


def _measure(bench: Bench, receiver: Receiver, webhooks: int, backlog: int) -> Iterator[Figure]:
    form, students = bench.publish(survey.FIELDS), cycle(bench.students(CONNECTIONS))
    point_at = subscribe(bench, form)

    def submit(number: int) -> Any:
        return next(students).post("answer/submit", formUuid=form, values=survey.values(number))

    def round_trip() -> float:
        time.sleep(random.uniform(*IDLE_SECONDS))  # out of step with the worker's polling
        return seconds(lambda: (submit(0), receiver.take(1)))

    point_at(f"{receiver.url}/up")
    round_trip()  # the worker may still be starting
    each = [round_trip() for _ in range(webhooks)]
    yield Figure("submit to webhook, idle: p95", Timings(each, sum(each)).ms(95), "ms", at_most=1000)

    point_at(f"{receiver.url}/down")
    made = together((partial(submit, number) for number in range(backlog)), CONNECTIONS).per_second
    start = time.perf_counter()
    point_at(f"{receiver.url}/up")
    arrived = receiver.take(backlog)
    drained = backlog / (time.perf_counter() - start)
    if arrived != list(range(webhooks + 2, webhooks + 2 + backlog)):
        raise RuntimeError("The backlog did not arrive whole and in order.")
    yield Figure(f"submits that make a backlog, {CONNECTIONS} connections", made, "/s")
    yield Figure("webhooks that drain it, one stream", drained, "/s")
    yield Figure("draining against making", drained / made, "×", at_least=1)
