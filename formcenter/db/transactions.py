"""Write transactions, which queue for a lock on SQLite and can be retried after a deadlock on MySQL."""

import fcntl
import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import wraps
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import OperationalError, connection, transaction

logger = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

DEADLOCK, SAVEPOINT_GONE = 1213, 1305
"""MySQL's errors. A deadlock discards the savepoints, so a nested block reports the second."""
DEADLOCK_TRIES = 5


@contextmanager
def sqlite_write_lock() -> Iterator[None]:
    """SQLite's busy timeout polls, which starves some writers. A file lock queues them."""
    with (settings.DATA_DIR / "writers.lock").open("ab", buffering=0) as lock_file:
        fcntl.flock(lock_file, fcntl.LOCK_EX)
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
    with ExitStack() as lock:
        lock.enter_context(autocommit_write())
        with transaction.atomic():
            # Registered first, so that the other on-commit callbacks run outside the lock.
            transaction.on_commit(lock.close)
            yield


def retried_on_deadlock(action: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """MySQL ends a deadlock by rolling one transaction back, so this runs the action again.

    The action must have no effect outside its transaction. Inside an outer transaction, the caller retries.
    """

    @wraps(action)
    def retried(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for _try in range(0 if connection.in_atomic_block else DEADLOCK_TRIES - 1):
            try:
                return action(*args, **kwargs)
            except OperationalError as error:
                if error.args[:1] not in ((DEADLOCK,), (SAVEPOINT_GONE,)):
                    raise
                logger.warning("%s met a deadlock and is done again", action.__qualname__)
        return action(*args, **kwargs)

    return retried
