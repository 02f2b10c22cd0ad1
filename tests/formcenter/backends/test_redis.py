import pytest
import redis as redis_library
from huey import crontab

from formcenter.backends import cache
from formcenter.backends import queue as queues
from formcenter.backends.outages import OptionalService
from identity.models.roles import Module, Role
from tests.callers import ok
from tests.platform import Platform
from tests.servers import Server, eventually

pytestmark = pytest.mark.django_db(transaction=True)


def test_redis_holds_the_cache_and_the_queue(admin, redis):
    form, store = admin.publish(), redis_library.from_url(redis.url)
    with Server(REDIS_URL=redis.url) as server:

        def is_cached():
            reply = server.session(admin).post(
                f"{server.url}/api/form/admin/data/stats", json={"formUuid": form}
            )
            return ok(reply)["cached"]

        assert [is_cached(), is_cached()] == [False, True]
        store.flushall()
        assert not is_cached()
        eventually(lambda: "brpop" in [client["cmd"] for client in store.client_list()])
        assert server.stop() == 0


@pytest.mark.parametrize("fault", ["kill", "freeze"])
def test_people_of_userbase_go_on_answering_without_redis(admin, redis, fault):
    form = admin.publish()
    with Platform() as platform, Server(REDIS_URL=redis.url, **platform.environment) as server:
        user = platform.enrol(admin.school_id, [Role.TEACHER], modules=[Module.DATA])
        session = platform.log_in(server.url, user)

        def post(path, **body):
            return ok(
                session.post(f"{server.url}/api/form/{path}", json={"formUuid": form} | body, timeout=60)
            )

        post("answer/submit", values={"note": "before"})
        getattr(redis, fault)()
        post("answer/submit", values={"note": "meanwhile"})

        assert post("admin/data/stats")["total"] == 2
        assert server.stop() == 0
    assert server.log.read_text().count("The cache failed") in (1, 2)  # once in each process at most


@pytest.fixture
def workers(redis, monkeypatch):
    """The queues of two workers, with a sweep that starts a job every minute, and the runs of that job."""
    for module in (cache, queues):
        monkeypatch.setattr(module, "_store", OptionalService("store"))
    monkeypatch.setattr(queues.time, "time", lambda: 1_800_000_000)
    runs, both = [], [queues.FailSafeRedisHuey(url=redis.url, results=False) for _ in range(2)]
    for queue in both:
        job = queue.task(name="job")(lambda: runs.append("swept"))
        queue.periodic_task(crontab(), name="sweep")(lambda job=job: job())
    return both, runs


def tick(queue):
    queue.create_consumer()._create_scheduler().enqueue_periodic_tasks(None)


def test_a_sweep_is_queued_once_for_all_workers(workers):
    both, runs = workers

    for queue in both:
        tick(queue)

    assert (both[0].pending_count(), runs) == (1, [])


def test_without_the_queue_a_worker_sweeps_by_itself(workers, redis):
    (queue, _), runs = workers
    redis.kill()

    tick(queue)

    assert eventually(lambda: runs) == ["swept"]
