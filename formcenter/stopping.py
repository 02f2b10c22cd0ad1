"""How long work learns that its process has been told to stop, so that it ends early."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from django.dispatch import Signal

Step = TypeVar("Step")
Holder = TypeVar("Holder")

stopping = threading.Event()

worker_ending = Signal()
"""Sent just before a worker's process ends."""


class HeldLeases(Generic[Holder]):
    """This process's leases of one kind. Those still held when the worker ends are given back."""

    def __init__(self, give_back: Callable[[Sequence[Holder]], None]) -> None:
        self._give_back = give_back
        self._holders: set[Holder] = set()
        worker_ending.connect(self._give_all_back)

    @contextmanager
    def holding(self, holder: Holder) -> Iterator[None]:
        self._holders.add(holder)
        try:
            yield
        finally:
            self._holders.discard(holder)

    def _give_all_back(self, **signal: Any) -> None:
        if holders := list(self._holders):
            self._give_back(holders)


def until_stopping(steps: Iterable[Step]) -> Iterator[Step]:
    """Starts no further step once the process is stopping. The next worker runs the whole task again."""
    if not stopping.is_set():
        for step in steps:
            yield step
            if stopping.is_set():
                return
