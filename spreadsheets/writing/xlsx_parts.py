"""Every part of a workbook except its rows, made by openpyxl."""

import io
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import count
from unicodedata import east_asian_width
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from spreadsheets.writing.book import Sheet

TITLE_LENGTH = 31
NOT_IN_TITLES = re.compile(r"[\\/?*:\[\]'\x00-\x1f\ufffe\uffff]+|_(?=x[0-9A-Fa-f]{4}_)")
MIN_WIDTH, MAX_WIDTH = 20, 50
BOLD = Font(name="Calibri", size=11, bold=True)


class Style(IntEnum):
    """Indexes into the workbook's styles, which are numbered in the order of first use."""

    TEXT = 1
    HEADER = 2
    LINK = 3
    WHOLE_NUMBER = 4
    DATE = 5
    DATETIME = 6
    TIME = 7
    MARKED = 8
    HIGHLIGHTED = 9
    PREFACE = 10


STYLE_ATTRIBUTES: dict[Style, dict[str, object]] = {
    Style.TEXT: {"number_format": "@"},
    Style.HEADER: {
        "number_format": "@",
        "font": BOLD,
        "fill": PatternFill("solid", fgColor="FFE8EEF7"),
        "alignment": Alignment(vertical="center", wrap_text=True),
    },
    Style.LINK: {
        "number_format": "@",
        "font": Font(name="Calibri", size=11, color="FF0563C1", underline="single"),
    },
    Style.WHOLE_NUMBER: {"number_format": "0"},
    Style.DATE: {"number_format": "yyyy-mm-dd"},
    Style.DATETIME: {"number_format": "yyyy-mm-dd hh:mm:ss"},
    Style.TIME: {"number_format": "hh:mm:ss"},
    Style.MARKED: {"number_format": "@", "fill": PatternFill("solid", fgColor="FFFFC7CE")},
    Style.HIGHLIGHTED: {"font": BOLD, "fill": PatternFill("solid", fgColor="FFFFC7CE")},
    Style.PREFACE: {"number_format": "@", "font": BOLD},
}


def sheet_path(number: int) -> str:
    return f"xl/worksheets/sheet{number}.xml"


def cut_to_units(text: str, units: int) -> str:
    """Excel counts UTF-16 units, so an emoji is two."""
    return text.encode("utf-16-le")[: units * 2].decode("utf-16-le", "ignore")


def sheet_opening(sheet: Sheet) -> bytes:
    """A sheet's XML up to its first row: the widths and the frozen header."""
    workbook = Workbook(write_only=True)
    worksheet = workbook.create_sheet()
    worksheet.freeze_panes = f"A{len(sheet.preface) + 2}"
    for number, name in enumerate(sheet.header, 1):
        width = 4 + sum(2 if east_asian_width(character) in "WF" else 1 for character in name)
        column = worksheet.column_dimensions[get_column_letter(number)]
        column.width = min(max(width, MIN_WIDTH), MAX_WIDTH)
        if sheet.to_fill_in:
            column.number_format = "@"  # the first style in use, and so `Style.TEXT`
    return _saved(workbook).read(sheet_path(1)).partition(b"<sheetData")[0] + b"<sheetData>"


def other_parts(sheets: Sequence[tuple[str, str]]) -> Iterator[tuple[str, bytes]]:
    """Every file of the workbook but the sheets, given each sheet's wanted title and filled range."""
    workbook = Workbook(write_only=True)
    workbook.properties.creator = "Form Center"
    taken = {"history"}  # Excel reserves this title
    for title, filled in sheets:
        worksheet = workbook.create_sheet(_free_title(title, taken))
        worksheet.auto_filter.ref = filled
    for style, attributes in STYLE_ATTRIBUTES.items():
        cell = WriteOnlyCell(worksheet)
        for name, value in attributes.items():
            setattr(cell, name, value)
        if cell.style_id != style:  # asking for the id is what registers the style
            raise RuntimeError(f"openpyxl did not number {style!r} as expected")
    saved = _saved(workbook)
    return ((path, saved.read(path)) for path in saved.namelist() if not path.startswith("xl/worksheets/"))


def _free_title(wanted: str, taken: set[str]) -> str:
    clean = " ".join(NOT_IN_TITLES.sub(" ", wanted).split()) or "Sheet"
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    titles = (cut_to_units(clean, TITLE_LENGTH - len(ending)).rstrip() + ending for ending in endings)
    title = next(title for title in titles if title.casefold() not in taken)
    taken.add(title.casefold())
    return title


def _saved(workbook: Workbook) -> ZipFile:
    file = io.BytesIO()
    workbook.save(file)
    return ZipFile(file)
