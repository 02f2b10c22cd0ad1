"""A school's people, with their roles, classes, posts and guardians. An empty cell changes nothing."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from forms_app.permissions import Ability, may
from identity.actions.people import plan_people, save_people
from identity.actions.plan import person_keys
from identity.actions.records import PersonKey, PersonRecord, normalize_name
from identity.actions.snapshot import PersonEntry, managed_school, read_snapshot
from identity.models.roles import STAFF_ROLES, Role
from identity.permissions import Viewer
from imports.importers import people_cells as cells
from imports.importers.base import CheckResult, Importer, Row, WriteResult
from spreadsheets.reading.cells import as_bool, as_text

NUMBERS = {"number": None, "student_number": Role.STUDENT, "staff_number": Role.TEACHER}
"""The columns that give a number, and the role of someone new in a sheet that has no roles."""


@dataclass(frozen=True)
class PersonRow:
    row: Row
    record: PersonRecord
    implied_guardian: bool = False
    """True for a guardian who is named in a child's row and has no row of their own."""

    @property
    def number_column(self) -> str:
        return next((key for key in NUMBERS if key in self.row.cells), "number")

    def add_problem(self, attribute: str, message: str) -> None:
        if self.implied_guardian:
            self.row.add_problem("guardian_names" if attribute == "name" else "guardians", message)
        elif attribute == "class_teacher_of" and attribute not in self.row.cells:
            self.row.add_problem("is_class_teacher", message)
        else:
            self.row.add_problem(self.number_column if attribute == "number" else attribute, message)


class PeopleImporter(Importer[PersonRow]):
    chunk_size = 150
    """With their guardians, still few enough to look up without reading the whole school."""

    @staticmethod
    def is_open_to(viewer: Viewer) -> bool:
        return may(viewer, Ability.ADMINISTER)

    def _open(self, viewer: Viewer, target: str) -> None:
        self.name = managed_school(viewer).name
        self.targets = cells.people_targets()

    def is_empty(self, key: str, cell: object) -> bool:
        """A placeholder is empty, or children whose guardian is 无 would share one, and 无 be a class.

        As a role or a right it may be meant to take them away, so there it is refused, not ignored.
        """
        return super().is_empty(key, cell) or (key not in ("roles", "modules") and cells.is_placeholder(cell))

    def missing_columns(self, keys: Collection[str]) -> Iterator[str]:
        if {*NUMBERS, "user_id"}.isdisjoint(keys):
            yield _("No column is matched to a number or a user id, and people are found by those.")

    def check(self, rows: Iterable[Row], keys: Collection[str]) -> CheckResult[PersonRow]:
        all_rows = [PersonRow(row, _record(row)) for row in rows]
        snapshot = read_snapshot(self.viewer.school_id, person_keys([each.record for each in all_rows]))
        if "roles" not in keys:
            all_rows = [_with_implied_role(each, snapshot) for each in all_rows]
        # Leaving out a bad row may leave a child without their guardian, so check until none is bad.
        good, checked = [each for each in all_rows if not _is_unnamed(each.row)], -1
        while checked != len(good):
            listed, checked = [*_new_guardians(good, snapshot), *good], len(good)
            for problem in plan_people(self.viewer, [each.record for each in listed]).problems:
                listed[problem.position].add_problem(problem.attribute, problem.message)
            good = [each for each in good if not each.row.problems]
        return CheckResult(
            sorted(listed, key=lambda each: bool(each.record.guardians)),  # guardians before their children
            sum(_key(each.record) not in snapshot for each in good),
            [problem for each in all_rows for problem in each.row.problems],
        )

    def write(self, chunk: Sequence[PersonRow]) -> WriteResult:
        saved = save_people(self.viewer, [each.record for each in chunk], self.password_seed)
        of_rows = [person for person, each in zip(saved, chunk, strict=True) if not each.implied_guardian]
        return WriteResult(
            added=sum(person.created for person in of_rows),
            updated=sum(person.changed and not person.created for person in of_rows),
            newcomers=[person for person in saved if person.first_password],
        )


def _record(row: Row) -> PersonRecord:
    numbers = {number for key in NUMBERS if (number := row.read(key, cells.as_person_number))}
    if len(numbers) > 1:
        row.add_problem(None, _("This row has two different numbers."))
    roles, grade = row.read("roles", cells.as_roles), row.read("grade", as_text)
    classes = row.read("classes", cells.as_list)
    led = row.read("class_teacher_of", cells.as_led_classes)
    if row.read("is_class_teacher", as_bool) and not led:
        led = classes or ()
        if len(led) != 1:
            row.add_problem("is_class_teacher", cells.class_needed_message())
    # A list of staff leaves a person's admin and parent roles alone, and a list of parents their staff roles.
    preserved = {Role.SCHOOL_ADMIN} if roles and Role.STUDENT in roles else {Role.SCHOOL_ADMIN, Role.PARENT}
    if roles == frozenset({Role.PARENT}):
        preserved, classes = {*STAFF_ROLES, Role.BUREAU}, None
    return PersonRecord(
        number=min(numbers, default=None),
        user_id=row.read("user_id", cells.as_user_id),
        name=row.read("name", as_text),
        email=row.read("email", as_text),
        roles=roles,
        preserved_roles=frozenset(preserved),
        classes=tuple(cells.in_grade(grade, name) for name in classes) if classes else None,
        grade=grade,
        school_subject=row.read("school_subject", as_text),
        class_teacher_of=tuple(cells.in_grade(grade, name) for name in led) if led else None,
        head_of=row.read("head_of", cells.as_names) or None,
        guardians=row.read("guardians", cells.as_people) or None,
        modules=row.read("modules", cells.as_modules),
    )


def _key(record: PersonRecord) -> PersonKey:
    return record.user_id or record.number or ""


def _is_unnamed(row: Row) -> bool:
    """The row's number or user id could not be read, so it cannot be checked further."""
    return any(problem.key in (*NUMBERS, "user_id") for problem in row.problems)


def _with_implied_role(listed: PersonRow, snapshot: Mapping[PersonKey, PersonEntry]) -> PersonRow:
    role = NUMBERS[listed.number_column]
    if role is None or _key(listed.record) in snapshot:
        return listed
    return replace(listed, record=replace(listed.record, roles=frozenset({role})))


def _new_guardians(
    people: Sequence[PersonRow], snapshot: Mapping[PersonKey, PersonEntry]
) -> Iterator[PersonRow]:
    """The guardians named in a child's row. A mistyped number must not give the child to another family."""
    names = {key: entry.state.name for key, entry in snapshot.items()}
    names |= {_key(each.record): normalize_name(each.record.name) for each in people if each.record.name}
    for child in people:
        given = [normalize_name(name) for name in child.row.read("guardian_names", cells.as_names) or ()]
        keys = child.record.guardians or ()
        if given and len(given) != len(keys):
            child.row.add_problem("guardians", _("Give one number for each guardian who is named."))
            continue
        for key, name in zip(keys, given, strict=False):
            if key not in names and isinstance(key, str):
                names[key] = name
                record = PersonRecord(key, name=name, roles=frozenset({Role.PARENT}))
                yield PersonRow(child.row, record, implied_guardian=True)
            elif names.get(key, name) != name:
                message = _("%(key)s belongs to “%(name)s”.") % {"key": key, "name": names[key]}
                child.row.add_problem("guardian_names", message)
