import time
from collections.abc import Iterator
from contextlib import contextmanager

SLOW_SECONDS = 0.9
REST_SECONDS = 5


class CircuitBreaker:
    """Keeps a service that hangs from taking every thread with it.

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
            self._next_try = start + REST_SECONDS
        try:
            yield
        except Exception as error:
            now = time.monotonic()
            hangs = isinstance(error, self._failure) and now - start > SLOW_SECONDS
            self._next_try = now + REST_SECONDS if hangs else 0
            raise
        self._next_try = 0
