"""Two callers meeting at each point where they can, rather than where the scheduler happens to put them."""

from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count

from django.db import connection

from formcenter.errors import Refusal

HEAD_START_SECONDS = 0.15


def outcome(call):
    try:
        call()
    except Refusal as refusal:
        return refusal.reason
    return "ok"


def meetings(prepare):
    """`prepare(step)` gives two calls. Yields their outcomes, with the second cutting in at each step.

    A step is a statement of the first call that follows another in its transaction, so may hold a lock.
    """
    with ThreadPoolExecutor(1) as other:
        try:
            for step in count():
                if not (outcomes := _meet(*prepare(step), step, other)):
                    assert step, "the first call made no transaction to cut into"
                    return
                yield outcomes
        finally:
            other.submit(lambda: connection.close())


def _meet(first, second, step, other):
    steps, started, holding = count(), [], False

    def let_the_second_in(execute, *statement):
        nonlocal holding
        if holding and connection.in_atomic_block and next(steps) == step:
            started.append(other.submit(outcome, second))
            wait(started, HEAD_START_SECONDS)  # by then it has ended, or waits for a lock
        holding = connection.in_atomic_block
        return execute(*statement)

    with connection.execute_wrapper(let_the_second_in):
        own = outcome(first)
    return [own, started[0].result()] if started else None
