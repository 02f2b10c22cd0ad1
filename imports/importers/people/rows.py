"""The record that a row of a list of people gives."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from identity.actions.records import PersonKey, PersonRecord
from identity.actions.snapshot import Snapshot
from identity.actions.takeovers import is_other_name
from identity.models.roles import STAFF_ROLES, Role
from identity.models.spellings import class_key, name_key, number_key
from imports.importers.base import Row
from imports.importers.people import cells
from spreadsheets.reading.cells import as_bool, as_text, excerpt

NUMBERS = {
    "register_number": Role.STUDENT,
    "number": None,
    "student_number": Role.STUDENT,
    "staff_number": Role.TEACHER,
}
"""The columns that give a number, and the role of someone new in a sheet that has no roles."""
SEAT_DIGITS = 3


@dataclass(frozen=True, slots=True)
class PersonRow:
    row: Row
    record: PersonRecord
    guardian_columns: tuple[str, str] | None = None
    """For a guardian who is named in a child's row: the columns of their number and their name."""
    own_number: str | None = None
    """The school's own number, where the row has a 学籍号 too."""

    @property
    def key(self) -> PersonKey:
        return self.record.user_id or self.record.number or ""

    @property
    def is_unnamed(self) -> bool:
        """Its number or user id could not be read, so it cannot be checked further."""
        return any(problem.key in (*NUMBERS, "user_id") for problem in self.row.problems)

    def add_problem(self, attribute: str, message: str) -> None:
        if self.guardian_columns:
            self.row.add_problem(self.guardian_columns[attribute == "name"], message)
        elif attribute == "class_teacher_of" and attribute not in self.row.cells:
            self.row.add_problem("is_class_teacher", message)
        else:
            self.row.add_problem(_number_column(self.row) if attribute == "number" else attribute, message)


def person_row(row: Row, keys: Collection[str]) -> PersonRow:
    """`keys` are the targets that have a column."""
    register_number, own_number = _numbers(row, keys)
    roles, grade = row.read("roles", cells.as_roles), row.read("grade", as_text) or row.sheet_grade or None
    classes = row.read("classes", cells.as_classes)
    led = row.read("class_teacher_of", cells.as_led_classes)
    if row.read("is_class_teacher", as_bool) and not led:
        led = classes or ()
        if len(led) != 1:
            row.add_problem("is_class_teacher", cells.class_needed_message())
    # A list of staff leaves a person's admin and parent roles alone, and a list of parents their staff roles.
    preserved = {Role.SCHOOL_ADMIN} if roles and Role.STUDENT in roles else {Role.SCHOOL_ADMIN, Role.PARENT}
    if roles == frozenset({Role.PARENT}):
        preserved, classes = {*STAFF_ROLES, Role.BUREAU}, None
    record = PersonRecord(
        number=register_number or own_number,
        user_id=row.read("user_id", cells.as_user_id),
        name=row.read("name", cells.as_name),
        email=row.read("email", as_text),
        roles=roles,
        preserved_roles=frozenset(preserved),
        implied_role=None if "roles" in keys else NUMBERS[_number_column(row)],
        classes=tuple(cells.in_grade(grade, name) for name in classes) if classes else None,
        grade=grade,
        school_subject=row.read("school_subject", as_text),
        class_teacher_of=tuple(cells.in_grade(grade, name) for name in led) if led else None,
        head_of=row.read("head_of", cells.as_names) or None,
        removed_guardians=row.read("removed_guardians", cells.as_people) or (),
        modules=row.read("modules", cells.as_modules),
        from_list=True,
    )
    return PersonRow(row, record, own_number=own_number if register_number else None)


def in_school(listed: PersonRow, snapshot: Snapshot) -> PersonRow:
    """Completes the record with what depends on who is already there."""
    record, row = listed.record, listed.row
    in_sheets_class = (cells.in_grade(record.grade, row.sheet_class),) if row.sheet_class else None
    if number := _known_number(listed, record.classes or in_sheets_class or (), snapshot):
        record = replace(record, number=number)
    known = snapshot.find(record.user_id or record.number or "")
    if not known and record.number and _is_words(record.number, record.name or ""):
        message = _("“%(cell)s” is not a number. Is this row a note or a signature?")
        listed.add_problem("number", message % excerpt(record.number))
    # Only a pupil: a teacher who is listed on one class's sheet must keep their other classes.
    roles = known.state.roles if known else record.roles or [record.implied_role]
    if in_sheets_class and not record.classes and Role.STUDENT in roles:
        record = replace(record, classes=in_sheets_class)
    return replace(listed, record=record)


def _known_number(listed: PersonRow, classes: Collection[str], snapshot: Snapshot) -> str | None:
    """Someone who is there under another form of their number must not get a second account.

    A spreadsheet drops zeros in front, and a pupil who came in by 学号 may now be listed with 学籍号 too.
    """
    record, own = listed.record, listed.own_number
    if not record.number or not record.name or record.user_id or snapshot.find(record.number):
        return None
    for known in (
        entry.state for number in (record.number, own) if number for entry in snapshot.alike(number)
    ):
        is_in_class = set(map(class_key, classes)) == set(map(class_key, known.classes))
        if not is_other_name(record, known) and (is_in_class or not _is_seat(own or record.number)):
            return known.number
    return None


def _numbers(row: Row, keys: Collection[str]) -> tuple[str | None, str | None]:
    numbers = {key: row.read(key, cells.as_person_number) for key in NUMBERS}
    register_number = numbers.pop("register_number")
    own = {number_key(number): number for number in numbers.values() if number}
    if len(own) > 1:
        row.add_problem(None, _("This row has two different numbers."))
    own_number = min(own.values(), default=None)
    is_seat = numbers["student_number"] and _is_seat(str(own_number))
    if is_seat and "register_number" in keys and not register_number:
        message = _(
            "This row has no 学籍号, and “%(number)s” looks like a seat number. Give it one of its own."
        )
        row.add_problem("register_number", message % {"number": own_number})
    return register_number, own_number


def _is_words(number: str, name: str) -> bool:
    """Such as 审核人 or 例:20260001. A school without numbers may use names."""
    is_name = name and name_key(name) in number
    return ":" in number or not (number.isascii() or is_name or any(map(str.isdigit, number)))


def _is_seat(number: str) -> bool:
    return number.isdigit() and len(number) <= SEAT_DIGITS


def _number_column(row: Row) -> str:
    return next((key for key in NUMBERS if key in row.cells), "number")
