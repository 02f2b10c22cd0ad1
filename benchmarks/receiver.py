"""An app that listens for webhooks."""

import base64
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Condition, Thread
from typing import Self
from uuid import UUID

import orjson

from access.actions.grants import grant_access
from benchmarks.bench import Bench
from identity.permissions import viewer_for
from notifications.actions.endpoints import set_endpoint

TIMEOUT_SECONDS = 60


class Receiver(ThreadingHTTPServer):
    """Inside a `with` block it takes what is posted to /up, and refuses the rest."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.heard: list[int] = []
        self.news, self._taken = Condition(), 0

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()

    def take(self, count: int) -> list[int]:
        """The `seq` of the next so many."""
        first, self._taken = self._taken, self._taken + count
        with self.news:
            while len(self.heard) < self._taken:
                if not self.news.wait(TIMEOUT_SECONDS):
                    raise TimeoutError("No more webhooks came.")
        return self.heard[first : self._taken]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Receiver

    def handle(self) -> None:
        with suppress(ConnectionError, orjson.JSONDecodeError):  # the sender was killed
            super().handle()

    def do_POST(self) -> None:
        event = orjson.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/up":
            with self.server.news:
                self.server.heard.append(event["seq"])
                self.server.news.notify()
        self.send_response_only(204 if self.path == "/up" else 503)
        self.send_header("Content-Length", "0")
        self.end_headers()


def subscribe(bench: Bench, form: str) -> Callable[[str], object]:
    """Grant the form's events to the bench's app. Gives the call that says where they go."""
    viewer = viewer_for(bench.super_admin.user_id)
    assert viewer
    grant_access(
        viewer, UUID(form), bench.school_id, bench.app.key, read_allowed=True, subscribe_allowed=True
    )
    return partial(
        set_endpoint, viewer, bench.app.key, secret=base64.b64encode(secrets.token_bytes()).decode()
    )
