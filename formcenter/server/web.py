"""A web process: aiohttp's server, on a socket that the supervisor keeps open across restarts."""

import asyncio
import logging
import resource
import signal
import socket
from collections.abc import MutableSequence
from contextlib import suppress
from mmap import mmap
from typing import NamedTuple, cast

import uvloop
from aiohttp import web, web_protocol
from aiohttp.http import HttpProcessingError
from aiohttp.http_parser import HttpRequestParserPy
from django.core.handlers.wsgi import WSGIHandler

from formcenter.monitoring import metrics
from formcenter.server.gateway import Gateway
from formcenter.server.replies import hand_over_to_kernel, limit_buffers
from formcenter.server.supervisor import GRACE_SECONDS
from formcenter.stopping import stopping

logger = logging.getLogger(__name__)

BACKLOG = 4096
ACCEPT_PAUSE_SECONDS = 1
GIVE_WAY_SECONDS, GIVE_WAY_TIMES = 0.001, 20
"""For so long a new connection is left to a process that has fewer. That one may be busy, or have ended."""
MAX_CONNECTIONS = 8192
FILES_FOR_OTHER_USES = 256
KEEP_ALIVE_SECONDS = 15
"""Also the time that a client has to send a request's headers."""
FINISH_SECONDS, CUT_OFF_SECONDS = 3, 3
"""On a stop, transfers may finish for the first, and have the second to say that they were cut off."""


class Balance(NamedTuple):
    """How many connections each web process has, in shared memory, and which of them this one is.

    A connection stays with its process, and a process has one core. So a burst must not all go to one.
    """

    counts: MutableSequence[int]
    own: int

    @property
    def is_ahead(self) -> bool:
        return self.counts[self.own] > 1.25 * min(self.counts) + 1


def balances(processes: int) -> list[Balance]:
    """Make them before the fork."""
    counts = cast(MutableSequence[int], memoryview(mmap(-1, 8 * processes)).cast("q"))
    return [Balance(counts, own) for own in range(processes)]


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, backlog=BACKLOG)


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if listener.family == socket.AF_INET6 else f"http://{host}:{port}"


def serve_web(listener: socket.socket, django: WSGIHandler, threads: int, balance: Balance) -> None:
    """Runs until SIGTERM or SIGINT."""
    # The C parser refuses Chinese in a query, which curl sends as it is typed and an app may sign so.
    vars(web_protocol)["HttpRequestParser"] = HttpRequestParserPy
    gateway = Gateway(django, threads)
    uvloop.run(_serve(listener, gateway, balance))
    gateway.wait_for_threads()


async def _serve(listener: socket.socket, gateway: Gateway, balance: Balance) -> None:
    loop, told_to_stop = asyncio.get_running_loop(), asyncio.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(each, told_to_stop.set)
    server = HttpServer(gateway, _connection_limit(), balance)
    watching = asyncio.create_task(gateway.watch_the_loop())
    listener.setblocking(False)
    server.accept_from(listener)
    await told_to_stop.wait()
    loop.remove_reader(listener.fileno())
    listener.close()
    await server.stop()
    watching.cancel()


