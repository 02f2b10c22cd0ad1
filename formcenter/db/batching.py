"""Letting threads that would queue for one lock have their work done in one turn."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from threading import Condition
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


class Batcher(Generic[Key, Job, Outcome]):
    """While one thread works, others with the same key gather, and one of them then works for them all.

    Nobody waits for company, so a lone job starts at once. `work` is fixed beforehand and is given only
    the key and the jobs, so it cannot carry anything from the caller whose thread happens to run it.
    """

    def __init__(self, work: Callable[[Key, Sequence[Job]], Sequence[Outcome]]) -> None:
        """`work` gives an outcome for each job. If it raises, so do all who were waiting for it."""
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
                # Or in an outage each of those behind would sit out a timeout of its own, in turn.
                for _, future in batch + self._waiting.pop(key, []):
                    future.set_exception(error)
        finally:
            with self._changed:
                self._busy.remove(key)
                self._changed.notify_all()
        return mine.result()
