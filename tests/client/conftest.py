import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from formcenter_client import transport


@contextmanager
def running(server):
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    with server:
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def http(status, body=b"", **headers):
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.0 {status} -\r\n{lines}\r\n".encode() + content


def success(data):
    return http(200, {"code": 0, "msg": "ok", "data": data})


@pytest.fixture
def scripted():
    """A server that sends `replies` one by one, for faults that the real one does not have. None hangs."""
    script = SimpleNamespace(replies=[], asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            script.asked.append(self.path)
            reply = script.replies.pop(0)
            self.rfile.read() if reply is None else self.wfile.write(reply)

    with running(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as script.url:
        yield script


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(transport, "FIRST_PAUSE", 0.001)