def _connection_limit() -> int:
    """A connection may need a file beside its socket, and the usual limit is only 1,024 of both."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MAX_CONNECTIONS + FILES_FOR_OTHER_USES
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, files), hard))
    return (files - FILES_FOR_OTHER_USES) // 2


class HttpServer(web.Server):
    """As connections run out, it first keeps none alive, then refuses requests, and at last accepts none."""

    def __init__(self, gateway: Gateway, max_connections: int, balance: Balance | None = None) -> None:
        server_logger = logging.getLogger("aiohttp.server")
        server_logger.addFilter(_malformed_requests_are_warnings)
        super().__init__(
            self._handle,
            logger=server_logger,
            access_log=None,
            keepalive_timeout=KEEP_ALIVE_SECONDS,
            tcp_keepalive=False,
            auto_decompress=False,
            read_bufsize=2**16,
        )
        self._gateway, self._max_connections = gateway, max_connections
        self._transports: dict[web.RequestHandler, asyncio.Transport] = {}
        self._opening: dict[web.RequestHandler, asyncio.Task[object]] = {}
        self._balance = balance or Balance([0], 0)
        self._publish_count()
        self._in_hand = 0
        self._is_closing = False

    def accept_from(self, listener: socket.socket) -> None:
        if not self._is_closing:
            asyncio.get_running_loop().add_reader(listener.fileno(), self.accept_all, listener)

    def accept_all(self, listener: socket.socket, may_give_way: bool = True) -> None:
        """libuv would take one in each turn of the loop, and under load the rest would hang unanswered."""
        try:
            for _ in range(BACKLOG):
                if may_give_way and self._balance.is_ahead:
                    asyncio.get_running_loop().remove_reader(listener.fileno())
                    self._give_way(listener, GIVE_WAY_TIMES)
                    return
                client, _address = listener.accept()
                if self._count < self._max_connections:
                    self._open(client)
                    self._publish_count()
                else:
                    metrics.count_dropped("too_many_connections")
                    client.close()
        except (BlockingIOError, ConnectionAbortedError):
            pass
        except OSError as error:
            # No file or memory is left. The listener stays readable, so the loop would spin.
            logger.warning("Cannot accept connections for now: %s", error)
            loop = asyncio.get_running_loop()
            loop.remove_reader(listener.fileno())
            loop.call_later(ACCEPT_PAUSE_SECONDS, self.accept_from, listener)

    def _give_way(self, listener: socket.socket, times: int) -> None:
        if self._is_closing:
            return
        if times and self._balance.is_ahead:
            asyncio.get_running_loop().call_later(GIVE_WAY_SECONDS, self._give_way, listener, times - 1)
        else:
            self.accept_from(listener)
            self.accept_all(listener, may_give_way=times > 0)

    @property
    def _count(self) -> int:
        return len(self._transports) + len(self._opening)

    def _publish_count(self) -> None:
        self._balance.counts[self._balance.own] = self._count

    def _open(self, client: socket.socket) -> None:
        loop, handler = asyncio.get_running_loop(), self()
        self._opening[handler] = loop.create_task(loop.connect_accepted_socket(lambda: handler, client))
        self._opening[handler].add_done_callback(lambda _task: self._opening.pop(handler, None))

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        self._opening.pop(handler, None)  # its task ends some turns later, and it must not count twice
        self._transports[handler] = transport
        limit_buffers(transport)

    def connection_lost(self, handler: web.RequestHandler, exc: BaseException | None = None) -> None:
        super().connection_lost(handler, exc)
        del self._transports[handler]
        self._publish_count()

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        used = len(self._transports) / self._max_connections
        self._in_hand += 1
        try:
            return await self._gateway.handle(
                request, keep_alive=used < 0.5 and not self._is_closing, has_room=used < 0.9
            )
        finally:
            self._in_hand -= 1

    async def stop(self) -> None:
        self._is_closing = True
        await self._wait_until_idle(FINISH_SECONDS)
        stopping.set()
        for transport in self._transports.values():
            hand_over_to_kernel(transport)
        await self._wait_until_idle(CUT_OFF_SECONDS)
        for handler in self._transports.keys() - self._gateway.at_work:
            self._transports[handler].abort()
        await self._wait_until_idle(GRACE_SECONDS - FINISH_SECONDS - CUT_OFF_SECONDS)

    async def _wait_until_idle(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._in_hand:
                    await asyncio.sleep(0.05)


def _malformed_requests_are_warnings(record: logging.LogRecord) -> bool:
    if record.exc_info and isinstance(record.exc_info[1], HttpProcessingError):
        record.levelno, record.levelname = logging.WARNING, "WARNING"
    return logging.root.isEnabledFor(record.levelno)
