"""The writers' rules, one cell at a time, as a reference for the fast ones."""

import codecs
import csv
import io
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from django.utils.translation import gettext
from hypothesis import strategies as st
from openpyxl.utils import get_column_letter

from spreadsheets.writing.book import Highlighted, Link, Marked
from spreadsheets.writing.xlsx_parts import Style

FORBIDDEN = r"\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
ZERO = datetime.fromisoformat("1899-12-30")


def csv_bytes(rows):
    def field(cell):
        if isinstance(cell, str):
            return "'" + cell if re.match(r"'*([\t\r\n]|\s*[-=+@＝＋－＠])", cell) else cell
        return decimal(cell) if isinstance(cell, float) else cell

    csv.writer(text := io.StringIO()).writerows(map(field, row) for row in rows)
    return codecs.BOM_UTF8 + text.getvalue().encode()


def sheet_data(header, rows):
    """What is between the tags of `sheetData`."""
    lines = [[text_xml(name, Style.HEADER) for name in header], *(map(cell_xml, row) for row in rows)]
    return "".join(
        f'<row r="{number}">'
        + "".join(f'<c r="{get_column_letter(at)}{number}"{xml}' for at, xml in enumerate(line, 1))
        + "</row>"
        for number, line in enumerate(lines, 1)
    ).encode()


def written_sheet_data(archive, number=1):
    sheet = archive.read(f"xl/worksheets/sheet{number}.xml")
    return sheet.partition(b"<sheetData>")[2].partition(b"</sheetData>")[0]


def decimal(number):
    return f"{Decimal(repr(number)).normalize():f}" if isinstance(number, float) else str(number)


def cell_xml(cell):
    match cell:
        case None | "":
            return "/>"
        case bool() | str():
            return text_xml(str(cell))
        case int() | float():
            return number_xml(cell, Style.WHOLE_NUMBER if abs(cell) >= 10**11 and not cell % 1 else None)
        case Link():
            return text_xml(cell.text, Style.LINK)
        case Marked():
            return (text_xml if isinstance(cell.content, str) else number_xml)(cell.content, Style.MARKED)
        case Highlighted():
            return number_xml(cell.number, Style.HIGHLIGHTED)
    return moment_xml(cell)


def moment_xml(cell):
    if isinstance(cell, time):
        return number_xml((datetime.combine(ZERO, cell) - ZERO) / timedelta(1), Style.TIME)
    if cell.toordinal() < date(1900, 3, 1).toordinal():
        return text_xml(str(cell))
    if isinstance(cell, datetime):
        return number_xml((cell - ZERO) / timedelta(1), Style.DATETIME)
    return number_xml((cell - ZERO.date()).days, Style.DATE)


def number_xml(number, style):
    return (f' s="{style:d}"' if style else "") + f"><v>{decimal(number)}</v></c>"


def text_xml(text, style=Style.TEXT):
    if len(units := text.encode("utf-16-le")) > 2 * 32_767:
        notice = gettext("…[cut here: a cell holds no more]")
        text = units[: 2 * (32_767 - len(notice))].decode("utf-16-le", "ignore") + notice
    space = ' xml:space="preserve"' if set(text) & set(" \t\r\n") else ""
    odd = rf"[{FORBIDDEN}]|_(?=x[0-9A-Fa-f]{{1,4}}[_{FORBIDDEN}])"
    text = re.sub(odd, lambda found: f"_x{ord(found[0]):04X}_", text)
    for character, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\r", "&#13;")):
        text = text.replace(character, entity)
    return f' s="{style:d}" t="inlineStr"><is><t{space}>{text}</t></is></c>'


HOSTILE_PIECES = [
    *"\0\x01\x0b\x1c\x1f\x7f\x85\xa0\u2028\u3000\ufffe\uffff\t\r\n ,\"'&<>=+-@＝＋－＠%_、aT字😀",
    *("_x", "_x0041_", "_x1", "%b", ".0,", '","', "</t></is></c>", "]]>", "null"),
]
HOSTILE = st.lists(st.sampled_from(HOSTILE_PIECES), max_size=3).map("".join)
