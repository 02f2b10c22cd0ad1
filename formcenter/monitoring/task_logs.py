"""A task logs under the id of the request that started it; a periodic one, under its own."""

import logging
from time import perf_counter

from huey import Huey, signals
from huey.api import Task

from formcenter.monitoring.request_ids import request_id

logger = logging.getLogger("formcenter.tasks")


def log_tasks(queue: Huey) -> None:
    queue.signal(signals.SIGNAL_ENQUEUED)(_attach_request_id)
    queue.pre_execute("enter_request")(_enter)
    queue.post_execute("leave_request")(_leave)


def _attach_request_id(signal: str, task: Task) -> None:
    """Puts it in the task's id, the only part that is queued but not passed to the task's function."""
    if (origin := request_id.get()) and ":" not in task.id:
        task.id = f"{origin}:{task.id}"


def _enter(task: Task) -> None:
    vars(task)["entered"] = request_id.set(task.id.partition(":")[0]), perf_counter()


def _leave(task: Task, result: object, error: Exception | None) -> None:
    token, started = vars(task).pop("entered")
    facts = {
        "task": f"{type(task).__module__}.{task.name}",
        "ms": round((perf_counter() - started) * 1000, 1),
    }
    if error:
        logger.error("Task failed", extra={"facts": facts})
    else:
        logger.info("Task", extra={"facts": facts})
    request_id.reset(token)
