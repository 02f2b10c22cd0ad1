"""Prepares the connections for the processes that `serve` forks."""

from django.core.cache import caches
from django.db import connection, connections

from formcenter.server.worker import queue


def limit_database_waits(seconds: int) -> None:
    """MySQL can stop responding during a query. Only `serve` sets a limit: a migration may take hours."""
    if connection.vendor == "mysql":
        connection.settings_dict["OPTIONS"] |= {"read_timeout": seconds, "write_timeout": seconds}


def close_connections() -> None:
    """A connection must not be shared with a forked child."""
    connections.close_all()
    caches.close_all()
    queue.storage.close()
