"""Runs the jobs of threads that would queue for the same lock as one batch."""

from collections.abc import Callable, Hashable, Sequence
from threading import Lock
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


class _Waiter(Generic[Job, Outcome]):
    """It is woken once: with its outcome, with a failure, or with neither to run the next batch."""

    outcome: Outcome
    failure: BaseException | None = None
    has_ended = False

    def __init__(self, job: Job) -> None:
        self.job, self.asleep = job, Lock()
        self.asleep.acquire()


class Batcher(Generic[Key, Job, Outcome]):
    """Jobs that arrive while a batch with their key runs form the next batch. One of their threads runs it.

    No job waits for others to arrive, so a single one starts at once. `work` is set in advance and gets only
    the key and the jobs, so it cannot carry anything from the caller whose thread happens to run it.
    """

    def __init__(self, work: Callable[[Key, Callable[[], Sequence[Job]]], Sequence[Outcome]]) -> None:
        """`work` returns an outcome for each job. If it raises, every waiting thread raises too.

        Jobs can join until it first asks for them, so it asks once it has its lock.
        """
        self._work = work
        self._lock = Lock()
        self._waiting: dict[Key, list[_Waiter[Job, Outcome]]] = {}
        """A key is here for as long as one of its batches runs."""

    def run(self, key: Key, job: Job) -> Outcome:
        mine: _Waiter[Job, Outcome] = _Waiter(job)
        with self._lock:
            is_behind = key in self._waiting
            self._waiting.setdefault(key, []).append(mine)
        if is_behind:
            mine.asleep.acquire()
        if not mine.has_ended:
            self._run_batch(key)
        if mine.failure:
            raise mine.failure
        return mine.outcome

    def _run_batch(self, key: Key) -> None:
        batch: list[_Waiter[Job, Outcome]] = []

        def take_waiting() -> None:
            with self._lock:
                batch.extend(self._waiting[key])
                self._waiting[key].clear()

        def jobs() -> list[Job]:
            if not batch:
                take_waiting()
            return [each.job for each in batch]

        try:
            outcomes = self._work(key, jobs)
            for waiter, outcome in zip(batch, outcomes, strict=True):
                waiter.outcome = outcome
        except BaseException as error:
            take_waiting()  # they fail too, or in an outage each batch would wait for its own timeout
            for waiter in batch:
                waiter.failure = error
        self._hand_over(key)
        for waiter in batch:
            waiter.has_ended = True
        for waiter in batch[1:]:  # the first is this thread's
            waiter.asleep.release()

    def _hand_over(self, key: Key) -> None:
        with self._lock:
            if self._waiting[key]:
                self._waiting[key][0].asleep.release()
            else:
                del self._waiting[key]
