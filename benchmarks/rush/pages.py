"""What a browser finds in a page or a script."""

import html
import re
from functools import lru_cache
from urllib.parse import urljoin

FILE = re.compile(r'<(?:link|script|img)\b[^>]*?\b(?:href|src)="(/[^"]+)"')
INPUT = re.compile(r'<input\b[^>]*?\bname="([^"]+)"(?:[^>]*?\bvalue="([^"]*)")?')
IMPORT = re.compile(r'^(?:import|export)\b[^;"(=]*"(\.[^"]+)"', re.MULTILINE)


def files_in(page: str) -> list[str]:
    return FILE.findall(page)


def inputs_in(page: str) -> dict[str, str]:
    """Those of the page's own form, not of the language switch above it."""
    return {name: html.unescape(value) for name, value in INPUT.findall(page.partition("<main")[2])}


@lru_cache(1000)
def imports_in(path: str, content: bytes) -> list[str]:
    found = IMPORT.findall(content.decode()) if path.endswith(".js") else []
    return [urljoin(path, each) for each in found]
