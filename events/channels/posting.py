"""POSTs to a receiver that may hang, trickle, redirect or flood.

This uses `http.client`, not `requests`: a deadline on the whole exchange needs the socket, and there is
then no redirect, proxy variable or logged address to switch off.
"""

import socket
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from threading import Timer
from urllib.parse import SplitResult, urlsplit

from django.conf import settings

from events.channels.base import NoReply, Trouble, trouble_of
from events.hosts import address_problems

MAX_REPLY_SIZE = 4096
HEADERS = {"Content-Type": "application/json; charset=utf-8", "User-Agent": "FormCenter"}


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    """Its first bytes only."""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    def __str__(self) -> str:
        return f"HTTP {self.status}"


class Poster:
    """Keeps its connection open between posts to one host."""

    def __init__(self) -> None:
        self._connection: HTTPConnection | None = None
        self._origin = ("", "")

    def post(self, url: str, body: bytes, headers: Mapping[str, str]) -> Reply:
        if any(address_problems(url)):
            raise NoReply(Trouble.HOST_NOT_LISTED)
        try:
            return self._exchange(urlsplit(url), body, HEADERS | dict(headers))
        except (OSError, HTTPException, ValueError) as error:
            self.close()
            raise NoReply(trouble_of(error)) from None

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _exchange(self, address: SplitResult, body: bytes, headers: Mapping[str, str]) -> Reply:
        deadline = time.monotonic() + settings.DELIVERY_TIMEOUT
        connection = self._connected(address)
        target = (address.path or "/") + (f"?{address.query}" if address.query else "")
        with _cut_off_at(deadline, connection.sock):
            connection.request("POST", target, body, headers)
            with connection.getresponse() as response:
                reply = Reply(response.status, response.read(MAX_REPLY_SIZE))
                if not response.isclosed():
                    connection.close()  # the rest of the reply is never read
        return reply

    def _connected(self, address: SplitResult) -> HTTPConnection:
        if not (self._connection and self._connection.sock and self._origin == address[:2]):
            self.close()
            self._origin = (address.scheme, address.netloc)
            self._connection = (
                HTTPSConnection(address.netloc, timeout=settings.DELIVERY_TIMEOUT, context=tls_context())
                if address.scheme == "https"
                else HTTPConnection(address.netloc, timeout=settings.DELIVERY_TIMEOUT)
            )
            self._connection.connect()
        return self._connection


@cache
def tls_context() -> ssl.SSLContext:
    return ssl.create_default_context()


@contextmanager
def _cut_off_at(deadline: float, sock: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts again with every byte, so a trickle would never trip it."""

    def cut() -> None:
        with suppress(OSError):
            # The plain method: SSLSocket's own drops its TLS state under the thread that is using it.
            socket.socket.shutdown(sock, socket.SHUT_RDWR)

    if time.monotonic() >= deadline:
        raise TimeoutError
    timer = Timer(deadline - time.monotonic(), cut)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if time.monotonic() >= deadline:
            raise TimeoutError  # whatever the cut made the reply look like
