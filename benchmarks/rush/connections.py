"""A browser's connections to one host. A full client library would take more of the cores than the server."""

import asyncio
import gzip
from dataclasses import dataclass

CONNECTIONS_PER_HOST = 6

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


@dataclass(frozen=True)
class Reply:
    status: int
    headers: dict[str, str]
    cookies: list[str]
    sent: bytes

    @property
    def body(self) -> bytes:
        return gzip.decompress(self.sent) if "content-encoding" in self.headers else self.sent


class Connections:
    """They stay open until the server ends them, or `close`."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._idle: list[Connection] = []
        self._places = asyncio.Semaphore(CONNECTIONS_PER_HOST)

    async def exchange(self, head: bytes, body: bytes) -> Reply:
        async with self._places:
            while self._idle:
                try:
                    return await self._exchange_on(self._idle.pop(), head, body)
                except (ConnectionError, asyncio.IncompleteReadError):
                    continue  # the server had ended it; a browser takes another, too
            return await self._exchange_on(await asyncio.open_connection("127.0.0.1", self._port), head, body)

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

    async def _exchange_on(self, connection: Connection, head: bytes, body: bytes) -> Reply:
        reader, writer = connection
        try:
            if reader.at_eof() or writer.is_closing():
                raise ConnectionResetError
            writer.writelines([head, body])
            reply = await read_reply(reader)
        except BaseException:
            writer.close()
            raise
        if reply.headers.get("connection") == "close":
            writer.close()
        else:
            self._idle.append(connection)
        return reply


async def read_reply(reader: asyncio.StreamReader) -> Reply:
    status, *lines = (await reader.readuntil(b"\r\n\r\n"))[:-4].decode("latin-1").split("\r\n")
    pairs = [(name.lower(), value) for name, _, value in (line.partition(": ") for line in lines)]
    headers = dict(pairs)
    body = await reader.readexactly(int(headers.get("content-length", 0)))
    if "transfer-encoding" in headers:
        while size := int(await reader.readline(), 16):
            body += (await reader.readexactly(size + 2))[:-2]
        await reader.readline()
    cookies = [value.partition(";")[0] for name, value in pairs if name == "set-cookie"]
    return Reply(int(status.split()[1]), headers, cookies, body)
