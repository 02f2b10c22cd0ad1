"""How long work learns that its process has been told to stop, so that it ends early."""

import threading
from collections.abc import Iterable, Iterator
from typing import TypeVar

from django.dispatch import Signal

Step = TypeVar("Step")

stopping = threading.Event()

worker_ending = Signal()
"""Sent just before a worker's process ends. Its receivers give back the leases that it still holds."""


def until_stopping(steps: Iterable[Step]) -> Iterator[Step]:
    """Starts no further step once the process is stopping. The next worker runs the whole task again."""
    if not stopping.is_set():
        for step in steps:
            yield step
            if stopping.is_set():
                return
