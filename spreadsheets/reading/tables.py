"""Finds the table on a worksheet: its header, which may be below a title, and the rows under it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from formcenter.errors import BadRequest
from spreadsheets.reading import errors, limits
from spreadsheets.reading.cells import is_blank
from spreadsheets.reading.worksheets import Line, Worksheet

IsKnown = Callable[[str], bool]
"""Whether a heading is one that the caller expects."""


@dataclass(frozen=True)
class Table:
    title: str
    header_row: int
    headings: Sequence[str]
    """From column A on; empty where a column has none."""
    lines: Sequence[Line]
    sheets: Sequence[str]
    """The titles of all the file's worksheets."""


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
    known = [sum(map(is_known, set(_headings(line)) - {""})) for _page, line in candidates]
    if any(known):
        worksheet, header = candidates[known.index(max(known))]
    else:
        worksheet = candidates[0][0]
        lines = [line for each, line in candidates if each is worksheet]
        fullest = max(map(_filled, lines))
        header = next(line for line in lines if _filled(line) * 2 > fullest)
    # A list made for printing repeats its header, and so does a header that is merged down.
    repeated = header.cells if _filled(header) > 1 else None
    below = [line for line in worksheet.lines if line.number > header.number and line.cells != repeated]
    if len(below) > limits.MAX_ROWS:
        raise errors.too_many_cells((below[-1].number, len(header.cells)))
    return Table(
        worksheet.title, header.number, _headings(header), below, [each.title for each in worksheets]
    )


def _headings(line: Line) -> list[str]:
    return [
        "" if is_blank(cell) else str(cell).removesuffix(".0" if isinstance(cell, float) else "").strip()
        for cell in line.cells
    ]


def _filled(line: Line) -> int:
    return sum(not is_blank(cell) for cell in line.cells)
