"""SQLite's settings for a long run of large transactions.

Each chunk changes thousands of pages all over the indexes, and the more as they grow. By default SQLite
would write each page to a savepoint's file, to the log more than once, and then to the database.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

PRAGMAS = {"cache_size": -64_000, "temp_store": "MEMORY"}
"""About 64 MB of cache. Each commit is as durable as before."""


@contextmanager
def tuned_for_bulk() -> Iterator[None]:
    """Only this thread's connection, and only inside the block. A transaction cannot change them."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    before = {name: _pragma(name) for name in PRAGMAS}
    try:
        for name, value in PRAGMAS.items():
            _pragma(f"{name} = {value}")
        yield
    finally:
        for name, value in before.items():
            _pragma(f"{name} = {value}")


def _pragma(text: str) -> object:
    with connection.cursor() as cursor:
        row = cursor.execute(f"PRAGMA {text}").fetchone()
    return row and row[0]
