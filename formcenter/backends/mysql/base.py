import select
from time import monotonic
from typing import Any

from django.db import OperationalError
from django.db.backends.mysql import base

from formcenter.backends.circuit_breaker import CircuitBreaker
from formcenter.errors import ProbeFailed

PING_MILLISECONDS = 1000
PING_HOLDS_SECONDS = 0.25
"""For so long after a ping, it is enough to see that the server has not hung up."""
OLDEST_VERSION = (8, 0, 31)
"""The first with INTERSECT. MariaDB has no collation that compares text exactly as SQLite does."""


class UnsupportedServer(OperationalError, ProbeFailed): ...


class DatabaseWrapper(base.DatabaseWrapper):
    breaker = CircuitBreaker()
    _ping_holds_until = 0.0

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        try:
            with self.breaker.guard():
                return super().get_new_connection(conn_params)
        except TimeoutError as error:
            raise OperationalError(f"MySQL is left alone: {error}") from None

    def check_database_version_supported(self) -> None:
        if self.mysql_is_mariadb or self.mysql_version < OLDEST_VERSION:
            self.close()  # or the next query would use it
            oldest = ".".join(map(str, OLDEST_VERSION))
            raise UnsupportedServer(
                f"MySQL {oldest} or later is needed, and this is {self.mysql_server_info}."
            )

    def close_if_health_check_failed(self) -> None:
        """Runs before each query, and checks before a request's first."""
        if self.health_check_done or self.connection is None:
            return
        if monotonic() < self._ping_holds_until and not self._has_spoken(milliseconds=0):
            self.health_check_done = True
        super().close_if_health_check_failed()

    def is_usable(self) -> bool:
        """The driver's own ping would wait for the full timeout."""
        try:
            self.connection.send_query(b"DO 0")
            if not self._has_spoken(PING_MILLISECONDS):
                return False
            self.connection.read_query_result()
        except self.Database.Error:
            return False
        self._ping_holds_until = monotonic() + PING_HOLDS_SECONDS
        return True

    def _has_spoken(self, milliseconds: int) -> bool:
        """Or has hung up."""
        reply = select.poll()
        reply.register(self.connection.fileno(), select.POLLIN)
        return bool(reply.poll(milliseconds))
