import shutil
import ssl
import subprocess
from datetime import timedelta

import pytest
from django.utils import timezone

from notifications.channels import http
from notifications.models import Stream
from notifications.sending.lease import Lease
from tests.callers import at_once, ok
from tests.notifications import receiver as behaviour
from tests.notifications.dispatching import deliveries, send_due, send_without_waiting, set_endpoint
from tests.notifications.receiver import Receiver, answers

POOL = "webhook:svc-hall"


@pytest.mark.parametrize(
    ("reply", "noted"),
    [
        (answers(500), "HTTP 500"),
        (answers(410), "HTTP 410"),
        (behaviour.hangs, "timeout"),
        (behaviour.trickles_headers, "timeout"),
        (behaviour.trickles_body, "timeout"),
        (behaviour.hangs_up, "unreachable"),
        (behaviour.babbles, "bad_reply"),
    ],
)
def test_a_failed_try_is_noted_and_holds_back_what_follows(settings, student, form, receiver, reply, noted):
    settings.DELIVERY_TIMEOUT = 0.5
    receiver.script = [reply]
    student.answer(form, note="x")
    send_due()
    student.answer(form, note="y")

    assert Stream.objects.get().resting_until is not None
    assert deliveries("state", "tries", "last_reply") == [("pending", 1, noted), ("pending", 0, "")]


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(student, form, receiver, other_receiver, status):
    receiver.script = [answers(status, Location=other_receiver.url)]
    student.answer(form, note="x")

    send_due()

    assert (other_receiver.posts, deliveries("state", "last_reply")) == ([], [("pending", f"HTTP {status}")])


def test_an_endless_reply_is_cut_short_and_the_next_gets_a_new_connection(student, form, receiver):
    receiver.script = [behaviour.floods]
    student.answer(form, note="x")
    student.answer(form, note="y")

    send_due()

    assert deliveries("state", "tries") == [("delivered", 1)] * 2
    assert len({post.port for post in receiver.posts}) == 2


@pytest.mark.parametrize("header", [{"Content-Length": 100}, {"Content-Encoding": "gzip"}])
def test_the_status_counts_even_if_the_body_is_broken(student, form, receiver, header):
    receiver.script = [answers(200, b"ok", Connection="close", **header)]
    student.answer(form, note="x")

    send_due()

    assert deliveries("state", "last_reply") == [("delivered", "HTTP 200")]


def test_a_proxy_in_the_environment_is_not_used(monkeypatch, student, form, receiver, other_receiver):
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, other_receiver.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    student.answer(form, note="x")

    send_due()

    assert (receiver.seqs, other_receiver.posts) == ([1], [])


def test_a_host_taken_off_the_list_is_not_called(settings, student, form, receiver):
    student.answer(form, note="x")
    settings.WEBHOOK_HOSTS = []

    send_due()

    assert (receiver.posts, deliveries("state", "last_reply")) == ([], [("pending", "host_not_listed")])


def test_https_never_falls_back_to_plain_text(settings, super_admin, student, app, form, receiver):
    settings.DELIVERY_TIMEOUT = 1
    ok(set_endpoint(super_admin, app, receiver.url.replace("http:", "https:")))
    student.answer(form, note="x")

    send_due()

    assert (receiver.posts, deliveries("state", "tries")) == ([], [("pending", 1)])


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_https_needs_a_trusted_certificate_and_keeps_the_deadline(
    request, settings, monkeypatch, tmp_path, super_admin, student, app, form
):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=receiver"
    subprocess.run([*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    request.addfinalizer(http.tls_context.cache_clear)
    settings.DELIVERY_TIMEOUT, replies = 2, []

    with Receiver() as secure:
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        secure.start().script = [behaviour.trickles_headers]
        ok(set_endpoint(super_admin, app, secure.url.replace("http:", "https:")))
        student.answer(form, note="x")
        for _ in range(3):
            send_without_waiting()
            replies += deliveries("last_reply")
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate"))
            http.tls_context.cache_clear()

    assert replies == ["tls_error", "timeout", "HTTP 204"]


def test_tries_span_more_than_a_day_and_then_the_next_one_goes(student, form, receiver):
    receiver.usually = lambda handler: answers(500 if receiver.seqs[-1] == 1 else 204)(handler)
    student.answer(form, note="x")
    student.answer(form, note="y")

    waits = []
    for _ in range(40):
        send_without_waiting()
        if until := Stream.objects.get().resting_until:
            waits.append(until - timezone.now())

    assert deliveries("state", "tries") == [("failed", 31), ("delivered", 1)]
    assert waits[0] < timedelta(seconds=5)
    assert sum(waits, timedelta()) > timedelta(days=1)


def test_a_resting_stream_waits_until_its_endpoint_is_set_again(
    super_admin, student, app, form, receiver, other_receiver
):
    student.answer(form, note="x")
    Stream.objects.update(resting_until=timezone.now() + timedelta(hours=1))
    student.answer(form, note="y")
    send_due()

    ok(set_endpoint(super_admin, app, other_receiver.url))
    send_due()

    assert (receiver.seqs, other_receiver.seqs) == ([], [1, 2])


@pytest.mark.django_db(transaction=True)
def test_an_endpoint_set_during_a_failing_try_is_used_at_once(
    super_admin, student, app, form, receiver, other_receiver
):
    def move_and_fail(handler):
        at_once(lambda: ok(set_endpoint(super_admin, app, other_receiver.url)))
        answers(500)(handler)

    receiver.script = [move_and_fail]
    student.answer(form, note="x")

    send_due()

    assert (receiver.seqs, other_receiver.seqs) == ([1], [1])


def test_a_stream_is_another_workers_only_once_its_lease_lapses(student, form, receiver):
    student.answer(form, note="x")
    stalled = Lease.take(POOL)
    send_due()
    assert receiver.posts == []

    Stream.objects.update(held_until=timezone.now())
    send_due()

    assert receiver.seqs == [1]
    assert not stalled.renew()


@pytest.mark.django_db(transaction=True)
def test_of_many_workers_one_gets_the_lease(student, form):
    student.answer(form, note="x")

    assert sum(map(bool, at_once(*[lambda: Lease.take(POOL)] * 8))) == 1
