"""Which columns of a sheet of marks say whose row it is, and which rows are nobody's."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

from django.utils.translation import gettext as _

from formcenter.errors import BadRequest
from identity.models.spellings import name_key, number_key
from identity.selectors.rosters import Member
from imports.importers.base import Target
from imports.importers.people.cells import as_person_number
from imports.importers.people.columns import CLASSES, NAMES, REGISTER_NUMBERS, STUDENT_NUMBERS
from imports.jobs.column_mapping import SOMETHING_ELSE, known_headings, letter
from spreadsheets.reading.cells import BadCell, folded, is_blank
from spreadsheets.reading.headers import JOINT
from spreadsheets.reading.tables import Table
from spreadsheets.reading.worksheets import Line

HEADINGS = {
    "name": f"姓名|name|考生姓名|pupil|student|{NAMES}",
    "number": f"学号|student number|{STUDENT_NUMBERS}|{REGISTER_NUMBERS}",
    "class": f"班级|班|班号|class|{CLASSES}",
    "serial": "序号|序|编号|座号|座位号|考号|考生号|准考证号|no|#|number|id|seat",
}
TARGETS = {key: Target(key=key, label=key, spellings=[words.split("|")]) for key, words in HEADINGS.items()}
is_known = known_headings(list(TARGETS.values()))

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
    naming_others: Collection[int]
    """Columns such as 同桌, which hold classmates' names."""

    @classmethod
    def of(cls, table: Table, pupils: Sequence[Member]) -> Self:
        headed = {key: _headed(table, target) for key, target in TARGETS.items()}
        names = {name_key(pupil.name) for pupil in pupils}
        held = {at: _names_in(table, at) for at in range(len(table.headings))}
        of_pupils = [at for at, found in held.items() if len(found & names) * 2 > len(found)]
        naming = list(dict.fromkeys(headed["name"] + of_pupils))
        name, others = next(iter(naming), None), naming[1:]
        if any(name_key(table.headings[at].rpartition(JOINT)[2]) in names for at in naming):
            # That pupil's marks would be every family's headings.
            message = _("Row %(row)d is a pupil's. Put a row of headings above the pupils.")
            raise BadRequest("header_not_found", message % {"row": table.header_row})
        for other in others:
            if name is not None and len(held[other] - held[name]) * 2 > len(held[other]):
                raise _side_by_side(name, other)
        if name is None and not headed["number"]:
            message = _("No column says whose row it is. Head one “Name” or “Student number”.")
            raise BadRequest("columns_unmatched", message)
        if name is None:
            _refuse_two_lists(table, headed["number"])
        # A row or seat number could be another pupil's student number, so only a name can vouch for it.
        numbered = headed["number"] + (headed["serial"] if name is not None else [])
        number = _likeliest_numbers(table, numbered, pupils, name)
        if number is None and name not in of_pupils:  # then a namesake in another class's list is no match
            number = next(iter(headed["number"]), None)
        identifying = {name, *(at for columns in headed.values() for at in columns)} - {None}
        class_name = next(iter(headed["class"]), None)
        return cls(name, number, class_name, [at for at in held if at in identifying], others)


def text_at(line: Line, column: int | None) -> str:
    cell = "" if column is None else line.cell(column)
    return "" if is_blank(cell) else str(cell).removesuffix(".0" if isinstance(cell, float) else "").strip()


def number_at(line: Line, column: int | None) -> str:
    try:
        return "" if column is None else as_person_number(line.cell(column))
    except BadCell:  # Excel has shortened it, so it is nobody's
        return text_at(line, column)


def is_same_number(typed: str, pupil: Member) -> bool:
    """Excel drops leading zeros."""
    return bool(pupil.number) and number_key(typed).lstrip("0") == number_key(pupil.number or "").lstrip("0")


def is_summary(line: Line, layout: Layout) -> bool:
    """Such as the class's average, which may be above the pupils as well as below them."""
    labels = [str(line.filled()[0]), text_at(line, layout.name), text_at(line, layout.number)]
    return any(_is_summary(folded(label[:40])) for label in labels)


def _headed(table: Table, target: Target) -> list[int]:
    """`学生信息 · 姓名` is the pupil's name too, but `家长 · 姓名` is not."""
    is_this, parts = known_headings([target]), (heading.rpartition(JOINT) for heading in table.headings)
    return [
        at
        for at, (group, _joint, own) in enumerate(parts)
        if is_this(own) and not SOMETHING_ELSE.search(group)
    ]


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
        is_headed = is_number(table.headings[column].rpartition(JOINT)[2])
        return sum(bool(own) and (is_headed or own == name_key(text_at(line, name))) for own, line in owners)

    best = max(columns, key=hits, default=None)
    return best if name is None or (best is not None and hits(best)) else None


def _refuse_two_lists(table: Table, numbers: Sequence[int]) -> None:
    for other in numbers[1:]:
        if folded(table.headings[other]) == folded(table.headings[numbers[0]]):
            raise _side_by_side(numbers[0], other)


def _side_by_side(first: int, second: int) -> BadRequest:
    """Each family would be shown the marks of the pupil beside theirs."""
    message = _(
        "Columns %(first)s and %(second)s list different people, so a row seems to be about two. "
        "Put the second list below the first, or delete that column."
    )
    return BadRequest("two_lists", message % {"first": letter(first), "second": letter(second)})
