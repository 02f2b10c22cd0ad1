"""Task queues that never fail their caller. If a task is lost, a periodic sweep does its work."""

import logging
import time
from collections import defaultdict
from datetime import datetime
from functools import partial
from threading import Lock, Thread
from typing import Any, cast

from django.core.cache import cache
from django.db import connection
from huey import Huey, RedisHuey, SqliteHuey
from huey.api import Task
from huey.consumer import Consumer
from huey.registry import Registry

from formcenter.backends.outages import OptionalService

logger = logging.getLogger(__name__)

_store = OptionalService("task queue")
_running: defaultdict[type[Task], Lock] = defaultdict(Lock)


class TasksByName(Registry):
    """Finds a task by its function's name alone, so one that is queued survives the move of its module."""

    def task_to_string(self, task_class: type[Task]) -> str:
        return task_class.__name__

    def string_to_task(self, task_str: str) -> Any:
        return super().string_to_task(task_str.rpartition(".")[2])


class FailSafeHuey(Huey):
    in_worker = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._registry = TasksByName()

    def create_consumer(self, **options: Any) -> Consumer:
        self.in_worker = True
        return cast(Consumer, super().create_consumer(**options))

    def enqueue(self, task: Task) -> Any:
        return _store.call(partial(super().enqueue, task), partial(self._without_queue, task))

    def _without_queue(self, task: Task) -> None:
        """While the queue is down, a worker runs the sweeps, and the tasks that they start, in threads.

        Each task gets one thread at most, so one that hangs neither piles up nor keeps the others waiting.
        """
        if self.in_worker and _running[type(task)].acquire(blocking=False):
            Thread(target=_run, args=[task], daemon=True).start()

    def dequeue(self) -> Task | None:
        return _store.call(super().dequeue, lambda: time.sleep(1))

    def read_schedule(self, timestamp: datetime | None = None) -> list[Task]:
        return _store.call(partial(super().read_schedule, timestamp), list)

    def read_periodic(self, timestamp: datetime | None) -> list[Task]:
        """Every worker has a scheduler, and the first to ask in a minute gets the task."""
        minute = int(time.time() // 60)
        due = super().read_periodic(timestamp)
        return [task for task in due if cache.add(f"periodic:{task.name}:{minute}", 1, 120)]


def _run(task: Task) -> None:
    try:
        task.execute()
    except Exception:
        logger.exception("Task %s failed", task.name)
    finally:
        _running[type(task)].release()
        connection.close()


class FailSafeRedisHuey(FailSafeHuey, RedisHuey): ...


class FailSafeSqliteHuey(FailSafeHuey, SqliteHuey): ...
