"""Whom a row of answers is about: by user id, by number, or by name and class. And which teacher it rates."""

from collections import defaultdict
from functools import cached_property

from django.utils.translation import gettext as _

from answers.permissions.filling import Filler, SubjectForbidden
from answers.permissions.once_per.targets import targets_of
from answers.permissions.scopes import DataScope
from answers.selectors.headings import TARGET_COLUMNS, MetaColumn
from identity.models.spellings import may_be_class, name_key, number_key
from identity.selectors.rosters import Member
from imports.importers.base import Row
from imports.importers.people.cells import as_person_number, as_user_id
from spreadsheets.reading.cells import as_text, excerpt

SUBJECT_COLUMNS = (MetaColumn.SUBJECT_ID, MetaColumn.SUBJECT_NUMBER, MetaColumn.SUBJECT)
"""From the surest to the least sure."""
SEAT_DIGITS = 2


def is_same_number(typed: str, person: Member) -> bool:
    """Excel drops leading zeros."""
    own = number_key(person.number or "")
    return bool(own) and number_key(typed).lstrip("0") == own.lstrip("0")


def subject_column(row: Row) -> str | None:
    return next((key for key in SUBJECT_COLUMNS if key in row.cells), None)


class Subjects:
    def __init__(self, filler: Filler, scope: DataScope | None = None) -> None:
        self.filler, self.viewer, self.scope = filler, filler.viewer, scope
        self._found: dict[tuple[object, ...], int] = {}

    def of(self, row: Row) -> int | None:
        """The viewer, if the row names nobody. None if it is unclear, which adds a problem to the row."""
        is_own = subject_column(row) is None and not self.filler.settings.lookup
        return self.viewer.user_id if is_own else self.named_in(row)

    def named_in(self, row: Row) -> int | None:
        """As `of`, where a row must name someone."""
        if (column := subject_column(row)) is None:
            row.add_problem(None, _("This row does not say whom it is about. Give a name or a number."))
            return None
        cells = tuple(repr(row.cells.get(key)) for key in (*SUBJECT_COLUMNS, MetaColumn.SUBJECT_CLASS))
        if cells not in self._found and (found := self._find(row, column)):
            self._found[cells] = found
        return self._found.get(cells)

    def contradiction(self, row: Row, user_id: int | None, name: str) -> str | None:
        """The column in which a row names someone other than this person."""
        known = self._people.get((MetaColumn.SUBJECT_ID, user_id), [])
        number = next((number_key(each.number) for each in known if each.number), None)
        said = (
            row.read(MetaColumn.SUBJECT_ID, as_user_id),
            row.read(MetaColumn.SUBJECT_NUMBER, lambda cell: number_key(as_person_number(cell))),
            row.read(MetaColumn.SUBJECT, lambda cell: name_key(as_text(cell))),
        )
        cells = zip(SUBJECT_COLUMNS, said, (user_id, number, name_key(name)), strict=True)
        return next((column for column, given, real in cells if given and real and given != real), None)

    def is_another_pupils(self, name: str, user_id: int) -> bool:
        named = self._people.get((MetaColumn.SUBJECT, name_key(name)), [])
        return any(each.class_id for each in named) and all(each.user_id != user_id for each in named)

    def _find(self, row: Row, column: str) -> int | None:
        problems = len(row.problems)
        user_id = row.read(MetaColumn.SUBJECT_ID, as_user_id)
        number = row.read(MetaColumn.SUBJECT_NUMBER, as_person_number)
        name = row.read(MetaColumn.SUBJECT, as_text)
        if len(row.problems) > problems:
            return None
        if column == MetaColumn.SUBJECT_NUMBER and name and number:
            number = self._number_meant(number, name)
            column = column if number else MetaColumn.SUBJECT
        wanted = user_id or (number_key(number) if number else name_key(name or ""))
        found = self._people.get((column, wanted), [])
        found = [each for each in found if number and each.number == number] or found
        if column == MetaColumn.SUBJECT and (class_name := row.read(MetaColumn.SUBJECT_CLASS, as_text)):
            found = [each for each in found if may_be_class(class_name, each.class_name or "")]
        match found:
            case [] if user_id:
                return user_id  # the directory may know more people than its mirror, and will be asked
            case [] if not self.filler.names_anyone(self.scope):
                row.add_problem(column, SubjectForbidden().message)
            case []:
                row.add_problem(column, _("There is no such person in this school."))
            case [one] if _is_not(one, name, number):
                key = as_text(row.cells[column])
                row.add_problem(column, _("%(key)s belongs to “%(name)s”.") % {"key": key, "name": one.name})
            case [one]:
                return one.user_id
            case _:
                message = _(
                    "Several people are called “%(cell)s”. Add a column with their numbers or classes."
                )
                row.add_problem(column, message % excerpt(name))
        return None

    def _number_meant(self, typed: str, name: str) -> str | None:
        """Beside a name, a number that nobody has may have lost its zeros. None for a seat number."""
        if (MetaColumn.SUBJECT_NUMBER, number_key(typed)) in self._people:
            return typed
        named = self._people.get((MetaColumn.SUBJECT, name_key(name)), [])
        if typed.isdigit() and len(typed) <= SEAT_DIGITS:
            return None if named else typed
        return next((each.number for each in named if is_same_number(typed, each)), typed)

    @cached_property
    def _people(self) -> dict[tuple[str, object], list[Member]]:
        people = defaultdict[tuple[str, object], list[Member]](list)
        for member in self.filler.candidates(self.scope):
            keys = member.user_id, number_key(member.number or ""), name_key(member.name)
            for key in zip(SUBJECT_COLUMNS, keys, strict=True):
                people[key].append(member)
        return people


def teacher_in(row: Row, school_id: int, pupil_id: int) -> int | None:
    """The one teacher of the pupil's who fits all of the row's cells. Otherwise the row gets a problem."""
    user_id, name = row.read(MetaColumn.TARGET_ID, as_user_id), row.read(MetaColumn.TARGET, as_text)
    # The subject only tells namesakes apart: an export has it as it was then.
    subject = row.read(MetaColumn.TARGET_SUBJECT, as_text)
    found = [
        each
        for each in targets_of(school_id, [pupil_id]).get(pupil_id, ())
        if user_id in (None, each.user_id) and (not name or name_key(name) == name_key(each.name))
    ]
    if len(found) > 1 or not (user_id or name):
        found = [each for each in found if each.subject == subject]
    if len(found) == 1:
        return found[0].user_id
    column = next((key for key in TARGET_COLUMNS if key in row.cells), None)
    row.add_problem(column, _("This row must name one of the teachers of the pupil's class."))
    return None


def _is_not(member: Member, name: str | None, number: str | None) -> bool:
    has_other_name = name and name_key(name) != name_key(member.name)
    return bool(has_other_name or (number and number_key(number) != number_key(member.number or "")))
