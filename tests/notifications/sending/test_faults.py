"""Real worker processes, real sockets."""

import sqlite3
from contextlib import closing
from itertools import groupby

import pytest
from standardwebhooks import Webhook

from identity.models.roles import Role
from notifications.models import Stream
from notifications.sending.dispatcher import THREADS_PER_POOL
from notifications.sending.lease import due_streams
from tests.callers import at_once, ok
from tests.notifications import receiver as behaviour
from tests.notifications.dispatching import SECRET, deliveries, set_endpoint
from tests.notifications.receiver import Receiver, answers
from tests.servers import Server, eventually

pytestmark = pytest.mark.django_db(transaction=True)


def serving(only, timeout=2):
    return Server(
        "--only", only, FORMCENTER_WEBHOOK_HOSTS="127.0.0.1", FORMCENTER_DELIVERY_TIMEOUT=str(timeout)
    )


def all_delivered():
    return set(deliveries("state")) == {"delivered"}


def submit(server, person, form):
    body = {"formUuid": form, "values": {"note": "你好"}}
    ok(server.session(person).post(f"{server.url}/api/form/answer/submit", json=body))


def assert_in_order_with_the_same_bytes(posts, count):
    events = [
        Webhook(SECRET).verify(body, next(tries).headers) for body, tries in groupby(posts, lambda p: p.body)
    ]
    assert [event["seq"] for event in events] == list(range(1, count + 1))


def test_every_event_arrives_whatever_the_receiver_does(student, form, receiver, other_receiver):
    faults = [
        answers(500),
        answers(307, Location=other_receiver.url),
        behaviour.hangs,
        behaviour.trickles_headers,
        behaviour.trickles_body,
    ]
    receiver.script = [reply for fault in faults for reply in (fault, behaviour.floods)]
    for number in range(6):
        student.answer(form, note=f"第{number}份")

    with serving("worker", timeout=1):
        eventually(all_delivered, 90)

    assert_in_order_with_the_same_bytes(receiver.posts, 6)
    assert len(receiver.posts) >= 11
    assert other_receiver.posts == []


def test_a_receiver_that_was_down_gets_everything(super_admin, student, app, form):
    with Receiver() as late, serving("worker"):
        ok(set_endpoint(super_admin, app, late.url))
        for _ in range(3):
            student.answer(form, note="x")
        eventually(lambda: "unreachable" in deliveries("last_reply"), 60)
        late.start()
        eventually(all_delivered)

    assert late.seqs == [1, 2, 3]


def test_a_worker_killed_mid_send_loses_nothing(student, form, receiver):
    receiver.script = [answers(204), behaviour.hangs]
    for _ in range(3):
        student.answer(form, note="x")

    with serving("worker") as worker:
        eventually(lambda: len(receiver.posts) == 2, 60)
        worker.kill()
        assert Stream.objects.get().holder is not None
        worker.start()
        eventually(all_delivered, 60)

    assert receiver.seqs == [1, 2, 2, 3]
    assert_in_order_with_the_same_bytes(receiver.posts, 3)


def test_a_worker_that_is_asked_to_stop_frees_its_stream(student, form, receiver):
    receiver.script = [behaviour.hangs]
    student.answer(form, note="x")

    with serving("worker") as worker:
        eventually(lambda: receiver.posts, 60)
        assert worker.stop() == 0

    assert (Stream.objects.get().holder, deliveries("last_reply")) == (None, ["timeout"])


def test_a_stop_does_not_wait_out_a_receiver_that_hangs(student, form, receiver):
    receiver.script = [behaviour.hangs]
    student.answer(form, note="x")

    with serving("worker", timeout=600) as worker:
        eventually(lambda: receiver.posts, 60)
        worker.process.terminate()
        assert worker.process.wait(20) == 0

    assert (due_streams().count(), deliveries("state")) == (1, ["pending"])


def test_a_wiped_queue_loses_nothing(settings, student, form, receiver):
    with serving("web") as web:
        for _ in range(3):
            submit(web, student, form)
    with closing(sqlite3.connect(settings.DATA_DIR / "queue.sqlite3")) as queue, queue:
        assert queue.execute("DELETE FROM task").rowcount >= 3

    with serving("worker"):
        eventually(all_delivered, 60)

    assert receiver.seqs == [1, 2, 3]


def test_no_try_starts_after_a_revocation(admin, student, app, form, receiver):
    receiver.script = [behaviour.hangs]
    for _ in range(3):
        student.answer(form, note="x")

    with serving("worker", timeout=60):
        eventually(lambda: receiver.posts, 60)
        ok(admin.revoke(form, app))
        receiver.let_go.set()
        eventually(lambda: not Stream.objects.get().waiting)

    assert (receiver.seqs, deliveries("state")) == ([1], ["delivered", "withheld", "withheld"])


def test_a_hanging_app_holds_up_neither_submits_nor_other_apps(
    admin, super_admin, student, app, other_app, form, receiver, other_receiver
):
    receiver.usually = behaviour.hangs
    for _ in range(20):  # more streams than a worker has threads for jobs
        stuck = admin.publish()
        ok(admin.grant(stuck, app, subscribe=True))
        student.answer(stuck, note="x")
    ok(admin.grant(stuck, other_app, subscribe=True))
    ok(set_endpoint(super_admin, other_app, other_receiver.url))

    with Server(FORMCENTER_WEBHOOK_HOSTS="127.0.0.1", FORMCENTER_DELIVERY_TIMEOUT="600") as server:
        eventually(lambda: len(receiver.posts) >= THREADS_PER_POOL, 60)
        submit(server, student, stuck)
        eventually(lambda: other_receiver.posts)

    assert (len(receiver.posts), other_receiver.seqs) == (THREADS_PER_POOL, [2])


def test_two_workers_beside_racing_submits_keep_each_stream_in_order(person, admin, app, form, receiver):
    forms, writers = [form, admin.publish()], [person(Role.STUDENT) for _ in range(4)]
    ok(admin.grant(forms[1], app, subscribe=True))

    def write(writer):
        for each in forms * 10:
            writer.answer(each, note="x")

    with serving("worker", timeout=10), serving("worker", timeout=10):
        admin.answer(form, note="x")
        admin.answer(forms[1], note="x")
        eventually(all_delivered, 60)
        at_once(*[lambda each=each: write(each) for each in writers])
        eventually(all_delivered, 60)

    for each in forms:
        assert [post.json["seq"] for post in receiver.posts if post.json["formUuid"] == each] == list(
            range(1, 42)
        )
