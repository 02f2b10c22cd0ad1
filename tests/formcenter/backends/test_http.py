import gzip
import socket
import threading

import pytest
import requests

from formcenter.backends.http import MAX_REPLY_SIZE, DeadlineSession
from tests.notifications import receiver as behaviour
from tests.notifications.receiver import Receiver, answers


@pytest.fixture
def server():
    with Receiver() as listening:
        yield listening.start()


def direct_session(seconds=30, calls_at_once=1):
    session = DeadlineSession(seconds, calls_at_once=calls_at_once)
    session.trust_env = False
    return session


@pytest.fixture
def lookups_may_end(monkeypatch):
    """Every name lookup waits for this event."""
    may_end, look_up = threading.Event(), socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args: may_end.wait(60) and look_up(*args))
    yield may_end
    may_end.set()


def test_calls_share_a_connection_but_no_cookie(server):
    server.usually = answers(200, b"hello", **{"Set-Cookie": "login=1"})

    with direct_session() as session:
        assert [session.get(server.url).text for _ in range(2)] == ["hello"] * 2

    first, second = server.posts
    assert (second.port, second.headers.get("Cookie")) == (first.port, None)


@pytest.mark.parametrize("fault", [behaviour.hangs, behaviour.trickles_headers, behaviour.trickles_body])
def test_the_deadline_frees_the_thread_for_the_next_call(server, fault):
    server.script = [fault]

    with direct_session(seconds=1) as session:
        with pytest.raises(requests.Timeout):
            session.get(server.url)
        assert session.get(server.url).status_code == 204


def test_slow_lookups_take_few_threads_and_nothing_is_sent_late(server, lookups_may_end):
    before = set(threading.enumerate())

    with direct_session(seconds=0.05, calls_at_once=2) as session:
        for _ in range(6):
            with pytest.raises(requests.Timeout):
                session.post(server.url, b"late")
        started = set(threading.enumerate()) - before
        lookups_may_end.set()
    with direct_session() as session:
        session.post(server.url, b"in time")

    assert (len(started), [post.body for post in server.posts]) == (2, [b"in time"])
    assert not any(thread.is_alive() for thread in started)


@pytest.mark.parametrize(
    "reply",
    [
        behaviour.floods,
        answers(302, bytes(MAX_REPLY_SIZE + 1), Location="/elsewhere"),
        answers(200, gzip.compress(bytes(MAX_REPLY_SIZE + 1)), **{"Content-Encoding": "gzip"}),
    ],
)
def test_a_reply_that_is_too_long_is_refused(server, reply):
    server.script = [reply]

    with direct_session() as session, pytest.raises(requests.ConnectionError, match="too long"):
        session.get(server.url)


def test_a_reply_that_ends_early_is_refused(server):
    server.script = [answers(200, b"yes\n12", Connection="close", **{"Content-Length": 8})]

    with direct_session() as session, pytest.raises(requests.ConnectionError, match="broke off"):
        session.get(server.url)
