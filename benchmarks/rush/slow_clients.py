"""Phones on a weak signal, and phones that have lost theirs. They have a process of their own."""

import multiprocessing
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from multiprocessing.connection import Connection
from random import Random

BYTES_PER_SECOND, STEPS_PER_SECOND = 50_000, 5
STEP_BYTES = BYTES_PER_SECOND // STEPS_PER_SECOND


@dataclass(frozen=True)
class Transfers:
    port: int
    upload: bytes
    """A whole request, as is `download`."""
    download: bytes


@contextmanager
def slow_and_stalled(transfers: Transfers, each: int) -> Iterator[None]:
    """Half of the slow ones upload and half download. The stalled ones stop in a body, and some in a header.

    It is an error if the server ends a slow one. Keep the block shorter than the server lets a client stall.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(transfers, each, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        ours.recv()
        yield
        if not process.is_alive():
            raise RuntimeError("A slow client was dropped.")
    finally:
        process.kill()
        process.join()


def _run(transfers: Transfers, each: int, ready: Connection) -> None:
    stalled = [_connect(transfers.port) for _ in range(each)]
    for number, client in enumerate(stalled):
        client.sendall(transfers.upload[: 100_000 if number % 5 else 50])
    steps = [(_uploading if number % 2 else _downloading)(transfers) for number in range(each)]
    Random(0).shuffle(steps)
    # Evenly over time, as phones that know nothing of each other would.
    groups = [steps[start::40] for start in range(40)]
    due = time.perf_counter()
    for lap in count():
        for group in groups:
            for transfer in group:
                next(transfer)
            due += 1 / STEPS_PER_SECOND / len(groups)
            time.sleep(max(due - time.perf_counter(), 0))
        if lap == 3 * STEPS_PER_SECOND:  # by then the downloads have filled their buffers
            ready.send(None)


def _connect(port: int) -> socket.socket:
    client = socket.socket()
    # Loopback would otherwise swallow a whole photo at once.
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32 * 1024)
    client.connect(("127.0.0.1", port))
    return client


def _uploading(transfers: Transfers) -> Iterator[None]:
    client = _connect(transfers.port)
    for start in range(0, len(transfers.upload), STEP_BYTES):
        client.sendall(transfers.upload[start : start + STEP_BYTES])
        yield


def _downloading(transfers: Transfers) -> Iterator[None]:
    client = _connect(transfers.port)
    client.sendall(transfers.download)
    if (status := client.recv(12)) != b"HTTP/1.1 200":
        raise RuntimeError(f"A download began with {status!r}.")
    while client.recv(STEP_BYTES):
        yield
