"""What happens when a service that we depend on is down: we do without it, or refuse quickly."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.utils.translation import gettext as _

from formcenter.backends.circuit_breaker import CircuitBreaker
from formcenter.errors import Unavailable

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

QUIET_SECONDS = 60


class Outage(Unavailable):
    def __init__(self, reason: str) -> None:
        super().__init__(reason, _("The service is unavailable. Try again shortly."))


class OptionalService:
    """A service that we can do without, at a cost in speed. A call that fails returns the fallback."""

    def __init__(self, name: str) -> None:
        self._name, self._breaker, self._quiet_until = name, CircuitBreaker(), 0.0

    def call(self, function: Callable[[], Result], fallback: Callable[[], Result]) -> Result:
        try:
            with self._breaker.guard():
                return function()
        except Exception:
            if (now := time.monotonic()) > self._quiet_until:
                self._quiet_until = now + QUIET_SECONDS
                logger.exception("The %s failed; going on without it", self._name)
        return fallback()


@contextmanager
def storage_failing_with(*errors: type[Exception]) -> Iterator[None]:
    """Turns these errors into an `Outage`, except for a missing file. Also a decorator."""
    try:
        yield
    except FileNotFoundError:
        raise
    except errors as error:
        logger.exception("The file storage failed")
        raise Outage("storage_down") from error
