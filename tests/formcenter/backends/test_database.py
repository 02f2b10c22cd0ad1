from contextlib import closing, suppress
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from django.db import OperationalError, connection

from formcenter.backends import circuit_breaker
from formcenter.monitoring.diagnosis import diagnosis_of
from tests.callers import ok, refusal
from tests.servers import Server

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_circuit_breaker_spares_callers_a_service_that_hangs_and_tries_it_now_and_then(monkeypatch):
    clock, breaker, tried = SimpleNamespace(now=100.0), circuit_breaker.CircuitBreaker(ConnectionError), []
    monkeypatch.setattr(circuit_breaker, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def call(name, takes=0, error=None, meanwhile=None):
        with suppress(OSError), breaker.guard():
            tried.append(name)
            clock.now += takes
            if meanwhile:
                call(meanwhile)
            if error:
                raise error

    call("refused at once", error=ConnectionError)
    call("slow, but its own fault", 3, FileNotFoundError)
    call("hangs", 3, ConnectionError)
    call("spared")
    clock.now += circuit_breaker.OPEN_SECONDS
    call("tries again", 1, meanwhile="spared meanwhile")
    call("back")

    assert tried == ["refused at once", "slow, but its own fault", "hangs", "tries again", "back"]


@pytest.mark.usefixtures("mysql")
def test_a_connection_is_usable_until_it_is_cut_or_falls_silent():
    with closing(connection.copy()) as cut, closing(connection.copy()) as silent:
        cut.connect()
        silent.connect()
        assert (cut.is_usable(), silent.is_usable()) == (True, True)

        connection.cursor().execute("KILL %s", [cut.connection.thread_id()])
        send = silent.connection.send_query
        silent.connection.send_query = lambda query: send(b"DO SLEEP(5)")

        assert (cut.is_usable(), silent.is_usable()) == (False, False)


@pytest.mark.usefixtures("mysql")
def test_after_one_wait_for_a_frozen_server_others_do_not_wait(silent):
    frozen = connection.copy()
    frozen.breaker = circuit_breaker.CircuitBreaker()
    frozen.settings_dict |= {"HOST": "127.0.0.1", "PORT": silent.getsockname()[1]}

    with pytest.raises(OperationalError, match="Lost connection"):
        frozen.ensure_connection()
    with pytest.raises(OperationalError, match="left alone"):
        frozen.ensure_connection()


@pytest.mark.usefixtures("mysql")
def test_a_statement_that_never_ends_is_an_outage_and_the_retry_is_stored_once(admin, student):
    form = admin.publish()
    with Server("--only", "web", FORMCENTER_DATABASE_TIMEOUT="2") as server:

        def submit():
            body = {"formUuid": form, "values": {"note": "x"}, "requestId": "the-same"}
            return server.session(student).post(f"{server.url}/api/form/answer/submit", json=body, timeout=40)

        with closing(connection.copy()) as other:
            other.cursor().execute("LOCK TABLES answers_answer WRITE")
            assert refusal(submit()) == (503, 1, "database_down")
        ok(submit())

    assert len(admin.rows(form)) == 1


@pytest.mark.usefixtures("mysql")
@pytest.mark.parametrize("version", ["8.0.30", "5.7.44-log", "10.11.6-MariaDB"])
def test_a_server_that_lacks_what_is_needed_is_refused_by_name(version):
    with closing(connection.copy()) as old:
        old.connect()
        old.mysql_server_info = version
        for cached in ("mysql_version", "mysql_is_mariadb"):
            vars(old).pop(cached, None)

        with pytest.raises(OperationalError) as refused:
            old.check_database_version_supported()

        assert diagnosis_of(refused.value) == f"MySQL 8.0.31 or later is needed, and this is {version}."
        assert old.connection is None


@pytest.mark.usefixtures("mysql")
def test_a_connection_that_is_cut_just_after_its_ping_is_replaced(monkeypatch):
    monkeypatch.setattr("formcenter.backends.mysql.base.monotonic", lambda: 1.0)

    with closing(connection.copy()) as ours:

        def id_in_next_request():
            ours.close_if_unusable_or_obsolete()
            ours.cursor().execute("DO 0")
            return ours.connection.thread_id()

        first = id_in_next_request()
        assert ours.is_usable()
        ours.is_usable = pings = Mock(wraps=ours.is_usable)
        assert (id_in_next_request(), pings.call_count) == (first, 0)

        connection.cursor().execute("KILL %s", [first])
        assert ours._has_spoken(milliseconds=30_000)
        assert id_in_next_request() != first
