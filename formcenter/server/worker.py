"""Background work: huey's consumer, running every app's `tasks`."""

import gc
from typing import cast

from django.utils.module_loading import autodiscover_modules
from huey import Huey
from huey.contrib import djhuey

from formcenter.server.supervisor import GRACE_SECONDS

POLL_SECONDS_PER_THREAD = 0.0125

queue = cast(Huey, djhuey.HUEY)


def work(threads: int) -> None:
    autodiscover_modules("tasks")
    gc.set_threshold(50_000)  # an import holds millions of objects, which the default would scan too often
    # Each idle thread polls by itself, so more threads can each poll less often. None backs off.
    delay = min(threads * POLL_SECONDS_PER_THREAD, 0.2)
    queue.create_consumer(
        workers=threads,
        initial_delay=delay,
        max_delay=delay,
        graceful_signal="TERM",
        shutdown_timeout=GRACE_SECONDS,
    ).run()
