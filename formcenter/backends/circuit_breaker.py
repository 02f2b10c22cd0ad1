import time
from collections.abc import Iterator
from contextlib import contextmanager

SLOW_SECONDS = 0.9
OPEN_SECONDS = 5


class CircuitBreaker:
    """Stops a service that hangs from blocking every thread.

    After a slow failure, one call in every few seconds tries it again, and the others fail at once.
    """

    def __init__(self, failure: type[Exception] = Exception) -> None:
        self._failure, self._next_try = failure, 0.0

    @contextmanager
    def guard(self) -> Iterator[None]:
        start = time.monotonic()
        if start < self._next_try:
            raise TimeoutError("it did not answer a moment ago")
        if self._next_try:
            self._next_try = start + OPEN_SECONDS
        try:
            yield
        except Exception as error:
            now = time.monotonic()
            hangs = isinstance(error, self._failure) and now - start > SLOW_SECONDS
            self._next_try = now + OPEN_SECONDS if hangs else 0
            raise
        self._next_try = 0
