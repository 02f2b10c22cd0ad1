"""The appearance of an .xlsx file's sheets.

A sheet's tags are found by patterns, since an XML parser that calls Python for each cell would take several
times as long as all the rest of the reading.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping
from functools import cache
from typing import IO
from xml.etree import ElementTree

from spreadsheets.reading.workbook.appearance import MIN_COLUMN_WIDTH, MIN_ROW_HEIGHT, Appearance
from spreadsheets.reading.workbook.number_formats import NumberFormat, formats_by_style

CHUNK = 1024 * 1024
ROOT = re.compile(rb"<([\w.-]+:)?worksheet\b")
ROW_NUMBER = re.compile(rb"""\sr\s*=\s*["'](\d+)""")
COLUMN_NAME = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)""")
STYLE = re.compile(rb"""\ss\s*=\s*["'](\d+)""")
HIDDEN = re.compile(rb"""hidden\s*=\s*["'](?:1|true)""")
HEIGHT = re.compile(rb"""ht(?<=\sht)\s*=\s*["'](\d*\.?\d+)""")
COLUMN_SETTING = re.compile(rb"""\s(min|max|width)\s*=\s*["'](\d{1,9}(?:\.\d+)?)""")


class Xlsx:
    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._names = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}
        book = next(iter(self._related("", "officeDocument").values()), "xl/workbook.xml")
        paths = self._related(book, "worksheet")
        self._sheets = [
            next((paths.get(key) for name, key in sheet.items() if name.endswith("}id")), None)
            for sheet in self._xml(book).iterfind("{*}sheets/{*}sheet")
        ]
        styles = self._xml(posixpath.join(posixpath.dirname(book), "styles.xml"))
        self._formats = formats_by_style(
            (int(style.get("numFmtId") or 0) for style in styles.iterfind("{*}cellXfs/{*}xf")),
            {
                int(each.get("numFmtId") or 0): each.get("formatCode", "")
                for each in styles.iterfind("{*}numFmts/{*}numFmt")
            },
        )

    def appearance(self, sheet: int) -> Appearance:
        if sheet >= len(self._sheets) or not (path := self._sheets[sheet]):
            return Appearance()  # calamine also reads .xlsb and .ods, which have other parts
        with self._archive.open(self._names[path]) as xml:
            return _appearance(xml, self._formats)

    def _xml(self, path: str) -> ElementTree.Element:
        is_there = path in self._names and not path.endswith(".bin")
        return ElementTree.fromstring(
            self._archive.read(self._names[path]).strip() if is_there else "<none/>"
        )

    def _related(self, path: str, kind: str) -> dict[str, str]:
        """The paths of the parts of one kind that a part refers to, by their ids."""
        folder, name = posixpath.split(path)
        return {
            each.attrib["Id"]: posixpath.normpath(posixpath.join(folder, each.attrib["Target"]))
            .lstrip("/")
            .lower()
            for each in self._xml(posixpath.join(folder, "_rels", f"{name}.rels"))
            if each.get("Type", "").endswith(f"/{kind}")
        }


def _appearance(xml: IO[bytes], formats: Mapping[int, NumberFormat]) -> Appearance:
    root = ROOT.search(start := xml.read(CHUNK))
    opening = b"<" + re.escape(root[1] or b"" if root else b"")
    cell = re.compile(opening + rb"c(?=[\s/>])([^>]*)")
    styles = b"|".join(b"%d" % style for style in formats)
    # Cells of the first style need not name it.
    wanted = cell if 0 in formats else re.compile(rb"""s\s*=\s*["'](?:%b)["'][^<>]*""" % styles)
    appearance, index = Appearance(), -1
    # What follows `<row` or `<col`. A sheet's columns are described before its rows.
    for row in _pieces(start, xml, re.compile(opening + rb"(?:row(?=[\s/>])|(?=col\s))")):
        tag = row[: row.find(b">")]
        if tag.startswith(b"col"):
            said = {name: float(value) for name, value in COLUMN_SETTING.findall(tag)}
            first, last = (int(said.get(name, 0)) - 1 for name in (b"min", b"max"))
            appearance.note_columns(
                first, last, bool(HIDDEN.search(tag)), said.get(b"width", MIN_COLUMN_WIDTH)
            )
            continue
        index = int(number[1]) - 1 if (number := ROW_NUMBER.search(tag)) else index + 1
        if HIDDEN.search(tag) or ((height := HEIGHT.search(tag)) and float(height[1]) < MIN_ROW_HEIGHT):
            appearance.hidden_rows.add(index)
        column, position = -1, 0
        for found in wanted.finditer(row) if formats else ():
            if not (this := cell.match(row, row.rfind(b"<", 0, found.start() + 1))):
                continue
            if name := COLUMN_NAME.search(this[1]):
                column = _column(name[1])
            else:  # a cell without a reference follows the one before it
                for each in cell.findall(row, position, this.end()):
                    column = _column(name[1]) if (name := COLUMN_NAME.search(each)) else column + 1
            position = this.end()
            if number_format := formats.get(int(style[1]) if (style := STYLE.search(this[1])) else 0):
                appearance.formats[index][column] = number_format
    return appearance


def _pieces(start: bytes, rest: IO[bytes], separator: re.Pattern[bytes]) -> Iterator[bytes]:
    """What follows each separator, without holding the whole file."""
    pieces, skipped = separator.split(start), 1
    while more := rest.read(max(CHUNK, len(pieces[-1]))):
        yield from pieces[skipped:-1]
        skipped = skipped if len(pieces) == 1 else 0
        pieces = separator.split(pieces[-1] + more)
    yield from pieces[skipped:]


@cache
def _column(name: bytes) -> int:
    number = 0
    for letter in name.upper():
        number = number * 26 + letter - ord("A") + 1
    return number - 1
