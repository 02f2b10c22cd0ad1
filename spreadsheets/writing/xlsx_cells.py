"""The XML of cells, from the closing quote of `r="A1"` on. This runs for every cell, so it must be fast."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from types import NoneType
from typing import Any

from django.utils.translation import gettext as _

from spreadsheets.writing.book import Highlighted, Link, Marked
from spreadsheets.writing.xlsx_parts import Style, cut_to_units

Encoded = tuple[bytes, Sequence[object]]
"""A template with one placeholder, and what each cell puts in it."""

MAX_CELL_LENGTH = 32_767
SHOWN_AS_EXPONENT = 10**11
ONE_DAY = timedelta(days=1)
DAY_ZERO = datetime.fromisoformat("1899-12-30")
FIRST_DAY = date(1900, 3, 1).toordinal()
"""Excel has no earlier date that it counts correctly."""

_NOT_XML = r"\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
# A character that XML forbids is written _xHHHH_, and so is the underscore of text that looks like that.
_TO_ESCAPE = re.compile(rf"[&<>\r{_NOT_XML}]|_(?=x[0-9A-Fa-f]{{1,4}}[_{_NOT_XML}])")
_MAY_NEED_ESCAPES = re.compile(rf"[&<>\r_{_NOT_XML}]")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_BLANK = b'"/>'


def column_xml(values: Sequence[Any]) -> Encoded:
    """A column of one type shares a template, so that its cells cost little Python each."""
    kinds = set(map(type, values))
    if len(kinds) == 1 and (str not in kinds or all(values)):
        return _encode(kinds.pop(), values)
    encoded: dict[object, bytes] = {None: _BLANK, "": _BLANK}
    distinct = set(values) - encoded.keys()
    for kind in set(map(type, distinct)):
        alike = [value for value in distinct if type(value) is kind]
        template, arguments = _encode(kind, alike)
        encoded.update(zip(alike, map(template.__mod__, arguments), strict=True))
    return b"%b", list(map(encoded.__getitem__, values))


def _encode(kind: type, values: Sequence[Any]) -> Encoded:
    if kind is int or kind is float:
        return _numbers(values)
    if issubclass(kind, date):
        return _dates(values)
    if kind is time:
        return _times(values)
    if kind is Link:
        return text_xml([link.text for link in values], Style.LINK)
    if kind is Marked:
        return _one_by_one([_marked(cell.content) for cell in values])
    if kind is Highlighted:
        return _styled(Style.HIGHLIGHTED, [cell.number for cell in values])
    if kind is NoneType:
        return b"%b", [_BLANK] * len(values)
    return text_xml(values if kind is str else list(map(str, values)))


def text_xml(texts: Sequence[str], style: Style = Style.TEXT) -> Encoded:
    joined = "".join(texts)
    if len(joined) > MAX_CELL_LENGTH // 2:
        texts = [_fitted(text) if len(text) > MAX_CELL_LENGTH // 2 else text for text in texts]
    if _MAY_NEED_ESCAPES.search(joined):
        texts = [_TO_ESCAPE.sub(_escaped, text) for text in texts]
    spaces = b' xml:space="preserve"' if any(space in joined for space in " \t\r\n") else b""
    return b'" s="%d" t="inlineStr"><is><t%b>%%b</t></is></c>' % (style, spaces), list(map(str.encode, texts))


def _fitted(text: str) -> str:
    if cut_to_units(text, MAX_CELL_LENGTH) == text:
        return text
    notice = _("…[cut here: a cell holds no more]")
    return cut_to_units(text, MAX_CELL_LENGTH - len(notice)) + notice


def _escaped(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"


def _styled(style: int, numbers: Sequence[float]) -> Encoded:
    return b'" s="%d"><v>%%r</v></c>' % style, numbers


def _one_by_one(cells: Sequence[Encoded]) -> Encoded:
    return b"%b", [template % argument for template, (argument,) in cells]


def _marked(content: str | float) -> Encoded:
    return text_xml([content], Style.MARKED) if isinstance(content, str) else _styled(Style.MARKED, [content])


def _numbers(numbers: Sequence[float]) -> Encoded:
    if max(map(abs, numbers)) < SHOWN_AS_EXPONENT:
        return b'"><v>%r</v></c>', numbers
    return _one_by_one([_styled(0 if number % 1 else Style.WHOLE_NUMBER, [number]) for number in numbers])


def _dates(days: Sequence[Any]) -> Encoded:
    if min(days).toordinal() < FIRST_DAY:
        return _one_by_one(
            [text_xml([str(day)]) if day.toordinal() < FIRST_DAY else _dates([day]) for day in days]
        )
    if isinstance(days[0], datetime):
        return _styled(Style.DATETIME, [(moment - DAY_ZERO) / ONE_DAY for moment in days])
    zero = DAY_ZERO.toordinal()
    return _styled(Style.DATE, [day.toordinal() - zero for day in days])


def _times(times: Sequence[time]) -> Encoded:
    return _styled(Style.TIME, [(datetime.combine(DAY_ZERO, each) - DAY_ZERO) / ONE_DAY for each in times])
