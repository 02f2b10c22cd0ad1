"""Threads for the event loop. A request that waits too long for one is refused before it has begun."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from threading import Lock
from time import monotonic
from typing import Any, TypeVar

from formcenter.monitoring import metrics
from formcenter.server.priorities import PRIORITIES, Priority
from formcenter.server.refusals import EarlyRefusal

Result = TypeVar("Result")

WATCH_SECONDS = 0.05
STARVED_SECONDS = 1
"""A priority that has started nothing for so long goes first once, so that no flood locks it out."""


@dataclass(frozen=True, eq=False)
class _Request:
    call: Callable[[], Any]
    result: asyncio.Future[Any]
    since: float

    def end(self, settle: Callable[[Any], None], outcome: object) -> None:
        """From any thread."""

        def unless_cancelled() -> None:
            if not self.result.done():
                settle(outcome)

        with suppress(RuntimeError):  # the server has stopped, and its loop is closed
            self.result.get_loop().call_soon_threadsafe(unless_cancelled)


class Pool:
    """A thread that ends a request starts the next itself, and does not wait for the loop's turn."""

    def __init__(self, name: str, threads: int) -> None:
        self._name, self._threads = name, threads
        self._executor = ThreadPoolExecutor(threads, name)
        self._lock, self._running = Lock(), 0
        self._waiting: dict[Priority, dict[_Request, None]] = {priority: {} for priority in PRIORITIES}
        self._wake_due, self._last_lag = inf, 0.0
        self._last_start = dict.fromkeys(PRIORITIES, 0.0)

    async def run(self, call: Callable[[], Result]) -> Result:
        """For work that has begun, and so cannot be refused."""
        return await asyncio.wrap_future(self._executor.submit(call))

    async def run_in_turn(self, priority: Priority, call: Callable[[], Result]) -> Result:
        loop = asyncio.get_running_loop()
        request = _Request(call, loop.create_future(), monotonic())
        with self._lock:
            self._waiting[priority][request] = None
            self._start_next()
            must_wait = request in self._waiting[priority]
        if must_wait:
            timer = loop.call_later(priority.patience, self._refuse, priority, request)
            request.result.add_done_callback(lambda _result: timer.cancel())
        result: Result = await request.result
        return result

    async def watch_the_loop(self) -> None:
        """Runs for as long as the server does, and measures how late the loop wakes it."""
        while True:
            self._wake_due = monotonic() + WATCH_SECONDS
            await asyncio.sleep(WATCH_SECONDS)
            self._last_lag = monotonic() - self._wake_due
            with self._lock:
                self._start_next()

    def close(self) -> None:
        with self._lock:
            for requests in self._waiting.values():
                requests.clear()
        self._executor.shutdown(cancel_futures=True)

    def _refuse(self, priority: Priority, request: _Request) -> None:
        with self._lock:
            if request in self._waiting[priority]:
                del self._waiting[priority][request]
                request.end(request.result.set_exception, EarlyRefusal(priority.busy))

    def _start_next(self) -> None:
        while self._running < self._threads and (priority := self._whose_turn()):
            request = next(iter(self._waiting[priority]))
            del self._waiting[priority][request]
            if not request.result.cancelled():
                self._running += 1
                self._last_start[priority] = monotonic()
                self._executor.submit(self._work_on, request)

    def _whose_turn(self) -> Priority | None:
        if not (asking := [each for each, requests in self._waiting.items() if requests]):
            return None
        now = monotonic()
        starved = [each for each in asking if now - self._last_start[each] > STARVED_SECONDS]
        lag = max(self._last_lag, now - self._wake_due)
        # Only the first, or those behind it would keep the threads that it waits for.
        allowed = [
            each for each in asking[:1] if self._running < each.share * self._threads and lag < each.max_lag
        ]
        return next(iter(starved or allowed), None)

    def _work_on(self, request: _Request) -> None:
        try:
            metrics.observe_wait(self._name, monotonic() - request.since)
            request.end(request.result.set_result, request.call())
        except Exception as error:
            request.end(request.result.set_exception, error)
        finally:
            with self._lock:
                self._running -= 1
                self._start_next()
