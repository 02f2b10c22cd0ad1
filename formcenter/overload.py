"""Tells those who are turned away when to come back, and tells the operator that it happens."""

import logging
from threading import Lock
from time import monotonic

logger = logging.getLogger(__name__)

SHORTEST_WAIT = 1.0
LOG_SECONDS = 10


class RetrySchedule:
    """Each refusal gets a later time than the last, so a crowd returns at a steady rate, however large."""

    def __init__(self, reason: str, returns_per_second: float, longest_wait: float = 30) -> None:
        self.reason, self._spacing = reason, 1 / returns_per_second
        self._longest_wait = longest_wait
        self._lock = Lock()
        self._last_return = self._quiet_until = 0.0
        self._unlogged = 0

    def next_wait(self) -> float:
        """The seconds for one more refusal's `Retry-After`."""
        with self._lock:
            now = monotonic()
            self._last_return = min(max(self._last_return, now) + self._spacing, now + self._longest_wait)
            wait = max(self._last_return - now, SHORTEST_WAIT)
            self._unlogged += 1
            # A line for each refusal would add to the load.
            if now >= self._quiet_until:
                facts = {"reason": self.reason, "refused": self._unlogged, "retry_after": round(wait)}
                logger.warning("Overloaded: requests are asked to come back", extra={"facts": facts})
                self._quiet_until, self._unlogged = now + LOG_SECONDS, 0
        return wait
