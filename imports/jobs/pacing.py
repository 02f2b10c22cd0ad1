"""Leaving room for live submits."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Piece = TypeVar("Piece")

REST_SHARE = 0.05


def paced(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Rests after each for a share of the time that it took.

    Giving a lock up only wakes those who wait for it. Taken again at once, it would be gone before they ran.
    """
    rest = 0.0
    for piece in pieces:
        time.sleep(rest)
        start = time.monotonic()
        yield piece
        rest = (time.monotonic() - start) * REST_SHARE
