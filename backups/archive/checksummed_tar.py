"""A tar file whose last member lists the checksums of the others, as `sha256sum` writes them."""

import hashlib
import io
import tarfile
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from django.utils.translation import gettext as _

from formcenter.errors import BadRequest
from spreadsheets.writing.zip_stream import chunks_of

SUMS = "SHA256SUMS"


class DamagedArchive(BadRequest):
    def __init__(self, cause: str) -> None:
        super().__init__("bad_archive", _("This is not a whole backup: %(cause)s") % {"cause": cause})


class Writer:
    def __init__(self, tar: tarfile.TarFile, sums: IO[bytes]) -> None:
        self._tar, self._sums = tar, sums

    def add(self, name: str, content: IO[bytes]) -> None:
        self._sums.write(_sum_line(name, content))
        _append(self._tar, name, content)


@contextmanager
def writer(output: IO[bytes]) -> Iterator[Writer]:
    with TemporaryFile() as sums, tarfile.open(fileobj=output, mode="w") as tar:
        yield Writer(tar, sums)
        _append(tar, SUMS, sums)


def members(path: Path) -> Generator[tuple[str, int, IO[bytes]], None, None]:
    """Yields each member's name, size and content, in order."""
    try:
        with tarfile.open(path, "r:") as tar:
            while member := tar.next():
                _clear_member_cache(tar)
                if member.offset_data + member.size > path.stat().st_size:
                    raise _truncated()
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name, member.size, content
    except tarfile.TarError:
        raise _truncated() from None


def verify(path: Path) -> None:
    """Check that every byte a restore would read is as it was written, and nothing is missing or added."""
    with TemporaryFile() as found:
        name = ""
        for name, _size, content in members(path):
            if name == SUMS:
                _compare(found, content)
            else:
                found.write(_sum_line(name, content))
    if name != SUMS:
        raise _truncated()


def _truncated() -> DamagedArchive:
    return DamagedArchive(_("it is cut off or broken, or is some other file."))


def _compare(found: IO[bytes], listed: IO[bytes]) -> None:
    found.seek(0)
    for computed, expected in zip_longest(found, listed):
        if computed != expected:
            name = (expected or computed).partition(b"  ")[2].decode(errors="replace").strip()
            raise DamagedArchive(_("%(name)s does not match its checksum.") % {"name": name})


def _sum_line(name: str, content: IO[bytes]) -> bytes:
    digest = hashlib.sha256()
    for chunk in chunks_of(content):
        digest.update(chunk)
    return f"{digest.hexdigest()}  {name}\n".encode(errors="replace")


def _append(tar: tarfile.TarFile, name: str, content: IO[bytes]) -> None:
    member = tarfile.TarInfo(name)
    content.seek(0, io.SEEK_END)
    member.size, member.mode, member.mtime = content.tell(), 0o600, int(time.time())
    content.seek(0)
    tar.addfile(member, content)
    _clear_member_cache(tar)


def _clear_member_cache(tar: tarfile.TarFile) -> None:
    """`TarFile` remembers every member that it has seen, and there is one for every upload."""
    tar.members.clear()  # type: ignore[attr-defined]
