"""Prometheus metrics. Every label takes its values from the code, never from a request."""

import logging
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, values
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

logger = logging.getLogger(__name__)

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
SHARED_MEMORY = Path("/dev/shm")

_this_process = CollectorRegistry()
durations = Histogram(
    "formcenter_request_duration_seconds",
    "Time until a reply begins.",
    ["route", "method"],
    buckets=[0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
    registry=_this_process,
)
replies = Counter(
    "formcenter_replies", "Replies by HTTP status.", ["route", "status"], registry=_this_process
)
refusals = Counter("formcenter_refusals", "Refusals by reason.", ["reason"], registry=_this_process)
waits = Histogram(
    "formcenter_thread_wait_seconds",
    "Time that a request waits for a thread.",
    ["pool"],
    buckets=[0.005, 0.025, 0.1, 0.5, 2, 5],
    registry=_this_process,
)
dropped = Counter(
    "formcenter_dropped_connections", "Connections ended without a reply.", ["cause"], registry=_this_process
)

database_collectors: list[Callable[[], Iterable[Metric]]] = []
"""Apps add to it. They read the database at each scrape, so they cover all machines and need no worker."""


class ServiceCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        shared = FOLDER_VARIABLE in os.environ
        yield from (MultiProcessCollector(None) if shared else _this_process).collect()
        try:
            yield from [metric for read in database_collectors for metric in read()]
            is_up = True
        except DatabaseError:
            logger.exception("Could not read metrics from the database")
            is_up = False
        yield GaugeMetricFamily("formcenter_database_up", "Whether the database answers.", is_up)


def observe_wait(pool: str, seconds: float) -> None:
    if settings.METRICS_TOKEN:
        waits.labels(pool).observe(seconds)


def count_dropped(cause: str) -> None:
    if settings.METRICS_TOKEN:
        dropped.labels(cause).inc()


@contextmanager
def shared_between_processes() -> Iterator[None]:
    """Fork inside it. Each process then counts in a mapped file, and a scrape adds them up."""
    if not settings.METRICS_TOKEN:
        yield
        return
    # In shared memory if possible: on a full disk, writing to a mapped file kills the process.
    parent = SHARED_MEMORY if os.access(SHARED_MEMORY, os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="formcenter-metrics-", dir=parent) as folder:
        os.environ[FOLDER_VARIABLE] = folder
        values.ValueClass = values.get_value_class()
        yield
