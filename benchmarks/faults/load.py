"""Pupils who keep submitting, and send the same request again until it is acknowledged."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import count
from threading import Event
from typing import Any, Self

from django.utils import timezone
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError

from benchmarks import survey
from benchmarks.callers import Browser
from benchmarks.faults.verdict import Receipt

FIELDS = [*survey.FIELDS, {"key": "scan", "type": "upload", "label": "扫描件"}]
PAUSE_SECONDS, RETRY_SECONDS = 0.1, 0.2


@dataclass(frozen=True)
class Try:
    pupil: Browser
    start: float
    seconds: float
    code: int | None
    """None when the connection broke."""


class Load:
    def __init__(self, pupils: Sequence[Browser], form: str) -> None:
        self.tries: list[Try] = []
        self.receipts: list[Receipt] = []
        self._pupils, self._form, self._numbers = pupils, form, count()
        self._finishing, self._giving_up = Event(), Event()
        self._threads = ThreadPoolExecutor(len(pupils))

    def __enter__(self) -> Self:
        self._work = [self._threads.submit(self._keep_submitting, pupil) for pupil in self._pupils]
        return self

    def __exit__(self, *error: object) -> None:
        self._finishing.set()
        self._giving_up.set()
        self._threads.shutdown()

    def finish(self, seconds: float) -> None:
        """Stop once each pupil's current answer has been acknowledged."""
        self._finishing.set()
        for each in self._work:
            each.result(seconds)

    def everyone_has_had(self, times: int, since: float, kind: Callable[[Try], bool]) -> bool:
        had = Counter(each.pupil for each in self.tries if each.start > since and kind(each))
        return all(had[pupil] >= times for pupil in self._pupils)

    def _keep_submitting(self, pupil: Browser) -> None:
        while not self._finishing.wait(PAUSE_SECONDS):
            number = next(self._numbers)
            values, file = survey.values(number), None
            if pupil is self._pupils[0]:
                file = f"scan {number} ".encode() * 1000
                stored = self._send_until_acknowledged(pupil, partial(self._upload, pupil, file))[0]
                values["scan"] = [{key: stored[key] for key in ("id", "key", "fileName")}]
            body = {"formUuid": self._form, "values": values, "requestId": f"request-{number}"}
            reply, sent_at = self._send_until_acknowledged(
                pupil, partial(pupil.send, "POST", "answer/submit", body)
            )
            self.receipts.append(Receipt(reply["answerId"], reply["answerNo"], values, file, sent_at))

    def _upload(self, pupil: Browser, file: bytes) -> BaseHTTPResponse:
        fields = {"file": ("scan.txt", file)}
        return pupil.pool.request("POST", "/api/form/file/upload", fields=fields, headers=pupil.headers)

    def _send_until_acknowledged(
        self, pupil: Browser, send: Callable[[], BaseHTTPResponse]
    ) -> tuple[Any, datetime]:
        """The data of the reply that succeeded, and when its request was sent."""
        while True:
            start, sent_at, reply = time.monotonic(), timezone.now(), {}
            with suppress(HTTPError):
                reply = send().json()
            self.tries.append(Try(pupil, start, time.monotonic() - start, reply.get("code")))
            if reply.get("code") == 0:
                return reply["data"], sent_at
            if self._giving_up.wait(RETRY_SECONDS):
                raise RuntimeError(f"Gave up after {reply}")
