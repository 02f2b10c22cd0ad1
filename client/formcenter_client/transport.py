"""Signed calls, tried again while the failure may pass. Every call only reads, so repeating one is safe."""

import random
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import requests

from formcenter_client.errors import BadReply, FormCenterError, Refusal, Unreachable, refusal_for

Query = Mapping[str, str | int | None]
T = TypeVar("T")

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 8.0
PROXY_GAVE_UP = {429, 502, 503, 504}


@dataclass(frozen=True)
class Transport:
    session: requests.Session
    root: str
    auth: requests.auth.AuthBase
    timeout: float
    retries: int

    def data(self, path: str, query: Query) -> Any:
        return self._call(path, query, _data_of)

    def save(self, path: str, query: Query, destination: Path) -> None:
        with TemporaryDirectory(dir=destination.parent) as folder:
            partial = Path(folder, "partial")
            self._call(path, query, lambda reply: _write(reply, partial))
            partial.replace(destination)

    def _call(self, path: str, query: Query, read: Callable[[requests.Response], T]) -> T:
        for tries in range(self.retries):
            try:
                return self._try(path, query, read)
            except FormCenterError as error:
                asked = error.retry_after if isinstance(error, Refusal) else 0
                if not _may_pass(error) or asked > LONGEST_PAUSE:
                    raise
            time.sleep(asked + min(FIRST_PAUSE * 2**tries, LONGEST_PAUSE) * random.uniform(0.5, 1))
        return self._try(path, query, read)

    def _try(self, path: str, query: Query, read: Callable[[requests.Response], T]) -> T:
        try:
            # A redirect is not followed: it would hand the signature to another address.
            with self.session.get(
                self.root + path,
                params=query,
                auth=self.auth,
                timeout=self.timeout,
                stream=True,
                allow_redirects=False,
            ) as reply:
                return read(reply)
        except requests.RequestException as error:
            raise Unreachable(str(error)) from error


def _may_pass(error: FormCenterError) -> bool:
    if isinstance(error, Refusal):
        return error.status in PROXY_GAVE_UP or error.reason == "directory_down"
    return isinstance(error, Unreachable)


def _data_of(reply: requests.Response) -> Any:
    try:
        envelope = reply.json()
    except requests.JSONDecodeError:
        envelope = None
    match envelope:
        case {"code": 0, "data": data} if reply.status_code == 200:
            return data
        case {"code": int(code), "msg": str()} if code:
            raise refusal_for(reply.status_code, envelope, reply.headers.get("Retry-After", ""))
    raise _foreign(reply)


def _foreign(reply: requests.Response) -> FormCenterError:
    kind = Unreachable if reply.status_code in PROXY_GAVE_UP else BadReply
    return kind(f"{reply.url} answered HTTP {reply.status_code}, but not as Form Center does")


def _write(reply: requests.Response, path: Path) -> None:
    if reply.status_code != 200:
        _data_of(reply)  # raises the refusal
    if "Content-Disposition" not in reply.headers:
        raise _foreign(reply)
    reply.raw.enforce_content_length = True  # urllib3 1 would take a file that broke off for a whole one
    with path.open("wb") as file:
        file.writelines(reply.iter_content(256 * 1024))
