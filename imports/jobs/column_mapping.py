"""Which column of a sheet means what."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from imports.importers.base import Importer, Target
from spreadsheets.reading.cells import folded
from spreadsheets.reading.headers import JOINT, IsKnown
from spreadsheets.reading.tables import Table

Columns = Sequence[str | None]
"""The key of each column's target, from column A on; None for one that is not read."""

DECORATION = re.compile(
    r"^\*?\d{1,3}[.、](?!\d)|\((必填|选填|required|optional)\)|(信息|情况)(?=·)|[*:?._'’·()-]"
)
SOMETHING_ELSE = re.compile(
    "[父母爸妈兄弟姐妹原旧]|家长|监护|联系人|成员|亲属|主任|毕业|上学[年期]"
    "|(?i:father|mother|parent|guardian|emergency|sibling|previous|former)"
)
"""In a heading that is not about the row's own person, or not about today."""
BILINGUAL = re.compile("([\u4e00-\u9fff]+)/?([a-z]+)")


def letter(column: int) -> str:
    return get_column_letter(column + 1)


def known_headings(targets: Sequence[Target]) -> IsKnown:
    known = {_bare(text) for target in targets for texts in target.spellings for text in texts} - {""}
    return lambda heading: _bare(heading) in known


def matched(headings: Sequence[str], targets: Sequence[Target]) -> list[str | None]:
    """Surer spellings first. Two columns that match a target equally both get it; the user decides."""
    columns: list[str | None] = [None] * len(headings)
    _match(columns, headings, targets)
    _match(columns, [JOINT.join(reversed(heading.split(JOINT))) for heading in headings], targets)
    _match(columns, _without_groups(headings, columns), targets)
    _match(columns, _in_one_language(headings, targets), targets)
    for target in targets:
        if target.key not in columns:
            _match_by_context(columns, headings, target)
    return columns


def matched_like(table: Table, first: Table, columns: Columns, targets: Sequence[Target]) -> Columns:
    """For a further sheet, whose columns may be in another order: as the first sheet's were matched."""
    if list(map(_bare, table.headings)) == list(map(_bare, first.headings)):
        return columns
    by_hand = {
        _bare(heading): key
        for heading, key, found in zip(
            first.headings, columns, matched(first.headings, targets), strict=False
        )
        if key != found and heading
    }
    found = matched(table.headings, targets)
    return [by_hand.get(_bare(heading), key) for heading, key in zip(table.headings, found, strict=True)]


def _without_groups(headings: Sequence[str], columns: Columns) -> list[str]:
    """`学生信息 · 姓名` is a name, but `联系人 · 姓名` is someone else's, and so is any second one."""
    lower: list[str] = []
    for heading, key in zip(headings, columns, strict=True):
        group, _joint, own = heading.rpartition(JOINT)
        stands_alone = not SOMETHING_ELSE.search(group) or SOMETHING_ELSE.search(own)
        lower.append(own if group and not key and stands_alone and own not in lower else "")
    return lower


def _in_one_language(headings: Sequence[str], targets: Sequence[Target]) -> list[str]:
    """`学号 Student No.` is `学号`, if the other half is known too."""
    is_known, halves = known_headings(targets), map(BILINGUAL.fullmatch, map(_bare, headings))
    return [found[1] if found and is_known(found[2]) else "" for found in halves]


def _match_by_context(columns: list[str | None], headings: Sequence[str], target: Target) -> None:
    """Such as 联系电话 after 父亲姓名, or 幼儿姓名 where no column is called 姓名."""
    (after, spellings), last = target.beside, None
    for column, heading in enumerate(map(_bare, headings)):
        is_beside = last == after and heading in map(_bare, spellings)
        is_loose = (
            target.loosely and re.search(target.loosely, heading) and not SOMETHING_ELSE.search(heading)
        )
        if columns[column] is None and (is_beside or is_loose):
            columns[column] = target.key
        last = columns[column] or (None if SOMETHING_ELSE.search(heading) else last)


def _match(columns: list[str | None], headings: Sequence[str], targets: Sequence[Target]) -> None:
    """Fills the free columns with the free targets."""
    ranks = range(max(len(target.spellings) for target in targets))
    passes: list[tuple[int, Callable[[str], str]]]
    passes = [(rank, normalize) for rank in ranks for normalize in (str, folded, _bare)]
    for rank, normalize in passes:
        if not (columns_by_heading := _free_columns(columns, map(normalize, headings))):
            continue
        keys_by_heading, taken = defaultdict(list), set(columns)
        for target in targets:
            if target.key not in taken and rank < len(target.spellings):
                for spelling in set(map(normalize, target.spellings[rank])):
                    keys_by_heading[spelling].append(target.key)
        for spelling, positions in columns_by_heading.items():
            keys = keys_by_heading[spelling] * (len(positions) if len(keys_by_heading[spelling]) == 1 else 1)
            if len(keys) == len(positions):  # fields of one label take their columns in order
                for column, key in zip(positions, keys, strict=True):
                    columns[column] = key


def _free_columns(columns: Columns, headings: Iterable[str]) -> dict[str, list[int]]:
    by_heading = defaultdict(list)
    for column, heading in enumerate(headings):
        if columns[column] is None and heading:
            by_heading[heading].append(column)
    return by_heading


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
