"""Lets MySQL find the next rows while Python works on the last ones."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from django.db import close_old_connections, connection

Wanted = TypeVar("Wanted")
Rows = TypeVar("Rows")

_reader = ThreadPoolExecutor(1, "read-ahead")
"""One for the process, so that it costs one connection however many exports are open."""


def can_read_ahead() -> bool:
    """SQLite would take the GIL back for each row. No other connection sees what a transaction wrote."""
    return connection.vendor != "sqlite" and not connection.in_atomic_block


def read_ahead(read: Callable[[Wanted], Rows], wanted: Iterable[Wanted]) -> Iterator[tuple[Wanted, Rows]]:
    """Each with its rows. `read` may run in another thread, so it should only run a query."""
    if not can_read_ahead():
        yield from ((each, read(each)) for each in wanted)
        return

    def read_in_thread(each: Wanted) -> tuple[Wanted, Rows]:
        close_old_connections()
        return each, read(each)

    begun: deque[Future[tuple[Wanted, Rows]]] = deque()
    for each in wanted:
        begun.append(_reader.submit(read_in_thread, each))
        if len(begun) > 1:
            yield begun.popleft().result()
    if begun:
        yield begun.popleft().result()
