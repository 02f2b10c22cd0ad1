"""The XML of cells, from the closing quote of `r="A1"` on. This runs for every cell, so it must be fast."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import repeat
from operator import sub, truediv
from typing import Any

from django.utils.translation import gettext as _

from spreadsheets.writing.book import Highlighted, Link, Marked
from spreadsheets.writing.columns import encoded_column
from spreadsheets.writing.numbers import decimals
from spreadsheets.writing.xlsx_parts import Style, cut_to_units

MAX_CELL_LENGTH = 32_767
SHOWN_AS_EXPONENT = 10**11
ONE_DAY = timedelta(days=1)
DAY_ZERO = datetime.fromisoformat("1899-12-30")
FIRST_DAY = date(1900, 3, 1).toordinal()
"""Excel has no earlier date that it counts correctly."""

_NOT_XML = r"\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
# A character that XML forbids is written _xHHHH_, and so is the underscore of text that looks like that.
_TO_ESCAPE = re.compile(rf"[&<>\r{_NOT_XML}]|_(?=x[0-9A-Fa-f]{{1,4}}[_{_NOT_XML}])")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_ORDINARY_BYTES = bytes(byte for byte in range(256) if not _TO_ESCAPE.match(chr(byte)))
_has_space = re.compile(r"[ \t\r\n]").search
_BLANK = b'"/>'


class ColumnXml:
    """Encodes one column's cells, each followed by `after`. A cell's XML never depends on its neighbours."""

    def __init__(self, after: bytes = b"") -> None:
        self._after = after
        self.has_links = False

    def cells(self, cells: Sequence[Any]) -> Sequence[bytes]:
        return encoded_column(cells, self._alike, _BLANK + self._after)

    def _alike(self, kind: type, cells: Sequence[Any]) -> list[bytes]:
        if kind is int or kind is float:
            return self._numbers(cells)
        if issubclass(kind, date):
            return self._dates(cells)
        if kind is time:
            return self._styled(Style.TIME, _serials([datetime.combine(DAY_ZERO, each) for each in cells]))
        if kind is Link:
            self.has_links = True
            return self.texts([link.text for link in cells], Style.LINK)
        if kind is Marked:
            return [self._marked(cell.content) for cell in cells]
        if kind is Highlighted:
            return self._styled(Style.HIGHLIGHTED, [cell.number for cell in cells])
        texts = cells if kind is str else list(map(str, cells))
        if all(texts):
            return self.texts(texts)
        blank = _BLANK + self._after
        return [xml if text else blank for text, xml in zip(texts, self.texts(texts), strict=True)]

    def texts(self, texts: Sequence[str], style: Style = Style.TEXT) -> list[bytes]:
        joined = "\0".join(texts)
        if len(joined) > MAX_CELL_LENGTH // 2 and max(map(len, texts)) > MAX_CELL_LENGTH // 2:
            joined = "\0".join(texts := list(map(_fitted, texts)))
        listed = joined.encode()
        # Several times as fast as a search for `_TO_ESCAPE`. The separators count as odd bytes.
        has_odd_bytes = len(listed.translate(None, _ORDINARY_BYTES)) >= len(texts)
        if has_odd_bytes or "_x" in joined or "\ufffe" in joined or "\uffff" in joined:
            listed = "\0".join([_TO_ESCAPE.sub(_escaped, text) for text in texts]).encode()
        start, end = b'" s="%d" t="inlineStr"><is><t' % style, b"</t></is></c>" + self._after
        cells = _each_between(start + b">", listed, b"\0", end)
        if any(space in joined for space in " \t\r\n"):
            spaced = start + b' xml:space="preserve"'
            return [
                spaced + xml[len(start) :] if _has_space(text) else xml
                for text, xml in zip(texts, cells, strict=True)
            ]
        return cells

    def _styled(self, style: Style | None, numbers: Sequence[float]) -> list[bytes]:
        start = b'" s="%d"><v>' % style if style else b'"><v>'
        return _each_between(start, decimals(numbers), b",", b"</v></c>" + self._after)

    def _marked(self, content: str | float) -> bytes:
        if isinstance(content, str):
            return self.texts([content], Style.MARKED)[0]
        return self._styled(Style.MARKED, [content])[0]

    def _numbers(self, numbers: Sequence[float]) -> list[bytes]:
        if min(numbers) > -SHOWN_AS_EXPONENT and max(numbers) < SHOWN_AS_EXPONENT:
            return self._styled(None, numbers)
        both = zip(
            numbers, self._styled(None, numbers), self._styled(Style.WHOLE_NUMBER, numbers), strict=True
        )
        return [
            plain if abs(number) < SHOWN_AS_EXPONENT or number % 1 else long for number, plain, long in both
        ]

    def _dates(self, days: Sequence[Any]) -> list[bytes]:
        if isinstance(days[0], datetime):
            cells = self._styled(Style.DATETIME, _serials(days))
        else:
            zero = DAY_ZERO.toordinal()
            cells = self._styled(Style.DATE, [day.toordinal() - zero for day in days])
        if min(days).toordinal() >= FIRST_DAY:
            return cells
        return [
            self.texts([str(day)])[0] if day.toordinal() < FIRST_DAY else xml
            for day, xml in zip(days, cells, strict=True)
        ]


def _each_between(start: bytes, listed: bytes, separator: bytes, end: bytes) -> list[bytes]:
    """No XML holds a zero byte."""
    return (start + listed.replace(separator, end + b"\0" + start) + end).split(b"\0")


def _serials(moments: Sequence[datetime]) -> list[float]:
    return list(map(truediv, map(sub, moments, repeat(DAY_ZERO)), repeat(ONE_DAY)))


def _fitted(text: str) -> str:
    if cut_to_units(text, MAX_CELL_LENGTH) == text:
        return text
    notice = _("…[cut here: a cell holds no more]")
    return cut_to_units(text, MAX_CELL_LENGTH - len(notice)) + notice


def _escaped(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"
