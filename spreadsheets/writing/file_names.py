"""Names that Windows, macOS and Linux all take, made from text that people typed."""

import re
import unicodedata
from collections import Counter

MAX_NAME_BYTES = 200
# Also # and %, which would break a link to the file, and the controls that reverse the text's direction.
UNSAFE = re.compile(r'[\\/:*?"<>|#%\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]+')
DEVICE = re.compile(r"(?=(?:CON|PRN|AUX|NUL|COM[\d¹²³]|LPT[\d¹²³]) *(?:\.|$))", re.IGNORECASE)
EXTENSION = re.compile(r"(?:\.tar)?\.[A-Za-z0-9]{1,10}$")


def safe_name(text: str, max_bytes: int = MAX_NAME_BYTES) -> str:
    """One component of a path."""
    name = UNSAFE.sub("_", " ".join(unicodedata.normalize("NFC", text).split())).lstrip(". ")
    name = name.encode()[:max_bytes].decode(errors="ignore").rstrip(". ")
    return f"_{name}" if not name or DEVICE.match(name) else name


def split_extension(file_name: str) -> tuple[str, str]:
    found = EXTENSION.search(file_name)
    return (file_name[: found.start()], found[0]) if found else (file_name, "")


class Paths:
    """Hands out paths that stay distinct on a disk that ignores case."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._repeats: Counter[str] = Counter()
        self._folders: dict[tuple[str, str], str] = {}

    def new(self, folder: str, stem: str, extension: str = "") -> str:
        """A path that nothing has yet. `folder` is empty, or came from this object."""
        start = f"{folder}/{safe_name(stem)}" if folder else safe_name(stem)
        path = start + extension
        wanted = path.casefold()
        while path.casefold() in self._taken:
            self._repeats[wanted] += 1
            path = f"{start} ({self._repeats[wanted] + 1}){extension}"
        self._taken.add(path.casefold())
        return path

    def folder(self, parent: str, name: str) -> str:
        """The same path each time for the same name."""
        if (parent, name) not in self._folders:
            self._folders[parent, name] = self.new(parent, name)
        return self._folders[parent, name]
