import threading

import pytest

from formcenter.backends import queue as queues
from formcenter.backends.outages import OptionalService
from tests.servers import eventually


@pytest.fixture
def lost_queue(tmp_path, monkeypatch):
    """A worker's queue whose table is gone."""
    monkeypatch.setattr(queues, "_store", OptionalService("store"))
    queue = queues.FailSafeSqliteHuey(filename=str(tmp_path / "queue.sqlite3"), results=False)
    queue.create_consumer()
    queue.storage.sql("drop table task", commit=True)
    return queue


def test_a_task_that_hangs_takes_one_thread_and_holds_up_no_other(lost_queue):
    let_go, swept, before = threading.Event(), threading.Event(), set(threading.enumerate())
    hang = lost_queue.task(name="hang")(lambda: let_go.wait(60))

    for _ in range(50):
        hang()
    started = set(threading.enumerate()) - before
    lost_queue.task(name="sweep")(lambda: swept.set())()

    assert (len(started), swept.wait(30)) == (1, True)
    let_go.set()


def test_a_task_that_failed_runs_again(lost_queue):
    runs = []

    @lost_queue.task()
    def fail():
        runs.append("failed")
        raise ValueError

    def ran_twice():
        fail()
        return len(runs) >= 2

    assert eventually(ran_twice)
