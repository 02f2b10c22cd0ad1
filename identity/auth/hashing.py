"""Slow password hashing, and the bound that keeps it from starving those who are logged in."""

import os
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import BoundedSemaphore
from typing import NamedTuple

from django.contrib.auth import hashers

from formcenter.errors import Busy
from formcenter.overload import RetrySchedule

PLACES = 8
"""One request hashes and the others wait for it, so half of a process's threads stay free."""
NICENESS = 10
"""Leaves a hash about a tenth of a busy core."""
PBKDF2_SAMPLE = 200
MAX_SLOWDOWN = 10


def _give_way_to_other_threads() -> None:
    """A hash would keep the thread with the database's write lock off its core, and all writers wait."""
    if sys.platform == "linux":  # elsewhere it would apply to the whole process
        os.nice(NICENESS)


_places = BoundedSemaphore(PLACES)
_schedule = RetrySchedule("logins_busy", returns_per_second=10)
# A thread rather than a lock: malloc would keep Argon2's 19 MiB for every thread that had ever hashed.
_hasher_thread = ThreadPoolExecutor(1, "hashing", initializer=_give_way_to_other_threads)


class Argon2Hasher(hashers.Argon2PasswordHasher):
    """Argon2id at OWASP's minimum. Django's own costs take 100 MiB and eight threads."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1


class Cost(NamedTuple):
    cpu_seconds: float
    seconds: float

    def short_of_pbkdf2(self) -> float:
        """The seconds that a PBKDF2 hash would have taken longer, on a machine as busy."""
        slowdown = min(self.seconds / self.cpu_seconds, MAX_SLOWDOWN) if self.cpu_seconds else 1
        return max(0, pbkdf2_seconds() - self.cpu_seconds) * slowdown


@contextmanager
def place_in_line() -> Iterator[None]:
    """A request takes it before it looks at a name or a password, so a refusal says nothing about either."""
    if not _places.acquire(blocking=False):
        raise Busy(_schedule.reason, _schedule.next_wait())
    try:
        yield
    finally:
        _places.release()


def encode(password: str) -> str:
    return _hasher_thread.submit(hashers.make_password, password).result()


def verify(password: str, encoded: str) -> tuple[bool, bool, Cost]:
    """Whether it is right, whether the hash is outdated, and what it cost, without the wait in line."""

    def timed() -> tuple[bool, bool, Cost]:
        cpu, started = time.thread_time(), time.monotonic()
        right, outdated = hashers.verify_password(password, encoded)
        return right, outdated, Cost(time.thread_time() - cpu, time.monotonic() - started)

    return _hasher_thread.submit(timed).result()


def pbkdf2_seconds() -> float:
    """What a full PBKDF2 hash takes on this machine, from a small part of one."""
    hasher, started = hashers.PBKDF2PasswordHasher(), time.thread_time()
    hasher.encode("sample", hasher.salt(), hasher.iterations // PBKDF2_SAMPLE)
    return (time.thread_time() - started) * PBKDF2_SAMPLE
