"""Reads the apps' static folders, and what each script and stylesheet imports."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from django.contrib.staticfiles.finders import get_finders

UNUSED = [".*", "*~", "*.map", "redoc", "rest_framework"]
"""Editors' leftovers, and the megabytes that libraries ship and no page loads."""
SCRIPT_IMPORT = re.compile(
    rb"""^(?:import|export)\b(?:[^;"'`(=]*?\bfrom)?\s*["'](\.[^"']+)["']""", re.MULTILINE
)
STYLE_IMPORT = re.compile(rb'^@import "([\w./]+)";', re.MULTILINE)
COMMENT_LINES = re.compile(rb"^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/)$", re.MULTILINE)
"""ESLint keeps such lines out of template literals, where they would be text."""


def read_sources() -> dict[str, bytes]:
    """By static path. Of two apps' files with one path, the first app's counts."""
    sources: dict[str, bytes] = {}
    for finder in get_finders():
        for path, storage in finder.list(UNUSED):
            sources.setdefault(Path(path).as_posix(), Path(storage.path(path)).read_bytes())
    return {name: _as_served(sources, name) for name in sources}


def _as_served(sources: Mapping[str, bytes], name: str) -> bytes:
    if name.endswith(".css"):
        return joined(sources, name)
    is_our_script = name.startswith("web/") and name.endswith(".js")
    return without_comments(sources[name]) if is_our_script else sources[name]


def without_comments(script: bytes) -> bytes:
    """Blanks the lines that hold only a comment, so that an error still names the right line."""
    return COMMENT_LINES.sub(lambda found: b"\n" * found[0].count(b"\n"), script)


def joined(sources: Mapping[str, bytes], name: str) -> bytes:
    """A stylesheet with each `@import "…";` replaced by that file, which saves a request and a round."""
    return STYLE_IMPORT.sub(lambda found: joined(sources, _beside(name, found[1])), sources[name])


def with_imports(sources: Mapping[str, bytes], entries: Iterable[str]) -> list[str]:
    """The modules and all that they import, in the order in which a browser runs them."""
    seen, ordered = set(), []

    def visit(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for path in SCRIPT_IMPORT.findall(sources[name]):
                visit(_beside(name, path))
            ordered.append(name)

    for entry in entries:
        visit(entry)
    return ordered


def _beside(name: str, path: bytes) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path.decode()))
