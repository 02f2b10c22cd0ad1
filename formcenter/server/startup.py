"""Prepares what the processes that `serve` forks inherit."""

import gc

from django.core.cache import caches, close_caches
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import connection, connections, reset_queries
from django.urls import reverse

from formcenter.assets import files
from formcenter.server.worker import queue
from formcenter.server.wsgi_calls import Handler


def load_django() -> WSGIHandler:
    """Loaded before the fork, so that the web processes share its memory and answer at once."""
    django = Handler()
    request_started.disconnect(reset_queries)  # no queries are recorded
    request_finished.disconnect(close_caches)  # neither kind of cache closes anything
    files.load()
    reverse("login")  # imports every view
    gc.freeze()
    gc.set_threshold(10_000)  # so that an export's batch is freed before it is scanned
    return django


def limit_database_waits(seconds: int) -> None:
    """MySQL can stop responding during a query. Only `serve` sets a limit: a migration may take hours."""
    if connection.vendor == "mysql":
        connection.settings_dict["OPTIONS"] |= {"read_timeout": seconds, "write_timeout": seconds}


def close_connections() -> None:
    """A connection must not be shared with a forked child."""
    connections.close_all()
    caches.close_all()
    queue.storage.close()
