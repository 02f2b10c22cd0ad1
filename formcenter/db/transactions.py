import fcntl
import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import wraps
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import OperationalError, connection, transaction

logger = logging.getLogger(__name__)

Given = ParamSpec("Given")
Result = TypeVar("Result")

DEADLOCK, SAVEPOINT_GONE = 1213, 1305
"""MySQL's errors. A deadlock takes the savepoints with it, so a nested block reports the second."""
DEADLOCK_TRIES = 5


@contextmanager
def sqlite_write_lock() -> Iterator[None]:
    """SQLite's busy timeout polls, which starves some writers. A file lock queues them."""
    with (settings.DATA_DIR / "writers.lock").open("wb") as queue:
        fcntl.flock(queue, fcntl.LOCK_EX)
        yield


def autocommit_write() -> AbstractContextManager[object]:
    """For a single statement. It commits by itself, which saves MySQL three round trips."""
    return (
        sqlite_write_lock()
        if connection.vendor == "sqlite" and not connection.in_atomic_block
        else nullcontext()
    )


@contextmanager
def writing() -> Iterator[None]:
    """A write transaction; also a decorator. Keep it short, and call no other service inside it."""
    with ExitStack() as turn:
        turn.enter_context(autocommit_write())
        with transaction.atomic():
            # Registered first, so that the other on-commit callbacks run outside the lock.
            transaction.on_commit(turn.close)
            yield


def retried_on_deadlock(action: Callable[Given, Result]) -> Callable[Given, Result]:
    """MySQL ends a deadlock by undoing one transaction whole, so that one's action is done again.

    The action must have no effect but its transaction. Inside a caller's, retrying is left to that caller.
    """

    @wraps(action)
    def retried(*args: Given.args, **kwargs: Given.kwargs) -> Result:
        for _try in range(0 if connection.in_atomic_block else DEADLOCK_TRIES - 1):
            try:
                return action(*args, **kwargs)
            except OperationalError as error:
                if error.args[:1] not in ((DEADLOCK,), (SAVEPOINT_GONE,)):
                    raise
                logger.warning("%s met a deadlock and is done again", action.__qualname__)
        return action(*args, **kwargs)

    return retried
