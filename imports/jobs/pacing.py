"""Pauses between an import's transactions, so that live submits get the lock."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Chunk = TypeVar("Chunk")

PAUSE_SHARE = 0.05


def paced(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """Pauses after each chunk for a share of the time that it took.

    Releasing a lock only wakes its waiters. Without a pause, the import would retake it before they ran.
    """
    pause = 0.0
    for chunk in chunks:
        time.sleep(pause)
        start = time.monotonic()
        yield chunk
        pause = (time.monotonic() - start) * PAUSE_SHARE
