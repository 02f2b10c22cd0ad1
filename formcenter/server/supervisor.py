"""Keeps child processes running, and ends them with their parent."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from multiprocessing.process import BaseProcess

logger = logging.getLogger(__name__)

GRACE_SECONDS = 30
"""How long a child may take to finish its current work once it is told to stop."""
WATCH_SECONDS = 0.2
STOP_SIGNALS = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP}

Job = Callable[[], None]


def supervise(jobs: Mapping[str, Job], before_stop: Callable[[], None]) -> None:
    """Run each job in a forked process until a stop signal comes. A job must end on SIGTERM."""
    # Signals are blocked and polled, so that none can arrive between a fork and its bookkeeping.
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    watched = STOP_SIGNALS - {signal.SIGHUP} if under_nohup else STOP_SIGNALS
    children = {name: _start(name, job) for name, job in jobs.items()}
    try:
        while not watched & signal.sigpending():
            for name, child in children.items():
                if not child.is_alive():
                    logger.error("The %s process ended with %s; starting it again", name, child.exitcode)
                    children[name] = _start(name, jobs[name])
            time.sleep(WATCH_SECONDS)
    finally:
        before_stop()
        _stop(list(children.values()))


def _start(name: str, job: Job) -> BaseProcess:
    child = multiprocessing.get_context("fork").Process(target=_run, args=(job, os.getpid()), name=name)
    child.start()
    return child


def _run(job: Job, parent: int) -> None:
    # Started while the signals are blocked, so that they always go to the job's thread.
    threading.Thread(target=_end_when_orphaned, args=(parent,), daemon=True).start()
    # Only the parent handles SIGHUP: huey would react to it by running our command line again.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS - {signal.SIGHUP})
    job()


def _end_when_orphaned(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(WATCH_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)


def _stop(children: list[BaseProcess]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + GRACE_SECONDS + 5
    for child in children:
        child.join(max(deadline - time.monotonic(), 0))
        child.kill()
