"""One parent's phone, with an empty cache."""

import asyncio
import io
import time
from collections.abc import Iterable
from functools import cache
from random import Random
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

import orjson
from PIL import Image
from urllib3 import encode_multipart_formdata

from benchmarks import survey
from benchmarks.rush import pages
from benchmarks.rush.connections import Connections, Reply
from benchmarks.rush.schools import CHOSEN_PASSWORD, School

BROWSER_HEADERS = (
    "Host: 127.0.0.1\r\nAccept: */*\r\nAccept-Encoding: gzip, deflate\r\nAccept-Language: zh-CN,zh;q=0.9\r\n"
    "User-Agent: Mozilla/5.0 (Linux; Android 13) AppleWebKit/537.36 (KHTML, like Gecko) Mobile\r\n"
)


class Failed(Exception):
    """A reply that is neither what the phone asked for nor "one moment"."""


@cache
def photo_upload() -> tuple[bytes, str]:
    """A body with a JPEG file of about 4 MB, and its type."""
    noise, file = Image.frombytes("RGB", (2100, 1600), Random(0).randbytes(2100 * 1600 * 3)), io.BytesIO()
    noise.save(file, "JPEG", quality=95)
    return encode_multipart_formdata({"file": ("示例.jpg", file.getvalue(), "image/jpeg")})


class Phone:
    def __init__(self, school: School, number: int, pause: float = 0) -> None:
        """`pause` is the seconds that each bit of typing takes."""
        self.school, self.number, self._pause = school, number, pause
        self.connections = Connections(school.server.port)
        self.cookies: dict[str, str] = {}
        self.cached: set[str] = set()
        self.requests = self.refusals = 0
        self.waited = 0.0
        self.answer_id: str | None = None

    async def visit(self) -> None:
        """From the link to the receipt. All of it but the typing counts as waiting."""
        started = time.perf_counter()
        await self.open_link()
        schema = await self.api("GET", f"resolve?formUuid={self.school.form_uuid}")
        about = {"formUuid": self.school.form_uuid, "subjectId": schema["filling"]["subjects"][-1]["userId"]}
        draft, values = f"answer/draft?{urlencode(about)}", survey.values(self.number)
        content = {"values": values, "version": schema["version"]}
        await self.api("GET", draft)
        await self._type()
        await self.api("PUT", draft, content)
        if self.number % 10 == 9:
            upload = self._data_of(await self.send("POST", "/api/form/file/upload", *photo_upload()))
            values["photo"] = [{key: upload[key] for key in ("id", "key", "fileName")}]
        await self._type()
        await self.api("PUT", draft, content)
        await self._type()
        receipt = await self.api("POST", "answer/submit", about | content | {"requestId": uuid4().hex})
        self.answer_id = receipt["answerId"]
        self.waited += time.perf_counter() - started

    async def open_link(self) -> None:
        """Fills in the login and password pages, if they come."""
        path, page = await self._open(f"/f/u/{self.school.form_uuid}")
        for _page in ("login", "password"):
            if path.startswith(("/login", "/password")):
                await self._type()
                body = urlencode(self._filled_in(pages.inputs_in(page))).encode()
                reply = await self.send("POST", path, body, "application/x-www-form-urlencoded")
                if reply.status != 302:
                    raise Failed(f"{path}: {reply.status}, and no redirect")
                path, page = await self._open(reply.headers["location"])

    async def api(self, method: str, path: str, body: object = None) -> Any:
        sent = b"" if body is None else orjson.dumps(body)
        return self._data_of(await self.send(method, f"/api/form/{path}", sent, "application/json"))

    async def send(self, method: str, path: str, body: bytes = b"", content_type: str = "") -> Reply:
        """Comes back after a "one moment", as the pages do."""
        while True:
            self.requests += 1
            reply = await self.connections.exchange(self.head(method, path, len(body), content_type), body)
            self.cookies.update(cookie.partition("=")[::2] for cookie in reply.cookies)
            if reply.status < 400:
                return reply
            if reply.status != 503 or "retry-after" not in reply.headers:
                raise Failed(f"{method} {path}: {reply.status} {reply.body[:300].decode(errors='ignore')}")
            self.refusals += 1
            await asyncio.sleep(int(reply.headers["retry-after"]) + Random().random())

    def head(self, method: str, path: str, size: int = 0, content_type: str = "") -> bytes:
        head = f"{method} {path} HTTP/1.1\r\n{BROWSER_HEADERS}"
        if self.cookies:
            head += f"Cookie: {'; '.join(map('='.join, self.cookies.items()))}\r\n"
        if path.startswith("/api/"):
            head += f"X-Requested-With: XMLHttpRequest\r\nX-CSRFToken: {self.cookies['csrftoken']}\r\n"
        if size:
            head += f"Content-Type: {content_type}\r\nContent-Length: {size}\r\n"
        return f"{head}\r\n".encode()

    async def _open(self, path: str) -> tuple[str, str]:
        while (reply := await self.send("GET", path)).status == 302:
            path = reply.headers["location"]
        await self._load(pages.files_in(page := reply.body.decode()))
        return path, page

    async def _load(self, paths: Iterable[str]) -> None:
        async def load(path: str) -> None:
            await self._load(pages.imports_in(path, (await self.send("GET", path)).body))

        if missing := set(paths) - self.cached:
            self.cached |= missing
            await asyncio.gather(*map(load, missing))

    def _filled_in(self, inputs: dict[str, str]) -> dict[str, str]:
        typed = {"username": self.school.parents[self.number]}
        typed |= dict.fromkeys(["password", "old_password"], self.school.password)
        typed |= dict.fromkeys(["new_password", "repeated"], CHOSEN_PASSWORD)
        return {name: typed.get(name, value) for name, value in inputs.items()}

    async def _type(self) -> None:
        await asyncio.sleep(self._pause)
        self.waited -= self._pause

    @staticmethod
    def _data_of(reply: Reply) -> Any:
        return orjson.loads(reply.body)["data"]
