"""Receives a request's whole body on the event loop: a small one into memory, a large one onto the disk."""

import asyncio
import io
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from aiohttp import HttpVersion11, web
from aiohttp.http import HttpProcessingError
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.http import parse_cookie

from formcenter.api.parsers import body_too_large, upload_too_large
from formcenter.api.visitors import is_for_visitors
from formcenter.backends.outages import Outage
from formcenter.errors import RequestTimeout
from formcenter.server.pools import Pool
from formcenter.server.priorities import FILLING, VISITING
from formcenter.server.refusals import EarlyRefusal
from formcenter.stopping import stopping
from formcenter.views import malformed_request

logger = logging.getLogger(__name__)

IN_MEMORY_BYTES = 64 * 1024
MAX_BYTES_ON_DISK = 2 * 1024**3
"""For all of a process's bodies together."""
MAX_VISITORS_BYTES_ON_DISK = 512 * 1024**2
"""Counted apart, so that they cannot use up the school's."""
MIN_BYTES_PER_SECOND = 500


def is_large(size: int) -> bool:
    return size > IN_MEMORY_BYTES


class BodyReader:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._bytes_held = {False: 0, True: 0}
        """By whether they are visitors'."""

    @asynccontextmanager
    async def read(self, request: web.BaseRequest) -> AsyncIterator[IO[bytes]]:
        """Gives the body, positioned at its end."""
        if not request.body_exists:
            yield io.BytesIO()
            return
        self._check(request, request.content_length or 0)
        content = request.content
        if content.is_eof() and not (content.exception() or is_large(content.total_bytes)):
            whole = io.BytesIO()  # the usual body is small, and has come with its headers
            whole.write(content.read_nowait())
            yield whole
            return
        if request.version >= HttpVersion11 and request.headers.get("Expect", "").lower() == "100-continue":
            await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        # Not in the system's temporary folder, which may be memory.
        body = SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(settings.DATA_DIR))  # noqa: SIM115
        size, is_visitor = 0, is_for_visitors(request.path)
        try:
            async for chunk in _chunks_of(request):
                self._check(request, size + len(chunk))
                turns_large = is_large(size + len(chunk)) and not is_large(size)
                if turns_large and not (is_visitor or await self._has_login(request)):
                    await self._discard(request, body)
                    break
                size += len(chunk)
                self._bytes_held[is_visitor] += len(chunk)
                _store(chunk, body)
            yield body
        finally:
            self._bytes_held[is_visitor] -= size
            with suppress(OSError):  # on a full disk it tries again to write what is buffered
                body.close()

    async def _has_login(self, request: web.BaseRequest) -> bool:
        key = parse_cookie(request.headers.get("Cookie", "")).get(settings.SESSION_COOKIE_NAME, "")
        return key.isascii() and await self._pool.run(partial(_session_exists, key))

    async def _discard(self, request: web.BaseRequest, body: IO[bytes]) -> None:
        """A stranger may not fill the disk. It is read all the same, or a browser would miss the refusal."""
        body.seek(0)
        body.truncate()
        async for _chunk in _chunks_of(request):
            self._check(request, request.content.total_bytes)

    def _check(self, request: web.BaseRequest, size: int) -> None:
        if not is_large(size):
            return
        is_visitor = is_for_visitors(request.path)
        most = settings.MAX_VISITOR_UPLOAD_SIZE if is_visitor else settings.MAX_UPLOAD_SIZE
        room = MAX_VISITORS_BYTES_ON_DISK if is_visitor else MAX_BYTES_ON_DISK
        if request.content_type != "multipart/form-data":
            if size > settings.MAX_JSON_SIZE:
                raise EarlyRefusal(body_too_large)
        elif size > most + settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise EarlyRefusal(partial(upload_too_large, most))
        if stopping.is_set() or self._bytes_held[is_visitor] > room:
            raise EarlyRefusal((VISITING if is_visitor else FILLING).busy)


def _session_exists(key: str) -> bool:
    close_old_connections()
    try:
        return Session.objects.filter(session_key=key).exists()
    except DatabaseError:
        return True  # Django then meets the outage too, and reports it


def _store(chunk: bytes, body: IO[bytes]) -> None:
    try:
        body.write(chunk)
        body.flush()
    except OSError:
        logger.exception("A request's body could not be stored")
        raise EarlyRefusal(partial(Outage, "storage_down")) from None


async def _chunks_of(request: web.BaseRequest) -> AsyncIterator[bytes]:
    """Bytes earn time, up to the timeout, so a trickle is dropped as a silence is."""
    now = asyncio.get_running_loop().time
    deadline = now() + settings.CLIENT_TIMEOUT
    try:
        while not request.content.at_eof():
            async with asyncio.timeout_at(deadline):
                chunk = await request.content.readany()
            deadline = min(deadline + len(chunk) / MIN_BYTES_PER_SECOND, now() + settings.CLIENT_TIMEOUT)
            yield chunk
    except TimeoutError:
        raise EarlyRefusal(RequestTimeout) from None
    except (ConnectionError, HttpProcessingError, web.RequestPayloadError):
        raise EarlyRefusal(malformed_request) from None
