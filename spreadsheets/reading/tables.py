"""Finds the table on a worksheet: its header, which may be below a title, and the rows under it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from formcenter.errors import BadRequest
from spreadsheets.reading import errors, limits
from spreadsheets.reading.headers import MAX_HEADER_ROWS, IsKnown, header_from, headings_of
from spreadsheets.reading.worksheets import Line, Worksheet


@dataclass(frozen=True)
class Table:
    title: str
    header_row: int
    """The first, if the header has several."""
    headings: Sequence[str]
    """From column A on; empty where a column has none."""
    lines: Sequence[Line]
    sheets: Sequence[str]
    """The titles of all the file's worksheets."""
    above: Sequence[Line]
    """The title, and whatever else is above the header."""
    hidden_columns: Collection[int]


def find_table(
    worksheets: Sequence[Worksheet],
    is_known: IsKnown = lambda heading: False,
    *,
    title: str | None = None,
    header_row: int | None = None,
) -> Table:
    """Looks on the worksheet with this title, else on the first that has the most known headings.

    Unless its row is given, the header is the first row with the most known headings. Where none is known,
    it is the first that is more than half as full as the fullest: a title fills a cell or two.
    """
    candidates = [
        (worksheet, line)
        for worksheet in worksheets
        if title in (None, worksheet.title)
        for line in worksheet.lines[: limits.HEADER_WITHIN]
        if header_row in (None, line.number)
    ]
    if not candidates:
        message = _("The file has no such sheet, or that row is not among its first %(limit)d filled ones.")
        raise BadRequest("header_not_found", message % {"limit": limits.HEADER_WITHIN})
    known = [sum(map(is_known, set(headings_of(line)) - {""})) for _page, line in candidates]
    if any(known):
        worksheet, header = candidates[known.index(max(known))]
    else:
        worksheet = candidates[0][0]
        lines = [line for each, line in candidates if each is worksheet]
        fullest = max(len(line.filled()) for line in lines)
        header = next(line for line in lines if len(line.filled()) * 2 > fullest)
    top, headings, height = _whole_header(worksheet, header, is_known, header_row)
    # A list made for printing repeats its header, and so does a header that is merged down.
    repeated = [line.cells for line in worksheet.lines[top : top + height] if len(line.filled()) > 1]
    below = [line for line in worksheet.lines[top + height :] if line.cells not in repeated]
    if len(below) > limits.MAX_ROWS:
        raise errors.too_many_cells((below[-1].number, len(header.cells)))
    titles = [each.title for each in worksheets]
    above, number = worksheet.lines[:top], worksheet.lines[top].number
    return Table(worksheet.title, number, headings, below, titles, above, worksheet.hidden_columns)


def _whole_header(
    worksheet: Worksheet, found: Line, is_known: IsKnown, header_row: int | None
) -> tuple[int, list[str], int]:
    """Where in the worksheet's lines it starts, its headings, and its height."""
    at = worksheet.lines.index(found)
    for top in range(at if header_row else max(at - MAX_HEADER_ROWS + 1, 0), at + 1):
        headings, height = header_from(worksheet.lines[top : top + MAX_HEADER_ROWS], is_known)
        if top + height > at:
            break
    return top, headings, height
