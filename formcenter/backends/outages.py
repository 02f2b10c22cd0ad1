"""When a service that we depend on is lost: do without it, or refuse quickly."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.utils.translation import gettext as _

from formcenter.errors import Unavailable

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

SLOW_SECONDS = 0.9
REST_SECONDS = 5
QUIET_SECONDS = 60


class Outage(Unavailable):
    def __init__(self, reason: str) -> None:
        super().__init__(reason, _("The service is unavailable. Try again shortly."))


class Fuse:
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


class Dispensable:
    """A service whose loss costs only speed."""

    def __init__(self, name: str) -> None:
        self._name, self._fuse, self._quiet_until = name, Fuse(), 0.0

    def call(self, use: Callable[[], Result], otherwise: Callable[[], Result]) -> Result:
        try:
            with self._fuse.guard():
                return use()
        except Exception:
            if (now := time.monotonic()) > self._quiet_until:
                self._quiet_until = now + QUIET_SECONDS
                logger.exception("The %s failed; going on without it", self._name)
        return otherwise()


@contextmanager
def storage_failing_with(*errors: type[Exception]) -> Iterator[None]:
    """Also a decorator."""
    try:
        yield
    except FileNotFoundError:
        raise
    except errors as error:
        logger.exception("The file storage failed")
        raise Outage("storage_down") from error
