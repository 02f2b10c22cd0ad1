"""HTTP with a deadline for the whole call. The `timeout` of requests bounds only each single wait."""

import http.client
import io
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from http.cookiejar import DefaultCookiePolicy
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter

DEADLINE = 2.9
MAX_REPLY_SIZE = 8 * 1024 * 1024
CALLS_AT_ONCE = 32


class DeadlineSession(requests.Session):
    """Pooled and shared by threads. It keeps no cookie and follows no redirect."""

    def __init__(self) -> None:
        super().__init__()
        self.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        self._calls = ThreadPoolExecutor(CALLS_AT_ONCE, "outbound")
        adapter = HTTPAdapter(pool_maxsize=CALLS_AT_ONCE)
        adapter.poolmanager.pool_classes_by_scheme = {"http": _PlainPool, "https": _SecurePool}
        self.mount("http://", adapter)
        self.mount("https://", adapter)

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        options |= {"timeout": urllib3.Timeout(total=DEADLINE), "allow_redirects": False, "stream": False}
        # In another thread, because no socket timeout covers the lookup of the host's name.
        call = self._calls.submit(super().send, request, **options)
        try:
            return call.result(DEADLINE)
        except TimeoutError:
            call.cancel()
            raise requests.Timeout(f"No whole reply within {DEADLINE} s") from None


class _Reader(io.RawIOBase):
    """Takes the socket's timeout as the time for all reads together, so a trickle cannot hold a thread."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._stream = connection.makefile("rb", buffering=0)
        self._deadline = time.monotonic() + (connection.gettimeout() or 0)
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        time_left = self._deadline - time.monotonic()
        if time_left <= 0 or self._size > MAX_REPLY_SIZE:
            raise TimeoutError("The reply does not end")
        self._socket.settimeout(time_left)
        count = self._stream.readinto(buffer) or 0
        self._size += count
        return count

    def close(self) -> None:
        self._stream.close()
        super().close()


class _Reply(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        self.fp.close()
        self.fp = io.BufferedReader(_Reader(sock))


class _PlainPool(urllib3.HTTPConnectionPool):
    class ConnectionCls(urllib3.connection.HTTPConnection):
        response_class = _Reply


class _SecurePool(urllib3.HTTPSConnectionPool):
    class ConnectionCls(urllib3.connection.HTTPSConnection):
        response_class = _Reply


platform_http = DeadlineSession()
"""For CAS and UserBase."""
