"""The rows of a CSV file, whichever separator it has, and those of cells on the clipboard."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from django.utils.translation import gettext as _

from formcenter.errors import BadRequest
from spreadsheets.reading import errors, limits
from spreadsheets.writing.csv_text import restored

SEPARATORS = ",\t;|，"
SAMPLE_LENGTH = 100_000

_names_separator = re.compile(r'"?sep=([^"\r\n])"?(?=[\r\n])', re.IGNORECASE).match
_text_formula = re.compile(r'="([^"]*)"').fullmatch
"""Some programs write a code as `="007"`, to stop Excel from reading it as a number."""
_copied_cells = re.compile(r'(?:"((?:[^"]|"")*+)"|([^\t\r\n]*))(\t|\r\n?|\n|\Z)').finditer


def clipboard_rows(text: str) -> Iterator[list[object]]:
    """Not by `csv`: Excel quotes a cell with a line break, but leaves one like `"A" wing` as it is."""
    row: list[object] = []
    for cell in _copied_cells(text.removeprefix("\ufeff")):
        row.append(cell[2] if cell[1] is None else cell[1].replace('""', '"').replace("\r\n", "\n"))
        if cell[3] != "\t":
            yield row
            row = []


def csv_rows(text: str) -> Iterator[tuple[str, list[object], bool]]:
    """Like `workbook_rows`, for one sheet without a title."""
    if named := _names_separator(text):
        separator, text = named[1], text[named.end() :]
    else:
        separator = max(SEPARATORS, key=lambda each: _regularity(text[:SAMPLE_LENGTH], each))
    if text.count(separator) > 2 * limits.MAX_CELLS:
        raise errors.too_many_cells()
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    number = 0
    try:
        for row in csv.reader(lines, delimiter=separator, strict=True):
            number += 1
            yield "", [_unescaped(cell) if cell.startswith(("'", "=")) else cell for cell in row], False
    except csv.Error:
        message = _("Row %(row)d has a quotation mark that is not closed, or a cell that is too long.")
        raise BadRequest("not_a_sheet", message % {"row": number + 1}) from None


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """How many of the first rows the separator cuts into the same number of cells, and that number."""
    rows = islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), 2 * limits.HEADER_WITHIN)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _unescaped(cell: str) -> str:
    return found[1] if (found := _text_formula(cell)) else restored(cell)
