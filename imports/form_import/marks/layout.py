"""Which columns of a sheet of marks say whose row it is, and which rows are nobody's."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self
from uuid import UUID

from django.utils.translation import gettext as _

from formcenter.errors import BadRequest
from identity.models.spellings import name_key, number_key
from identity.selectors.rosters import Member
from imports.importers.answer_columns import NAME_HEADINGS
from imports.importers.base import Target
from imports.importers.people.cells import as_person_number
from imports.importers.people.columns import CLASSES, REGISTER_NUMBERS, STUDENT_NUMBERS
from imports.jobs.column_mapping import SOMETHING_ELSE, known_headings, letter
from spreadsheets.reading.cells import BadCell, folded, is_blank
from spreadsheets.reading.headers import JOINT
from spreadsheets.reading.tables import Table, find_table
from spreadsheets.reading.worksheets import Line, Worksheet

MAX_ROWS, MAX_COLUMNS = 2_000, 100
"""All rows are stored in one transaction. A larger sheet goes through the import of answers."""

HEADINGS = {
    "name": f"{NAME_HEADINGS}|考生姓名|pupil|student",
    "number": f"学号|student number|{STUDENT_NUMBERS}|{REGISTER_NUMBERS}",
    "class": f"班级|班|班号|class|{CLASSES}",
    "serial": "序号|序|编号|座号|座位号|考号|考生号|准考证号|no|#|number|id|seat",
}
TARGETS = {key: Target(key=key, label=key, spellings=[words.split("|")]) for key, words in HEADINGS.items()}
is_known = known_headings(list(TARGETS.values()))

_is_about_pupil = re.compile("信息|学生|考生|(?i:pupil|student)").search
_is_summary = re.compile(
    r".{0,10}(平均(分|值|成绩)?|均分|最[高低][分值]?|(及格|合格|优秀|优良|良好|低分)(率|人数)|满分|总分|中位数|标准差|人数)"
    r"[:：]?|(class)?(average|mean|median|max(imum)?|min(imum)?|highest|lowest|passrate|fullmarks):?"
).fullmatch


@dataclass(frozen=True)
class Layout:
    """Columns are counted from 0."""

    name: int | None
    number: int | None
    class_name: int | None
    identifying: Collection[int]
    """These three, and others such as a row or seat number. None becomes a question."""
    second_list: int | None
    """A column such as 同桌 that lists the pupils again, after some marks. What follows may be about them."""

    @classmethod
    def of(cls, table: Table, pupils: Sequence[Member]) -> Self:
        headed, names = _headed(table), {name_key(pupil.name) for pupil in pupils}
        held = {at: _names_in(table, at) for at in range(len(table.headings))}
        name = next(iter(headed["name"] + _mostly(held, names)), None)
        if name is None and not headed["number"]:
            message = _("No column says whose row it is. Head one “Name” or “Student number”.")
            raise BadRequest("columns_unmatched", message)
        listed = set[str]() if name is None else held[name]
        naming = list(dict.fromkeys(headed["name"] + _mostly(held, names | listed)))
        if any(name_key(_own_heading(table, at)) in names for at in naming):
            # That pupil's marks would be every family's headings.
            message = _("Row %(row)d is a pupil's. Put a row of headings above the pupils.")
            raise BadRequest("header_not_found", message % {"row": table.header_row})
        others = [at for at in naming if at != name]
        for other in others:
            if name is not None and len(held[other] - listed) * 2 > len(held[other]):
                raise _side_by_side(name, other, table.header_row)
        _refuse_two_lists(table, headed["name"])
        for same in _by_heading(table, headed["number"]):
            _refuse_two_lists(table, same)
        # A row or seat number could be another pupil's student number, so only a name can vouch for it.
        numbered = headed["number"] + (headed["serial"] if name is not None else [])
        number = _likeliest_numbers(table, numbered, pupils, name)
        if number is None and name not in _mostly(held, names) and not has_a_class(listed, pupils):
            number = next(iter(headed["number"]), None)  # so a namesake in another class's list is no match
        class_name = next(iter(headed["class"]), None)
        sure = {name, number, class_name, *headed["name"], *headed["number"]}
        loose = {*headed["class"], *headed["serial"]}
        first_value = next((at for at in held if held[at] and at not in sure | loose), len(held))
        # Among the marks, 序 is a rank, and 座位号 is what a family looks up.
        identifying = [at for at in held if at in sure or (at in loose and at < first_value)]
        lists = (at for at in others if at > first_value and len(held[at]) * 2 > len(listed))
        return cls(name, number, class_name, identifying, next((at for at in lists if at not in sure), None))


def marks_table(
    worksheets: Sequence[Worksheet], pupils: Sequence[Member], title: str | None, header_row: int | None
) -> Table:
    """Of a workbook with a sheet for each class, a sheet about one of these pupils' classes is proposed."""
    if title is None and len(worksheets) > 1:
        worksheets_about = [each for each in worksheets if has_a_class(_texts_in(each), pupils)]
        title = find_table(worksheets_about or worksheets, is_known, header_row=header_row).title
    return find_table(worksheets, is_known, title=title, header_row=header_row)


