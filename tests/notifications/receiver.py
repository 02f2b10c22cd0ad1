"""A receiver on loopback that misbehaves to order."""

import json
import socket
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


@dataclass(frozen=True)
class Post:
    target: str
    headers: dict
    body: bytes
    port: int

    @property
    def json(self):
        return json.loads(self.body)


def answers(status, body=b"", **headers):
    def reply(handler):
        handler.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body)

    return reply


def hangs(handler):
    """Until the sender gives up, or the test lets go and it answers."""
    handler.server.let_go.wait()
    answers(204)(handler)


def hangs_up(handler):
    handler.close_connection = True


def babbles(handler):
    handler.wfile.write(b"this is not HTTP\r\n")


def _never_ends(start, piece, pause):
    def reply(handler):
        handler.wfile.write(start)
        while not handler.server.let_go.is_set():
            handler.wfile.write(piece)
            time.sleep(pause)

    return reply


trickles_headers = _never_ends(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"a", 0.05)
trickles_body = _never_ends(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n", b"a", 0.05)
floods = _never_ends(b"HTTP/1.1 200 OK\r\n\r\n", b"a" * 65536, 0)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # the sender hung up
            super().handle()

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.script.pop(0) if self.server.script else self.server.usually
        self.server.posts.append(Post(self.path, dict(self.headers), body, self.client_address[1]))
        reply(self)

    do_GET = do_POST  # noqa: N815

    def log_message(self, *line):
        pass


class Receiver(ThreadingHTTPServer):
    """Answers by its `script`, then as it does `usually`. Until `start` its port refuses connections."""

    request_queue_size = socket.SOMAXCONN

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.posts, self.script, self.usually, self.let_go = [], [], answers(204), Event()
        self._thread = Thread(target=self.serve_forever, args=[0.01], daemon=True)

    def start(self):
        self.server_activate()
        self._thread.start()
        return self

    def __exit__(self, *error):
        self.let_go.set()
        if self._thread.is_alive():
            self.shutdown()
        self.server_close()

    @property
    def seqs(self):
        return [post.json["seq"] for post in self.posts]
