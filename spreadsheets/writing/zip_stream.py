"""A zip file that is sent as it is written."""

from collections.abc import Iterable, Iterator
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.utils import timezone
from isal import isal_zlib

CHUNK_SIZE = 256 * 1024


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(CHUNK_SIZE), b"")


class _Buffer:
    """A file that cannot seek, so that `zipfile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, piece: bytes) -> int:
        self._pieces.append(piece)
        return len(piece)

    def flush(self) -> None: ...

    def close(self) -> None: ...

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


class ZipStream:
    """Only `end` writes the zip's directory, so a stream that broke off opens in no program."""

    def __init__(self, compress: bool) -> None:
        self._compress = compress
        self._buffer = _Buffer()
        self._zip = ZipFile(self._buffer, "w")
        self._began = timezone.localtime().timetuple()[:6]

    def add(self, path: str, chunks: Iterable[bytes], size: int = 0) -> Iterator[bytes]:
        """One piece, maybe empty, for each chunk. `size` must be given if it could reach 2 GiB."""
        entry = ZipInfo(path, self._began)
        entry.file_size = size
        entry.external_attr = 0o644 << 16
        # Deflated even at level 0: some programs cannot read a stored entry whose size comes after it.
        entry.compress_type = ZIP_DEFLATED
        entry._compresslevel = int(self._compress)  # type: ignore[attr-defined]  # public from Python 3.13
        with self._zip.open(entry, "w") as file:
            if self._compress:
                # Four times as fast as zlib's level 1, and as small. With more memory it holds output back.
                file._compressor = isal_zlib.compressobj(1, wbits=-15, memLevel=2)  # type: ignore[attr-defined]
            for chunk in chunks:
                file.write(chunk)
                yield self._buffer.take()

    def end(self) -> bytes:
        self._zip.close()
        return self._buffer.take()
