"""Background work: huey's consumer, running every app's `tasks`.

Every task may be cut off and run again. So a stop hands long ones to the next worker.
"""

import gc
import os
import signal
import time
from threading import Thread
from typing import cast

from django.utils.module_loading import autodiscover_modules
from huey import Huey, signals
from huey.api import Task
from huey.consumer import Consumer
from huey.contrib import djhuey

from formcenter.stopping import stopping, worker_ending

POLL_SECONDS_PER_THREAD = 0.0125
SIGNAL_POLL_SECONDS = 0.1
FINISH_SECONDS = 3
"""How long a stop waits for the steps that are under way."""
HAND_OVER_SECONDS = 2
STOP_SIGNALS = {signal.SIGTERM, signal.SIGINT}

queue = cast(Huey, djhuey.HUEY)


def work(threads: int) -> None:
    # Blocked and polled, because huey's handlers would end the process at once on Ctrl-C or a second SIGTERM.
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    autodiscover_modules("tasks")
    gc.set_threshold(50_000)  # an import holds millions of objects, which the default would scan too often
    # Each idle thread polls by itself, so more threads can each poll less often. None backs off.
    delay = min(threads * POLL_SECONDS_PER_THREAD, 0.2)
    consumer = queue.create_consumer(
        workers=threads, initial_delay=delay, max_delay=delay, shutdown_timeout=FINISH_SECONDS
    )
    queue.signal(signals.SIGNAL_COMPLETE, signals.SIGNAL_INTERRUPTED)(_queue_again_if_stopping)
    consumer.start()
    while not STOP_SIGNALS & signal.sigpending():
        time.sleep(SIGNAL_POLL_SECONDS)
        consumer.check_worker_health()
    _stop(consumer)
    os._exit(0)  # Python would wait for other threads, such as that of an outbound call that hangs


def _stop(consumer: Consumer) -> None:
    consumer.stop_flag.set()  # first, so that no thread of ours takes a task that is queued again
    stopping.set()
    consumer.stop(graceful=True)
    # In a thread, so that a database that hangs cannot hold up the stop. The leases then simply expire.
    handing_over = Thread(target=_hand_over, daemon=True)
    handing_over.start()
    handing_over.join(HAND_OVER_SECONDS)


def _hand_over() -> None:
    worker_ending.send_robust(None)
    queue.notify_interrupted_tasks()


def _queue_again_if_stopping(event: str, task: Task) -> None:
    """A task that returns during a stop may have left work undone."""
    if stopping.is_set():
        queue.enqueue(task)
