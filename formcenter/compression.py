"""gzip for replies."""

import re
import struct
import zlib
from collections.abc import Iterable
from functools import lru_cache

GZIP = re.compile(r"(?:^|,)\s*gzip\s*(?:;\s*q=(?:1|0\.0*[1-9])[\d.]*\s*)?(?:,|$)", re.IGNORECASE)
GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"


def accepts_gzip(accept_encoding: str) -> bool:
    return bool(GZIP.search(accept_encoding[:200]))


def gzip_parts(body: bytes, parts: Iterable[bytes]) -> bytes:
    """`body` as gzip, with only `parts` compressed, each by itself. They are in it, in this order.

    So a part that many replies share is compressed once. And the rest is stored as it is, so that the reply's
    length tells nothing of a secret beside text that someone else chose (BREACH).
    """
    blocks, rest = [GZIP_HEADER], body
    for part in parts:
        before, _, rest = rest.partition(part)
        blocks += [_deflated(before, level=0), _compressed(part)]
    trailer = struct.pack("<II", zlib.crc32(body), len(body))
    return b"".join([*blocks, _deflated(rest, level=0, end=zlib.Z_FINISH), trailer])


@lru_cache(maxsize=32)
def _compressed(part: bytes) -> bytes:
    return _deflated(part, level=6)


def _deflated(content: bytes, level: int, end: int = zlib.Z_SYNC_FLUSH) -> bytes:
    """Blocks that refer to nothing before them and end on a byte, so that they can be joined."""
    deflater = zlib.compressobj(level, wbits=-zlib.MAX_WBITS)
    return deflater.compress(content) + deflater.flush(end)
