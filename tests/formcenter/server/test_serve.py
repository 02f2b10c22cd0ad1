import errno
import os
import signal
import socket
import subprocess
import sys
from functools import partial
from http.client import IncompleteRead

import pytest
import requests

from benchmarks.process import ROOT, ServeProcess, children, has_ended
from tests.formcenter.server.clients import begin, endless_export, probe_server, reply_to
from tests.servers import Server, eventually

pytestmark = pytest.mark.django_db(transaction=True)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def family(server):
    """The web and worker processes."""
    eventually(lambda: len(children(server.process.pid)) == 2)
    return children(server.process.pid)


def is_refused(server):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", server.port)) == errno.ECONNREFUSED


def serve(*flags, **env):
    command = [sys.executable, "manage.py", "serve", *flags]
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "formcenter.settings"} | env
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=120)


def test_an_empty_folder_becomes_a_service_that_stops_cleanly(tmp_path):
    env = {
        "DJANGO_SETTINGS_MODULE": "formcenter.settings",
        "FORMCENTER_DATA_DIR": str(tmp_path / "data"),
        "DATABASE_URL": "",
    }
    with ServeProcess(env=env, log=tmp_path / "log") as server:
        assert requests.get(f"{server.url}/health", timeout=30).json()["code"] == 0
        assert server.stop() == 0

    assert server.log.read_text() == f"Form Center is serving on {server.url}\n"


@on_linux
def test_children_that_die_are_started_again():
    with Server() as server:
        first = family(server)
        for pid in first:
            os.kill(pid, signal.SIGKILL)

        eventually(lambda: len(children(server.process.pid) - first) == 2)
        assert requests.get(f"{server.url}/health", timeout=30).ok


@on_linux
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_children_end_with_their_parent(ending):
    with Server() as server:
        everyone = family(server)

        server.process.send_signal(ending)

        eventually(lambda: all(map(has_ended, everyone)))


@on_linux
def test_under_nohup_a_hang_up_changes_nothing(request):
    request.addfinalizer(partial(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_IGN)))
    with Server() as server:
        everyone = family(server)

        os.killpg(server.process.pid, signal.SIGHUP)

        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(1.5)
        assert family(server) == everyone


@on_linux
def test_each_half_runs_alone():
    with Server("--only", "web") as web, Server("--only", "worker") as worker:
        assert len(children(web.process.pid)) == 1
        assert len(eventually(lambda: children(worker.process.pid))) == 1
        with pytest.raises(requests.ConnectionError):
            requests.get(worker.url, timeout=5)


def test_a_request_in_hand_is_finished_on_stopping():
    with Server() as server, begin(server, "GET /health", "Content-Length: 2", body=b"a") as slow:
        assert requests.get(f"{server.url}/health", timeout=30).ok  # so the slow one has been accepted

        server.process.terminate()
        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(1.5)
        slow.sendall(b"b")

        assert slow.recv(100).startswith(b"HTTP/1.1 200")


def test_stopping_frees_the_port_at_once_and_ends_an_export_with_its_line(tmp_path):
    held = tmp_path / "held"
    with probe_server() as server:
        holder = begin(server, f"GET /api/hold?flag={held}")
        stalled = begin(server, "POST /api/echo/a", "Content-Length: 1")
        export = endless_export(server, tmp_path / "progress")
        eventually(held.exists)

        server.process.terminate()

        eventually(lambda: is_refused(server))
        assert server.process.poll() is None  # a thread is still at work
        with stalled:
            assert stalled.recv(1) == b""
        held.unlink()
        assert reply_to(holder).read() == b"released"
        assert server.process.wait(30) == 0
        with pytest.raises(IncompleteRead) as cut:
            export.read()

    *_, last_row, last_line = cut.value.partial.decode().split("\r\n")
    assert last_row.endswith("," + "示例" * 100)
    assert last_line.startswith('"')
    assert "本文件不完整" in last_line


def test_500_connections_at_once_are_all_answered():
    with Server() as server:
        callers = [socket.create_connection(("127.0.0.1", server.port), timeout=60) for _ in range(500)]
        for caller in callers:
            caller.sendall(b"GET /health HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        replies = {caller.recv(12) for caller in callers}
        for caller in callers:
            caller.close()

    assert replies == {b"HTTP/1.1 200"}


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ended = serve("--port", str(port))

    assert ended.returncode == 1
    assert ended.stderr.startswith(f"CommandError: Cannot listen on 127.0.0.1:{port}: Address already in use")


def test_a_database_that_cannot_be_opened_is_a_clear_error(tmp_path):
    ended = serve("--port", "0", DATABASE_URL=f"sqlite:///{tmp_path}/missing/db")

    assert ended.returncode == 1
    assert ended.stderr == "CommandError: Cannot prepare the database: unable to open database file\n"
