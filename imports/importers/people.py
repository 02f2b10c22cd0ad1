"""A school's people, with their roles, classes, posts and guardians. An empty cell changes nothing."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from forms_app.permissions import Ability, may
from identity.actions.people import check_people, save_people
from identity.actions.plan import person_keys
from identity.actions.records import PersonKey, PersonRecord, normalize_name
from identity.actions.snapshot import PersonEntry, managed_school, read_snapshot
from identity.models.roles import STAFF_ROLES, Role
from identity.permissions import Viewer
from imports.importers import people_cells as cells
from imports.importers.base import Checked, Importer, Row, Written
from spreadsheets.reading.cells import as_bool, as_text

NUMBERS = {"number": None, "student_number": Role.STUDENT, "staff_number": Role.TEACHER}
"""The columns that give a number, and the role of someone new in a sheet that has no roles."""


@dataclass(frozen=True)
class Listed:
    row: Row
    record: PersonRecord
    beside_child: bool = False
    """A guardian who has no row of their own."""

    @property
    def number_column(self) -> str:
        return next((key for key in NUMBERS if key in self.row.cells), "number")

    def fault(self, attribute: str, message: str) -> None:
        if self.beside_child:
            self.row.fault("guardian_names" if attribute == "name" else "guardians", message)
        elif attribute == "class_teacher_of" and attribute not in self.row.cells:
            self.row.fault("is_class_teacher", message)
        else:
            self.row.fault(self.number_column if attribute == "number" else attribute, message)


class People(Importer[Listed]):
    piece_size = 150
    """With their guardians, still few enough to be looked up without reading the whole school."""

    @staticmethod
    def is_open_to(viewer: Viewer) -> bool:
        return may(viewer, Ability.ADMINISTER)

    def _open(self, viewer: Viewer, target: str) -> None:
        self.name = managed_school(viewer).name
        self.targets = cells.people_targets()

    def is_empty(self, key: str, cell: object) -> bool:
        """Or every child whose guardian is 无 would share one, and 无 would be a class.

        As a role or a right it may be meant to take them away, so there it is refused, not passed over.
        """
        return super().is_empty(key, cell) or (key not in ("roles", "modules") and cells.is_placeholder(cell))

    def lacks(self, keys: Collection[str]) -> Iterator[str]:
        if {*NUMBERS, "user_id"}.isdisjoint(keys):
            yield _("No column is matched to a number or a user id, and people are found by those.")

    def check(self, rows: Iterable[Row], keys: Collection[str]) -> Checked[Listed]:
        every = [Listed(row, _record(row)) for row in rows]
        snapshot = read_snapshot(self.viewer.school_id, person_keys([each.record for each in every]))
        if "roles" not in keys:
            every = [_with_implied_role(each, snapshot) for each in every]
        # Leaving out a bad row may leave a child without their guardian, so check until none is bad.
        good, checked = [each for each in every if not _is_unnamed(each.row)], -1
        while checked != len(good):
            listed, checked = [*_new_guardians(good, snapshot), *good], len(good)
            for problem in check_people(self.viewer, [each.record for each in listed]):
                listed[problem.position].fault(problem.attribute, problem.message)
            good = [each for each in good if not each.row.faults]
        return Checked(
            sorted(listed, key=lambda each: bool(each.record.guardians)),  # guardians before their children
            sum(_key(each.record) not in snapshot for each in good),
            [fault for each in every for fault in each.row.faults],
        )

    def write(self, piece: Sequence[Listed]) -> Written:
        saved = save_people(self.viewer, [each.record for each in piece])
        of_rows = [person for person, each in zip(saved, piece, strict=True) if not each.beside_child]
        return Written(
            added=sum(person.created for person in of_rows),
            updated=sum(person.changed and not person.created for person in of_rows),
            newcomers=[person for person in saved if person.first_password],
        )


def _record(row: Row) -> PersonRecord:
    numbers = {number for key in NUMBERS if (number := row.read(key, cells.as_number_in_school))}
    if len(numbers) > 1:
        row.fault(None, _("This row has two different numbers."))
    roles, grade = row.read("roles", cells.as_roles), row.read("grade", as_text)
    classes = row.read("classes", cells.as_list)
    led = row.read("class_teacher_of", cells.as_led_classes)
    if row.read("is_class_teacher", as_bool) and not led:
        led = classes or ()
        if len(led) != 1:
            row.fault("is_class_teacher", cells.name_the_class())
    # A list of staff takes nobody's place as an admin or a parent, and a list of parents nobody's post.
    kept = {Role.SCHOOL_ADMIN} if roles and Role.STUDENT in roles else {Role.SCHOOL_ADMIN, Role.PARENT}
    if roles == frozenset({Role.PARENT}):
        kept, classes = {*STAFF_ROLES, Role.BUREAU}, None
    return PersonRecord(
        number=min(numbers, default=None),
        user_id=row.read("user_id", cells.as_user_id),
        name=row.read("name", as_text),
        email=row.read("email", as_text),
        roles=roles,
        preserved_roles=frozenset(kept),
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
    """Whom it is about could not be read, so nothing more can be said of it."""
    return any(fault.key in (*NUMBERS, "user_id") for fault in row.faults)


def _with_implied_role(listed: Listed, snapshot: Mapping[PersonKey, PersonEntry]) -> Listed:
    role = NUMBERS[listed.number_column]
    if role is None or _key(listed.record) in snapshot:
        return listed
    return replace(listed, record=replace(listed.record, roles=frozenset({role})))


def _new_guardians(people: Sequence[Listed], snapshot: Mapping[PersonKey, PersonEntry]) -> Iterator[Listed]:
    """Those named beside a child. A mistyped number must not give the child to another family."""
    names = {key: entry.state.name for key, entry in snapshot.items()}
    names |= {_key(each.record): normalize_name(each.record.name) for each in people if each.record.name}
    for child in people:
        given = [normalize_name(name) for name in child.row.read("guardian_names", cells.as_names) or ()]
        keys = child.record.guardians or ()
        if given and len(given) != len(keys):
            child.row.fault("guardians", _("Give one number for each guardian who is named."))
            continue
        for key, name in zip(keys, given, strict=False):
            if key not in names and isinstance(key, str):
                names[key] = name
                record = PersonRecord(key, name=name, roles=frozenset({Role.PARENT}))
                yield Listed(child.row, record, beside_child=True)
            elif names.get(key, name) != name:
                message = _("%(key)s belongs to “%(name)s”.") % {"key": key, "name": names[key]}
                child.row.fault("guardian_names", message)
