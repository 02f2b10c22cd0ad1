"""Runs the jobs of threads that would queue for the same lock as one batch."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from threading import Condition
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


class Batcher(Generic[Key, Job, Outcome]):
    """Jobs that arrive while a batch with their key runs form the next batch. One of their threads runs it.

    No job waits for others to arrive, so a single one starts at once. `work` is set in advance and gets only
    the key and the jobs, so it cannot carry anything from the caller whose thread happens to run it.
    """

    def __init__(self, work: Callable[[Key, Sequence[Job]], Sequence[Outcome]]) -> None:
        """`work` returns an outcome for each job. If it raises, every waiting thread raises too."""
        self._work = work
        self._changed = Condition()
        self._waiting: dict[Key, list[tuple[Job, Future[Outcome]]]] = {}
        self._busy: set[Key] = set()

    def run(self, key: Key, job: Job) -> Outcome:
        mine = Future[Outcome]()
        with self._changed:
            self._waiting.setdefault(key, []).append((job, mine))
            self._changed.wait_for(lambda: mine.done() or key not in self._busy)
            if mine.done():
                return mine.result()
            self._busy.add(key)
            batch = self._waiting.pop(key)
        try:
            outcomes = self._work(key, [each for each, _ in batch])
            for (_, future), outcome in zip(batch, outcomes, strict=True):
                future.set_result(outcome)
        except BaseException as error:
            with self._changed:
                # The waiting jobs fail too, or in an outage each batch would wait for its own timeout.
                for _, future in batch + self._waiting.pop(key, []):
                    future.set_exception(error)
        finally:
            with self._changed:
                self._busy.remove(key)
                self._changed.notify_all()
        return mine.result()
