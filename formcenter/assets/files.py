"""Every static file, read once, so that a file replaced on disk is never served under its old address.

An address is `/static/<digest>/<path>`, with one digest for each top folder. So relative imports and `url()`s
stay within one release, and a folder that an upgrade leaves alone stays cached.
"""

import gzip
import hashlib
import mimetypes
import posixpath
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from django.conf import settings
from django.contrib.staticfiles.storage import StaticFilesStorage

from formcenter.assets.catalogues import build_catalogues
from formcenter.assets.sources import read_sources
from formcenter.compression import accepts_gzip

# Not the machine's own table, which may lack these or give a type that browsers refuse for a module.
TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".js": "text/javascript",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}
COMPRESSED_TYPES = ("text/", "image/svg", "application/json")


@dataclass(frozen=True)
class StaticReply:
    status: int
    headers: Mapping[str, str]
    body: bytes


class StaticFile:
    def __init__(self, name: str, content: bytes) -> None:
        self.content = content
        self.type = TYPES.get(posixpath.splitext(name)[1], "application/octet-stream")

    @cached_property
    def plain(self) -> StaticReply:
        return self._reply(self.content, {})

    @cached_property
    def compressed(self) -> StaticReply:
        if not self.type.startswith(COMPRESSED_TYPES):
            return self.plain
        body = gzip.compress(self.content, compresslevel=6, mtime=0)
        return (
            self._reply(body, {"Content-Encoding": "gzip"}) if len(body) < len(self.content) else self.plain
        )

    def _reply(self, body: bytes, encoding: dict[str, str]) -> StaticReply:
        headers = {
            "Content-Type": f"{self.type}; charset=utf-8" if self.type.startswith("text/") else self.type,
            "Content-Length": str(len(body)),
            "Cache-Control": "public, max-age=31536000, immutable",
            "Vary": "Accept-Encoding",
            "X-Content-Type-Options": "nosniff",
        }
        return StaticReply(200, headers | encoding, body)


class StaticFiles:
    def __init__(self, sources: Mapping[str, bytes]) -> None:
        self.sources = sources
        digests = defaultdict[str, "hashlib._Hash"](hashlib.sha256)
        for name in sorted(sources):
            digests[_top(name)].update(f"{name}\0{len(sources[name])}\0".encode() + sources[name])
        self._roots = {top: f"{settings.STATIC_URL}{each.hexdigest()[:12]}/" for top, each in digests.items()}
        self.by_url = {self.url(name): StaticFile(name, content) for name, content in sources.items()}

    def url(self, name: str) -> str:
        return self._roots.get(_top(name), settings.STATIC_URL) + name


def _top(name: str) -> str:
    return name.partition("/")[0]


@cache
def load() -> StaticFiles:
    """`serve` calls this before it forks. After that, nothing here touches the disk."""
    sources = read_sources()
    return StaticFiles(sources | build_catalogues(sources))


def static_reply(path: str, accept_encoding: str) -> StaticReply | None:
    """None for anything but a file of this release. Each file is compressed when it is first asked for."""
    file = load().by_url.get(path)
    if file is None:
        return None
    return file.compressed if accepts_gzip(accept_encoding) else file.plain


class ContentNamedStorage(StaticFilesStorage):
    """Gives `{% static %}` its addresses."""

    def url(self, name: str | None) -> str:
        return load().url(name or "")
