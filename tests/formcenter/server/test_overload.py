import asyncio
import errno
import json
import os
import resource
import select
import signal
import socket
import sys
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest
import requests

from benchmarks.process import children
from formcenter.server import web as web_process
from formcenter.server.web import HttpServer, balances, listen
from tests.formcenter.monitoring.test_logs import lines_of
from tests.formcenter.monitoring.test_metrics import BEARER, TOKEN, samples
from tests.formcenter.server.clients import begin, login_of, probe_server, reply_to
from tests.formcenter.server.test_pools import in_own_loop
from tests.servers import eventually

pytestmark = pytest.mark.django_db(transaction=True)


def test_with_every_thread_taken_requests_are_refused_unrun_and_it_shows(student, tmp_path):
    held, written = tmp_path / "held", tmp_path / "written"
    with probe_server("--threads", "1", FORMCENTER_METRICS_TOKEN=TOKEN) as server:
        holder = begin(server, f"GET /api/hold?flag={held}")
        eventually(held.exists)
        write = begin(server, f"POST /api/touch?flag={written}", "Accept-Language: en")
        upload = begin(
            server, "POST /api/echo/a", login_of(student), "Content-Length: 100000", body=b"a" * 100_000
        )

        page = requests.get(f"{server.url}/login", timeout=30)
        assert (page.status_code, page.headers["Retry-After"]) == (503, "1")
        assert "请稍候" in page.text
        assert (page.headers["Cache-Control"], "/static/" in page.text) == ("no-store", False)
        assert requests.get(f"{server.url}/health", timeout=30).ok

        refused = reply_to(write)
        assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
        envelope = json.load(refused)
        assert (envelope["code"], envelope["reason"], envelope["msg"][:11]) == (1, "busy", "Many people")
        assert samples(requests.get(f"{server.url}/metrics", headers=BEARER))["refusals_total", "busy"] == 2

        held.unlink()
        assert reply_to(holder).read() == b"released"
        assert reply_to(upload).status == 200
        assert requests.get(f"{server.url}/login", timeout=30).ok
        assert not written.exists()

    assert [(line["level"], line["refused"]) for line in lines_of(server, reason="busy")] == [
        ("WARNING", 1)
    ] * 2


def test_one_turn_of_the_loop_takes_every_connection_that_waits():
    async def accept(listener):
        server = HttpServer(SimpleNamespace(at_work=set()), max_connections=100)
        server.accept_all(listener)
        with pytest.raises(BlockingIOError):
            listener.accept()
        await asyncio.sleep(0.1)
        await server.stop()

    with listen("127.0.0.1", 0) as listener, ExitStack() as clients:
        listener.setblocking(False)
        for _ in range(20):
            clients.enter_context(socket.create_connection(listener.getsockname()))
        in_own_loop(accept(listener))


@pytest.mark.parametrize(("running", "shares"), [(2, range(7, 14)), (1, [20])])
def test_processes_share_a_burst_of_connections_and_leave_none_to_one_that_has_ended(
    monkeypatch, running, shares
):
    monkeypatch.setattr(web_process, "GIVE_WAY_TIMES", 200)

    async def counts(listener, other):
        servers = [HttpServer(SimpleNamespace(at_work=set()), 100, each) for each in balances(2)][:running]
        for server, its_own in zip(servers, (listener, other), strict=False):
            server.accept_from(its_own)
        async with asyncio.timeout(30):
            while sum(found := [len(server.connections) for server in servers]) < 20:
                await asyncio.sleep(0.01)
        for server in servers:
            await server.stop()
        return found

    with listen("127.0.0.1", 0) as listener, ExitStack() as clients:
        listener.setblocking(False)
        for _ in range(20):
            clients.enter_context(socket.create_connection(listener.getsockname()))
        found = in_own_loop(counts(listener, clients.enter_context(listener.dup())))

    assert all(count in shares for count in found)


def test_a_connection_counts_once_in_each_turn_of_its_opening():
    async def kept(listener, clients):
        server = HttpServer(SimpleNamespace(at_work=set()), max_connections=10)
        for _ in range(10):
            clients.enter_context(socket.create_connection(listener.getsockname()))
            server.accept_all(listener)
            await asyncio.sleep(0)
        await asyncio.sleep(0.1)
        count = len(server.connections)
        await server.stop()
        return count

    with listen("127.0.0.1", 0) as listener, ExitStack() as clients:
        listener.setblocking(False)
        assert in_own_loop(kept(listener, clients)) == 10


def test_with_no_file_left_it_pauses_and_then_takes_those_who_waited(monkeypatch, caplog):
    monkeypatch.setattr(web_process, "ACCEPT_PAUSE_SECONDS", 0.01)

    async def kept(listener):
        def no_file_once():
            short_of_files.accept = listener.accept
            raise OSError(errno.EMFILE, "Too many open files")

        short_of_files = SimpleNamespace(fileno=listener.fileno, accept=no_file_once)
        server = HttpServer(SimpleNamespace(at_work=set()), max_connections=10)
        server.accept_from(short_of_files)
        server.accept_all(short_of_files)
        assert not asyncio.get_running_loop().remove_reader(listener.fileno())
        async with asyncio.timeout(30):
            while not server.connections:
                await asyncio.sleep(0.01)
        await server.stop()

    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        listener.setblocking(False)
        in_own_loop(kept(listener))
    assert caplog.text.count("Too many open files") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="sets the limits of another process")
def test_as_connections_run_out_it_refuses_and_then_recovers():
    with probe_server() as server, ExitStack() as idle:
        # Started again under this limit, a web process has room for 100 connections.
        [web] = children(server.process.pid)
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (456, 456))
        os.kill(web, signal.SIGKILL)
        eventually(lambda: children(server.process.pid) - {web})

        def connect(count):
            address = ("127.0.0.1", server.port)
            return [idle.enter_context(socket.create_connection(address)) for _ in range(count)]

        def beside(more):
            connect(more)
            return requests.get(f"{server.url}/api/echo/a", timeout=30)

        def ended(connections):
            return [each for each in select.select(connections, [], [], 0)[0] if not each.recv(1)]

        first = connect(1)
        assert "Connection" not in beside(39).headers
        crowded = beside(20)
        assert (crowded.status_code, crowded.headers["Connection"]) == (200, "close")
        assert beside(35).json()["reason"] == "busy"
        # Five find no room. Which five depends on when the last request's connection ends.
        last = connect(10)
        eventually(lambda: len(ended(last)) >= 5)
        assert not ended(first)  # or they only timed out

        def is_served():
            with suppress(ConnectionError):  # it has yet to notice that the others are gone
                return reply_to(begin(server, "GET /api/echo/a")).status == 200

        idle.close()
        eventually(is_served)