def by_class(pupils: Sequence[Member]) -> dict[UUID, list[Member]]:
    classes = defaultdict[UUID, list[Member]](list)
    for pupil in pupils:
        if pupil.class_id:
            classes[pupil.class_id].append(pupil)
    return classes


def has_a_class(names: Collection[str], pupils: Sequence[Member]) -> bool:
    """Whether these are the names of most pupils of some class."""
    classes = by_class(pupils).values()
    return any(sum(name_key(pupil.name) in names for pupil in each) * 2 > len(each) for each in classes)


def text_at(line: Line, column: int | None) -> str:
    cell = "" if column is None else line.cell(column)
    return "" if is_blank(cell) else str(cell).removesuffix(".0" if isinstance(cell, float) else "").strip()


def number_at(line: Line, column: int | None) -> str:
    try:
        return "" if column is None else as_person_number(line.cell(column))
    except BadCell:  # Excel has shortened it, so it is nobody's
        return text_at(line, column)


def is_summary(line: Line, layout: Layout) -> bool:
    """Such as the class's average, which may be above the pupils as well as below them."""
    labels = [str(line.filled()[0]), text_at(line, layout.name), text_at(line, layout.number)]
    return any(_is_summary(folded(label[:40])) for label in labels)


def _headed(table: Table) -> dict[str, list[int]]:
    """`学生信息 · 姓名` is the pupil's name too, but `家长 · 姓名` is not, and `名次 · 班级` is no class."""
    groups = [heading.rpartition(JOINT)[0] for heading in table.headings]
    ours = [at for at, group in enumerate(groups) if not SOMETHING_ELSE.search(group)]
    tests = {key: known_headings([target]) for key, target in TARGETS.items()}
    found = {key: [at for at in ours if is_this(_own_heading(table, at))] for key, is_this in tests.items()}
    personal = {"", *filter(_is_about_pupil, groups), *(groups[at] for at in found["name"] + found["number"])}
    return {key: [at for at in columns if groups[at] in personal] for key, columns in found.items()}


def _own_heading(table: Table, column: int) -> str:
    return table.headings[column].rpartition(JOINT)[2]


def _mostly(held: Mapping[int, set[str]], names: set[str]) -> list[int]:
    return [at for at, found in held.items() if len(found & names) * 2 > len(found)]


def _texts_in(worksheet: Worksheet) -> set[str]:
    cells = (cell for line in worksheet.lines[:MAX_ROWS] for cell in line.cells[:MAX_COLUMNS])
    return set(map(name_key, {cell for cell in cells if isinstance(cell, str)}))


def _names_in(table: Table, column: int) -> set[str]:
    return {name_key(text_at(line, column)) for line in table.lines} - {""}


def _likeliest_numbers(
    table: Table, columns: Sequence[int], pupils: Sequence[Member], name: int | None
) -> int | None:
    """The column with the school's own numbers. Under 学号, a class often keeps 1 to 45 instead."""
    known = {number_key(pupil.number).lstrip("0"): name_key(pupil.name) for pupil in pupils if pupil.number}
    is_number = known_headings([TARGETS["number"]])

    def hits(column: int) -> int:
        owners = (
            (known.get(number_key(number_at(line, column)).lstrip("0") or "-"), line) for line in table.lines
        )
        is_headed = is_number(_own_heading(table, column))
        return sum(bool(own) and (is_headed or own == name_key(text_at(line, name))) for own, line in owners)

    best = max(columns, key=hits, default=None)
    return best if name is None or (best is not None and hits(best)) else None


def _by_heading(table: Table, columns: Sequence[int]) -> Iterable[list[int]]:
    same = defaultdict[str, list[int]](list)
    for at in columns:
        same[folded(_own_heading(table, at))].append(at)
    return same.values()


def _refuse_two_lists(table: Table, columns: Sequence[int]) -> None:
    """A wide sheet may repeat its names. But lists that were pasted side by side may differ in order."""
    for other, line in product(columns[1:], table.lines):
        first, second = (name_key(text_at(line, at)).lstrip("0") for at in (columns[0], other))
        if second and second != first:
            raise _side_by_side(columns[0], other, line.number)


def _side_by_side(first: int, second: int, row: int) -> BadRequest:
    """Each family would be shown the marks of the pupil beside theirs."""
    message = _(
        "From row %(row)d, columns %(first)s and %(second)s name different people. "
        "Rearrange the sheet so that each row is about one pupil."
    )
    return BadRequest("two_lists", message % {"row": row, "first": letter(first), "second": letter(second)})
