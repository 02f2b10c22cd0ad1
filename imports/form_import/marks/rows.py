"""Whose each row is. A row that could be someone else's gets no pupil until the teacher has chosen one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from django.utils.translation import gettext as _

from formcenter.errors import Problem, refuse_any
from identity.models.spellings import may_be_class, name_key, number_key
from identity.selectors.rosters import Member
from imports.form_import.marks.layout import Layout, by_class, is_summary, number_at, text_at
from imports.importers.subjects import is_same_number
from imports.jobs.rows import overflow
from spreadsheets.reading.cells import excerpt
from spreadsheets.reading.closing_rows import closing_rows
from spreadsheets.reading.tables import Table
from spreadsheets.reading.worksheets import Line

Picks = Mapping[int, int | None]
"""The teacher's own choice of a pupil, by row number. None leaves the row out."""


@dataclass(frozen=True)
class PupilRow:
    line: Line
    label: str
    """What the sheet says of whose it is."""
    user_id: int | None = None
    left_out: str = ""
    """Why it is not imported."""
    problem: str = ""
    """What the teacher must settle before anything is published."""


def rows_of(
    table: Table, layout: Layout, pupils: Sequence[Member], picks: Picks, namesakes: Collection[int]
) -> list[PupilRow]:
    """`namesakes` are those of the pupils who share a name with a pupil of another class."""
    numbers, ids = {line.number for line in table.lines}, {pupil.user_id for pupil in pupils}
    refuse_any(
        Problem(f"pupils.{row}", _("The sheet has no such row, or the chosen classes have no such pupil."))
        for row, user_id in picks.items()
        if row not in numbers or user_id not in {None, *ids}
    )
    finder = _Finder(table, layout, pupils, namesakes)
    rows = [finder.row(line, picks) for line in table.lines]
    claims = Counter(row.user_id for row in rows if row.user_id)
    twice = _("Another row is about the same pupil. Choose whose each one is, or leave one out.")
    return [replace(row, problem=twice) if row.user_id and claims[row.user_id] > 1 else row for row in rows]


def likeliest_classes(table: Table, layout: Layout, pupils: Sequence[Member]) -> list[UUID]:
    """Those of which the sheet has most pupils; or else the one of which it has the largest part."""
    parts = {}
    for class_id, members in by_class(pupils).items():
        finder = _Finder(table, layout, members)
        parts[class_id] = sum(bool(finder.candidates(line)) for line in table.lines) / len(members)
    return [each for each in parts if parts[each] > 0.5] or sorted(parts, key=lambda each: -parts[each])[:1]


class _Finder:
    def __init__(
        self, table: Table, layout: Layout, pupils: Sequence[Member], namesakes: Collection[int] = ()
    ) -> None:
        self.lines, self.class_size, self.namesakes = table.lines, len(pupils), namesakes
        self.layout, self.headings, self.closing = layout, table.headings, closing_rows(table.lines)
        self.classes = {pupil.class_name or "" for pupil in pupils}
        self.by_name, self.by_number = defaultdict[str, list[Member]](list), dict[str, Member]()
        for pupil in pupils:
            self.by_name[name_key(pupil.name)].append(pupil)
            self.by_number[number_key(pupil.number or "")] = pupil

    def row(self, line: Line, picks: Picks) -> PupilRow:
        row = PupilRow(line, self._label(line))
        if line.number in picks and picks[line.number] is None:
            return replace(row, left_out=_("You have left it out."))
        if line.number not in picks and (reason := self._why_left_out(line)):
            return replace(row, left_out=reason)
        if message := overflow(line, len(self.headings)):
            return replace(row, problem=message)
        if line.number in picks:
            return replace(row, user_id=picks[line.number])
        match self.candidates(line):
            case [pupil] if (
                pupil.user_id in self.namesakes and self._strangers and self._has_only_a_name(line)
            ):
                message = _(
                    "Another class has a pupil of this name too. Choose whose row it is, or leave it out."
                )
                return replace(row, problem=message)
            case [pupil]:
                return replace(row, user_id=pupil.user_id)
            case []:
                return replace(row, problem=self._why_nobody(line))
            case _:
                return replace(row, problem=_("Several pupils have this name. Choose whose row it is."))

    def candidates(self, line: Line) -> list[Member]:
        """The pupils with whom all that the row says agrees."""
        name, number = text_at(line, self.layout.name), number_at(line, self.layout.number)
        if name:
            found = self.by_name.get(name_key(name), [])
        else:
            found = [pupil] if number and (pupil := self.by_number.get(number_key(number))) else []
        return [
            pupil
            for pupil in found
            if (not number or is_same_number(number, pupil)) and self._fits(line, pupil.class_name or "")
        ]

    @cached_property
    def _strangers(self) -> set[int]:
        """The rows that name none of the pupils. They show that the sheet is about other classes too."""
        named = ((line, name_key(text_at(line, self.layout.name))) for line in self.lines)
        return {
            line.number
            for line, name in named
            if name and name not in self.by_name and not self._is_nobodys(line)
        }

    def _has_only_a_name(self, line: Line) -> bool:
        return not (number_at(line, self.layout.number) or text_at(line, self.layout.class_name))

    def _is_nobodys(self, line: Line) -> bool:
        is_named = name_key(text_at(line, self.layout.name)) in self.by_name
        return line.number in self.closing or (is_summary(line, self.layout) and not is_named)

    def _label(self, line: Line) -> str:
        others = [at for at in self.layout.identifying if at != self.layout.name and text_at(line, at)]
        said = [
            text_at(line, self.layout.name),
            *(f"{self.headings[at]} {text_at(line, at)}" for at in others),
        ]
        return " · ".join(excerpt(each)["cell"] for each in [*filter(None, said)] or line.filled()[:1])

    def _why_left_out(self, line: Line) -> str:
        if self._is_nobodys(line):
            return _("A total, an average or a note.")
        if line.hidden:
            return _("It is hidden in the sheet.")
        if not any(self._fits(line, each) for each in self.classes):
            return _("It names another class.")
        # In a whole grade's sheet, these would bury the few rows that need a choice.
        is_one_of_many = line.number in self._strangers and len(self._strangers) > self.class_size
        number = number_at(line, self.layout.number)
        is_claimed = text_at(line, self.layout.class_name) or (
            number and number_key(number) in self.by_number
        )
        return _("The chosen classes have no such pupil.") if is_one_of_many and not is_claimed else ""

    def _fits(self, line: Line, class_name: str) -> bool:
        typed = text_at(line, self.layout.class_name)
        return not typed or may_be_class(typed, class_name)

    def _why_nobody(self, line: Line) -> str:
        name, number = text_at(line, self.layout.name), number_at(line, self.layout.number)
        if number and (owner := self.by_number.get(number_key(number))):
            return _("%(key)s belongs to “%(name)s”.") % {"key": number, "name": owner.name}
        if name and name_key(name) in self.by_name:
            return _("The pupil of this name has another number or class.")
        if name or number:
            return _("The chosen classes have no such pupil.")
        return _("This row does not say whom it is about. Give a name or a number.")
