"""Trying every connection at once, within one deadline. Each app's `probes` module lists its own."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread

from django.db import connections

from formcenter.monitoring.diagnosis import diagnosis_of


@dataclass(frozen=True)
class Probe:
    name: str
    setting: str
    """What to look at when it fails. Never its value, which may hold a password."""
    run: Callable[[], str | None]
    """Raises on failure, and may return a remark."""


@dataclass(frozen=True)
class Finding:
    works: bool
    remark: str


def findings_of(probes: list[Probe], seconds: float) -> Iterator[tuple[Probe, Finding]]:
    deadline = time.monotonic() + seconds
    for probe, found in [(probe, _start(probe)) for probe in probes]:
        try:
            yield probe, found.get(timeout=max(deadline - time.monotonic(), 0))
        except Empty:
            yield probe, Finding(works=False, remark=f"No reply within {seconds:g} s.")


def _start(probe: Probe) -> SimpleQueue[Finding]:
    found: SimpleQueue[Finding] = SimpleQueue()

    def run() -> None:
        try:
            found.put(Finding(works=True, remark=probe.run() or ""))
        except Exception as error:
            found.put(Finding(works=False, remark=diagnosis_of(error)))
        finally:
            connections.close_all()

    # A daemon thread, not a pool: a probe that hangs must not stop the command from ending.
    Thread(target=run, daemon=True).start()
    return found
