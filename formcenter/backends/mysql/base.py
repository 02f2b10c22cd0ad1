import select
from typing import Any

from django.db import OperationalError
from django.db.backends.mysql import base

from formcenter.backends.circuit_breaker import CircuitBreaker

PING_MILLISECONDS = 1000


class DatabaseWrapper(base.DatabaseWrapper):
    breaker = CircuitBreaker()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        try:
            with self.breaker.guard():
                return super().get_new_connection(conn_params)
        except TimeoutError as error:
            raise OperationalError(f"MySQL is left alone: {error}") from None

    def is_usable(self) -> bool:
        """Runs before a request's first query. The driver's own ping would wait for the full timeout."""
        try:
            self.connection.send_query(b"DO 0")
            reply = select.poll()
            reply.register(self.connection.fileno(), select.POLLIN)
            if not reply.poll(PING_MILLISECONDS):
                return False
            self.connection.read_query_result()
        except self.Database.Error:
            return False
        return True
