"""Which column of a sheet means what."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any

from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from imports.importers.base import Importer, Target
from spreadsheets.reading.cells import folded
from spreadsheets.reading.tables import Table, find_table
from spreadsheets.reading.worksheets import read_worksheets

Columns = Sequence[str | None]
"""The key of each column's target, from column A on; None for one that is not read."""

DECORATION = re.compile(r"^\*?\d{1,3}[.、](?!\d)|\((必填|选填|required|optional)\)|[*:?._'’-]")


def letter(column: int) -> str:
    return get_column_letter(column + 1)


def read_table(importer: Importer[Any], file: IO[bytes], sheet: str | None, header_row: int | None) -> Table:
    known = {_bare(text) for target in importer.targets for texts in target.spellings for text in texts} - {
        ""
    }
    worksheets = read_worksheets(file)
    return find_table(worksheets, lambda heading: _bare(heading) in known, title=sheet, header_row=header_row)


def matched(headings: Sequence[str], targets: Sequence[Target]) -> list[str | None]:
    """Surer spellings first. Two columns that match a target equally both get it; the user decides."""
    columns: list[str | None] = [None] * len(headings)
    ranks = range(max(len(target.spellings) for target in targets))
    passes: list[tuple[int, Callable[[str], str]]]
    passes = [(rank, normalize) for rank in ranks for normalize in (str, folded, _bare)]
    for rank, normalize in passes:
        keys_by_heading, columns_by_heading, taken = defaultdict(list), defaultdict(list), set(columns)
        for target in targets:
            if target.key not in taken and rank < len(target.spellings):
                for spelling in set(map(normalize, target.spellings[rank])):
                    keys_by_heading[spelling].append(target.key)
        for column, heading in enumerate(headings):
            if columns[column] is None and (spelling := normalize(heading)):
                columns_by_heading[spelling].append(column)
        for spelling, positions in columns_by_heading.items():
            keys = keys_by_heading[spelling] * (len(positions) if len(keys_by_heading[spelling]) == 1 else 1)
            if len(keys) == len(positions):  # fields of one label take their columns in order
                for column, key in zip(positions, keys, strict=True):
                    columns[column] = key
    return columns


def matching_problems(importer: Importer[Any], columns: Columns) -> Iterator[str]:
    """Why the sheet cannot be imported as it is matched."""
    labels, positions = {target.key: target.label for target in importer.targets}, defaultdict(list)
    for column, key in enumerate(columns):
        if key is not None:
            positions[key].append(letter(column))
    if not positions:
        yield _("No column is matched. Match them by hand, or use the template's headings.")
        return
    for key, letters in positions.items():
        names = {"letters": ", ".join(letters), "label": labels.get(key, key)}
        if key not in labels:
            yield _("Column %(letters)s is matched to “%(label)s”, which cannot be imported here.") % names
        elif len(letters) > 1:
            yield _("Columns %(letters)s are all matched to “%(label)s”. Choose one.") % names
    yield from importer.missing_columns(positions)


def _bare(heading: str) -> str:
    """`1、姓名（必填）` is `姓名`."""
    return DECORATION.sub("", folded(heading))
