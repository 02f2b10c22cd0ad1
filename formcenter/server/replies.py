"""Sends a reply at the client's pace. A stream's next chunk is made only once the last one has left."""

import asyncio
import socket
from collections.abc import Awaitable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from aiohttp import web
from aiohttp.abc import AbstractStreamWriter
from django.conf import settings

from formcenter.monitoring import metrics
from formcenter.server.pools import Pool

PIECE_BYTES = 64 * 1024


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Sequence[tuple[str, str]]
    body: bytes | Generator[bytes, None, None]


def limit_buffers(transport: asyncio.Transport) -> None:
    """Otherwise the kernel holds megabytes for each slow reader, and hides whether it still reads."""
    transport.set_write_buffer_limits(0)
    _limit_unsent(transport, 2 * PIECE_BYTES)


def hand_over_to_kernel(transport: asyncio.Transport) -> None:
    """It goes on sending after the process has ended, so a slow reader gets the end of a cut file."""
    _limit_unsent(transport, 2**30)


def _limit_unsent(transport: asyncio.Transport, size: int) -> None:
    with suppress(OSError):  # the connection has ended already
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, size)


async def send(request: web.BaseRequest, reply: Reply, pool: Pool, keep_alive: bool) -> web.StreamResponse:
    """`pool` makes the chunks of a streamed body. A failure ends the connection, so the client sees it."""
    body = reply.body
    is_small = isinstance(body, bytes) and len(body) <= PIECE_BYTES
    response = web.Response(body=body) if is_small else web.StreamResponse()
    response.set_status(reply.status)
    response.headers.extend(reply.headers)
    response.headers["Server"] = "formcenter"
    if not keep_alive:
        response.force_close()
    try:
        writer = await response.prepare(request)
        if writer and not is_small and request.method != "HEAD":
            await (_write(writer, body) if isinstance(body, bytes) else _stream(writer, body, pool))
        await _in_time(response.write_eof())
    except (ConnectionError, TimeoutError) as error:
        if isinstance(error, TimeoutError):
            metrics.count_dropped("stalled_reader")
        if request.transport:
            request.transport.abort()
    return response


async def _stream(writer: AbstractStreamWriter, chunks: Generator[bytes, None, None], pool: Pool) -> None:
    try:
        while (chunk := await pool.run(partial(next, chunks, None))) is not None:
            await _write(writer, chunk)
    finally:
        await pool.run(chunks.close)


async def _write(writer: AbstractStreamWriter, data: bytes) -> None:
    for start in range(0, len(data), PIECE_BYTES):
        await _in_time(writer.write(data[start : start + PIECE_BYTES]))
        await _in_time(writer.drain())


async def _in_time(writing: Awaitable[None]) -> None:
    # Twice a sender's time, since a reader shows its progress only a piece at a time.
    async with asyncio.timeout(2 * settings.CLIENT_TIMEOUT):
        await writing
