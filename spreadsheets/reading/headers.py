"""A header of several rows, such as 父亲 over 姓名 and 电话. It goes by shape, since CSV keeps no merges."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby, zip_longest

from spreadsheets.reading.cells import is_blank
from spreadsheets.reading.worksheets import Line

IsKnown = Callable[[str], bool]
"""Whether a heading is one that the caller expects."""

JOINT = " · "
"""Between a group's heading and the one below it."""
MAX_HEADER_ROWS = 3

_has_digit = re.compile("[0-9]").search
_is_caption = re.compile(r"[0-9]{2}|[:：]").search


def headings_of(line: Line) -> list[str]:
    return [
        "" if is_blank(cell) else str(cell).removesuffix(".0" if isinstance(cell, float) else "").strip()
        for cell in line.cells
    ]


def header_from(lines: Sequence[Line], is_known: IsKnown) -> tuple[list[str], int]:
    """The headings of the header that starts with the first line, and how many lines it takes."""
    headings, height = headings_of(lines[0]), 1
    for line in lines[1:MAX_HEADER_ROWS]:
        if line.number != lines[0].number + height or not (joined := _joined(headings, line, is_known)):
            break
        headings, height = joined, height + 1
    return headings, height


def _joined(above: list[str], line: Line, is_known: IsKnown) -> list[str] | None:
    """None if the line is no part of the header. Taking a row of data for one would lose it."""
    pairs = list(zip_longest(above, headings_of(line), fillvalue=""))
    groups = _spread([upper for upper, _lower in pairs])
    # A cell that is merged down is in both rows.
    repeated = [bool(upper) and upper.rpartition(JOINT)[2] == lower for upper, lower in pairs]
    below = ["" if same else lower for (_upper, lower), same in zip(pairs, repeated, strict=True)]
    joined = [
        JOINT.join(filter(None, [group, lower])) if lower else upper
        for group, (upper, _lower), lower in zip(groups, pairs, below, strict=True)
    ]
    runs = groupby(zip(groups, below, strict=True), lambda pair: pair[0])
    parts = [(group, sum(bool(lower) for _group, lower in run)) for group, run in runs if group]
    counts = {min(count, 2) for _group, count in parts}
    if not any(below):
        return None
    if repeated[0] and sum(repeated) > 1:
        return joined
    if counts == {0, 2}:  # some headings span both rows, and the others are groups
        return joined
    if counts == {0, 1, 2} and not below[0] and not any(map(_has_digit, below)):  # and some have a unit below
        return joined
    is_title = len(parts) == 1 and groups[0]
    if counts != {2} or is_title or any(map(_is_caption, [*groups, *below])):
        return None
    named = [lower for lower in below if lower]
    is_needed = len(set(named)) < len(named) or (len(parts) > 1 and not any(map(is_known, above)))
    is_needed |= any(is_known(each) for each in joined if JOINT in each)
    return joined if is_needed else None


def _spread(headings: list[str]) -> list[str]:
    """Each heading goes on over the empty cells to its right."""
    spread: list[str] = []
    for heading in headings:
        spread.append(heading or (spread[-1] if spread else ""))
    return spread
