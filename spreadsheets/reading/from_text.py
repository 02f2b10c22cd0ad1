"""The rows of a file that is text, whatever its name says."""

import re
from collections.abc import Iterator

import chardet

from spreadsheets.reading import errors
from spreadsheets.reading.from_csv import csv_rows
from spreadsheets.reading.from_html import html_rows

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
"""Each one more makes a short file likelier to be misread."""

_is_another_format = re.compile(r"\s*+(%PDF|\{\\rtf|\[?\s*+\{\s*+\")|[^\0]*+\0").match
_is_web_archive = re.compile(r"(?is)(?=.{0,2000}^content-type: *multipart/related)\s*+[\w-]+:", re.M).match
_is_markup = re.compile(r"(?i)\s*+(<[?!a-z]|[^,\t\n\"]{0,200}<table\b)").match
_is_xml_workbook = re.compile(r"(?s).{0,2000}?<(\w+:)?Workbook\s").match


def text_rows(content: bytes) -> Iterator[tuple[str, list[object], bool]]:
    """Like `workbook_rows`."""
    text = _decoded(content)
    if _is_another_format(text):
        raise errors.not_a_sheet()
    if _is_web_archive(text):
        raise errors.unread_format("MHTML")
    if not _is_markup(text):
        return csv_rows(text)
    if _is_xml_workbook(text):
        raise errors.unread_format("Excel 2003 XML")
    return html_rows(text)


def _decoded(content: bytes) -> str:
    encoding = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=ENCODINGS, no_match_encoding=None
    )["encoding"]
    if not encoding:
        raise errors.not_a_sheet()
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise errors.not_a_sheet() from None
