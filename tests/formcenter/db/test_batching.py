import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from formcenter.db.batching import Batcher
from tests.servers import eventually


@pytest.fixture
def held():
    """A batcher whose first job, under the key "a", works until it is told how to end."""
    started, ended, batches, failures = Event(), Event(), [], []

    def work(key, batch):
        batches.append(sorted(jobs := batch()))
        if jobs == [1]:
            started.set()
            ended.wait(30)
        if failures:
            raise failures.pop()
        return [job * 10 for job in jobs]

    batcher = Batcher(work)

    def end(*failure):
        eventually(lambda: len(batcher._waiting.get("a", ())) == 3)
        failures.extend(failure)
        ended.set()

    with ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(batcher.run, "a", 1)]
        started.wait(30)
        runs += [pool.submit(batcher.run, "a", job) for job in (2, 3, 4)]
        yield batcher.run, runs, end, batches


def test_those_who_wait_share_the_next_batch_and_another_key_waits_for_nobody(held):
    run, runs, end, batches = held

    assert run("b", 9) == 90
    end()

    assert [each.result() for each in runs] == [10, 20, 30, 40]
    assert batches == [[1], [9], [2, 3, 4]]


def test_a_failure_ends_the_wait_of_all_and_the_next_starts_afresh(held):
    run, runs, end, batches = held

    end(failure := TimeoutError())

    assert [each.exception() for each in runs] == [failure] * 4
    assert run("a", 5) == 50
    assert batches == [[1], [5]]


def test_jobs_join_a_batch_until_it_asks_for_them():
    def work(key, batch):
        eventually(lambda: len(batcher._waiting[key]) == 3)
        return [(job, len(batch())) for job in batch()]

    batcher = Batcher(work)

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(batcher.run, "aaa", (1, 2, 3))) == [(1, 3), (2, 3), (3, 3)]
    assert not batcher._waiting


def test_every_job_of_a_crowd_is_done_once_and_gets_its_own_outcome():
    done = []

    def work(key, batch):
        done.extend(batch())
        time.sleep(0)
        return [(key, job) for job in batch()]

    keys = [job % 3 for job in range(3000)]

    with ThreadPoolExecutor(16) as pool:
        outcomes = list(pool.map(Batcher(work).run, keys, range(3000)))

    assert outcomes == list(zip(keys, range(3000), strict=True))
    assert sorted(done) == list(range(3000))
