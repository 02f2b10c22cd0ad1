"""Two callers meeting at each point where they can, rather than where the scheduler happens to put them."""

from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from threading import Event, get_ident
from unittest.mock import patch

from django.db import connection

from formcenter.db import transactions
from formcenter.errors import Refusal

HEAD_START_SECONDS = 0.15
PATIENCE_SECONDS = 30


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
    return _at_each_step(prepare, _meet)


def crossings(prepare):
    """As `meetings`, with two steps for each transaction of the first call, however long it is.

    At an even step the first call has read and checked, and the second runs whole before that transaction
    begins. At an odd step the first is about to commit, so the second reads what was there before.
    """
    return _at_each_step(prepare, _cross)


def _at_each_step(prepare, meet):
    with ThreadPoolExecutor(1) as other:
        try:
            for step in count():
                if not (outcomes := meet(*prepare(step), step, other)):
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


def _cross(first, second, step, other):
    steps, started, wants_to_write, own_thread = count(), [], Event(), get_ident()
    write_lock, commit = transactions.autocommit_write, connection.commit

    def before_beginning():
        if get_ident() != own_thread:
            wants_to_write.set()
        elif not connection.in_atomic_block and next(steps) == step:
            started.append(other.submit(outcome, second))
            started[0].result(PATIENCE_SECONDS)
        return write_lock()

    def before_committing():
        if next(steps) == step:
            started.append(other.submit(outcome, second))
            started[0].add_done_callback(lambda _: wants_to_write.set())
            assert wants_to_write.wait(PATIENCE_SECONDS)
            wait(started, 0 if connection.vendor == "sqlite" else HEAD_START_SECONDS)  # SQLite has one writer
        commit()

    with (
        patch.object(transactions, "autocommit_write", before_beginning),
        patch.object(connection, "commit", before_committing),
    ):
        own = outcome(first)
    return [own, started[0].result()] if started else None
