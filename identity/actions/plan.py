"""Validates person records and turns them into changes. All the rules are here, and nothing is written."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from django.db.models import OuterRef
from django.utils.translation import gettext as _

from formcenter.db.keyed import KeyedExists
from identity.actions.records import (
    CONTROL_CHARACTER,
    PersonKey,
    PersonRecord,
    RecordProblem,
    format_problems,
    normalize_label,
)
from identity.actions.respelling import Respeller
from identity.actions.snapshot import PersonEntry, PersonState, read_snapshot
from identity.actions.takeovers import is_other_name, takeover
from identity.directory import is_built_in
from identity.models import Membership, Person, SchoolClass
from identity.models.grades import names_year
from identity.models.people import NUMBER_LENGTH
from identity.models.roles import Module, Role
from identity.models.spellings import unpadded
from identity.permissions import Viewer
from identity.selectors.login_modes import uses_cas, uses_passwords

Problems = Iterator[tuple[str, str]]

ATTRIBUTES = tuple(attribute.name for attribute in fields(PersonState))
ACCOUNT_ATTRIBUTES = ("name", "email", "enabled")
"""These are the same in every school that a person belongs to."""
CLASS_ATTRIBUTES = ("classes", "school_subjects", "class_teacher_of")
"""These are stored in `ClassMember` rows."""
DIRECTORY_ATTRIBUTES = ("name", "enabled", "super_admin", "roles", "modules", "sees_all")
"""With UserBase, a record changes none of these."""


@dataclass(slots=True)
class Change:
    entry: PersonEntry
    after: PersonState

    @property
    def key(self) -> PersonKey:
        return self.entry.user_id or self.after.number or ""

    def alters(self, attribute: str) -> bool:
        return bool(getattr(self.after, attribute) != getattr(self.entry.state, attribute))


class Plan:
    """Takes normalized records. With no `problems`, there is one change for each, in their order."""

    def __init__(self, viewer: Viewer, records: Sequence[PersonRecord]) -> None:
        self.viewer, self.built_in = viewer, is_built_in()
        self.snapshot = read_snapshot(viewer.school_id, person_keys(records))
        self.outsiders = self._outsiders(records)
        self.problems: list[RecordProblem] = []
        self.records: list[PersonRecord] = []
        """With their numbers and classes as they will be stored."""
        self.changes: list[Change] = []
        self._listed: dict[PersonKey, Change] = {}

        classes = SchoolClass.objects.filter(school=viewer.school_id)
        self.classes = {normalize_label(row.name): row for row in classes}
        respelled = Respeller(self.snapshot, self.classes)
        for position, (record, ambiguous) in enumerate(map(respelled, records)):
            change = self._change(record)
            self._add_problems(position, [*format_problems(record), *ambiguous])
            self._add_problems(position, self._identity_problems(record, change))
            self.records.append(record)
            self.changes.append(change)
        for position, change in enumerate(self.changes):  # a guardian may be listed after the child
            self._add_problems(position, self._set_guardians(change, self.records[position]))
        self.problems.sort(key=lambda problem: problem.position)
        # Only pupils' records count: a teacher who is listed under one grade may teach in several.
        self.listed_grades = [
            (position, name, record.grade)
            for position, (record, change) in enumerate(zip(self.records, self.changes, strict=True))
            if record.grade and record.classes and change.after.is_pupil
            for name in change.after.classes
            if not names_year(name)
        ]
        self.class_grades = {name: grade for _position, name, grade in self.listed_grades}

    def _add_problems(self, position: int, problems: Iterable[tuple[str, str]]) -> None:
        self.problems += [RecordProblem(position, *problem) for problem in problems]

    def _outsiders(self, records: Sequence[PersonRecord]) -> dict[int, PersonEntry]:
        """People whom a record names by user id, and who are not of this school."""
        user_ids = {record.user_id for record in records} - self.snapshot.keys()
        is_member = KeyedExists(Membership.objects.filter(person=OuterRef("id")))
        people = Person.objects.annotate(elsewhere=is_member)
        return {
            user_id: PersonEntry(
                user_id,
                PersonState(
                    number=None,
                    name=person.name,
                    email=person.email,
                    enabled=person.is_active,
                    super_admin=person.super_admin,
                ),
                person.username,
                has_account=True,
                is_elsewhere=person.elsewhere,
            )
            for user_id, person in people.in_bulk(
                [key for key in user_ids if key and key.bit_length() < 64]
            ).items()
        }

    def _change(self, record: PersonRecord) -> Change:
        key = record.user_id or record.number or ""
        entry = (
            self.snapshot.get(key) or self.outsiders.get(record.user_id or 0) or PersonEntry(record.user_id)
        )
        before = entry.state
        settable = ("number", "email", *(DIRECTORY_ATTRIBUTES if self.built_in else ()))
        given = {name: value for name in settable if (value := getattr(record, name)) is not None}
        if "number" in given:
            given["number"] = record.number or None
        if "roles" in given:
            given["roles"] |= before.roles & record.preserved_roles
        elif record.implied_role and self.built_in and not entry.is_member:
            given["roles"] = frozenset({record.implied_role})
        if record.from_list and "name" in given and before.name and not is_other_name(record, before):
            given["name"] = unpadded(before.name) if entry.is_managed_by(self.viewer) else before.name
        after = replace(before, **given)
        if record.modules is None and not entry.is_member and after.teaches and Role.TEACHER in after.roles:
            after = replace(after, modules=frozenset({Module.CLASS_FORMS}))
        if (after.is_pupil, after.teaches) != (before.is_pupil, before.teaches):
            none = frozenset[Any]()
            after = replace(after, classes=none, school_subjects=none, class_teacher_of=none, head_of=none)
        return Change(entry, _with_classes(after, record))

    def _identity_problems(self, record: PersonRecord, change: Change) -> Problems:
        if not change.key:
            return
        if not change.entry.is_member and (problem := self._reason_not_to_join(record, change.entry)):
            yield problem  # only this one: any other would reveal someone in another school
            return
        number = change.after.number
        if problem := takeover(record, change.entry):
            yield problem  # only this one, and the record does not count as that person's own
            return
        if earlier := self._listed.get(change.key) or self._listed.get(number or ""):
            yield "number" if number in self._listed else "user_id", _listed_twice(earlier.after, record)
        elif record.only_new and change.entry.is_member and (self.built_in or not record.user_id):
            yield "user_id" if record.user_id else "number", _("Someone in this school already has this.")
        elif number and self.snapshot.get(number, change.entry) is not change.entry:
            yield "number", _("Someone in this school already has this.")
        for key in (change.key, number or change.key):
            self._listed.setdefault(key, change)
        yield from self._missing_values(record, change)
        yield from self._forbidden_changes(change)

    def _reason_not_to_join(self, record: PersonRecord, entry: PersonEntry) -> tuple[str, str] | None:
        if record.user_id is None:
            needs_id = not uses_passwords()
            return ("user_id", _("Someone new needs their user id on the platform.")) if needs_id else None
        if self.built_in and self.viewer.super_admin and entry.has_account:
            # A mistyped user id must not bring a stranger in under the name that was meant.
            mismatch = _("This user id belongs to “%(name)s”.") % {"name": entry.state.name}
            return None if record.name in (None, entry.state.name) else ("name", mismatch)
        if self.built_in and uses_cas():
            taken = _("Only the super admin can add this user id to the school.")
            return ("user_id", taken) if entry.has_account else None
        return "user_id", _("Nobody in this school has this user id.")

    def _missing_values(self, record: PersonRecord, change: Change) -> Problems:
        after = change.after
        if not change.entry.has_account and record.name is None:
            yield "name", _("Someone new needs a name.")
        if not after.roles and (change.alters("roles") or not change.entry.is_member):
            yield "roles", _("A person needs at least one role.")
        elif not after.teaches:
            yield from _not_a_teacher(record, change)

    def _forbidden_changes(self, change: Change) -> Problems:
        if change.alters("super_admin") and not self.viewer.super_admin:
            yield "super_admin", _("Only the super admin may do this.")
        if not change.entry.is_managed_by(self.viewer):
            yield from (
                (name, super_admin_only_message()) for name in ACCOUNT_ATTRIBUTES if change.alters(name)
            )
        if change.entry.user_id == self.viewer.user_id:
            lost = [name for name in ("enabled", "super_admin") if change.alters(name)]
            if not self.viewer.super_admin and Role.SCHOOL_ADMIN not in change.after.roles:
                lost.append("roles")
            yield from ((name, own_access_message()) for name in lost)

    def _set_guardians(self, change: Change, record: PersonRecord) -> Problems:
        if not change.after.is_pupil:
            if record.guardians and change.after.roles and not takeover(record, change.entry):
                yield "guardians", _("Only pupils have guardians.")
            change.after = replace(change.after, guardians=frozenset())
            return
        found = set()
        for key in record.guardians or ():
            guardian = self._as_planned(key)
            if guardian is None:
                yield "guardians", _nobody_is(key)
            elif guardian.after.is_pupil:
                yield "guardians", _("“%(key)s” is a pupil, and cannot be a guardian.") % {"key": key}
            else:
                found.add(guardian.key)
        kept = set(change.after.guardians if record.from_list or record.guardians is None else ())
        for key in record.removed_guardians:
            guardian = self._as_planned(key)
            if guardian is None:
                yield "removed_guardians", _nobody_is(key)
            elif guardian.key in found:
                yield "removed_guardians", _("“%(key)s” is both named and removed.") % {"key": key}
            else:
                kept.discard(guardian.key)
        change.after = replace(change.after, guardians=frozenset(kept | found))

    def _as_planned(self, key: PersonKey) -> Change | None:
        if key in self._listed or key not in self.snapshot:
            return self._listed.get(key)
        entry = self.snapshot[key]
        return self._listed.get(entry.user_id or key) or Change(entry, entry.state)


def _with_classes(state: PersonState, record: PersonRecord) -> PersonState:
    """Applies the record's classes and duties. A class that stays keeps its subject and class teacher."""
    classes = state.classes if record.classes is None else frozenset(record.classes)
    if state.roles == {Role.PARENT}:
        classes = frozenset()  # sheets list a parent under the child's class
    class_teacher_of = (
        state.class_teacher_of & classes if record.class_teacher_of is None else record.class_teacher_of
    )
    subjects = dict(state.school_subjects)
    if state.teaches:
        classes = classes.union(class_teacher_of)
        if record.school_subject is None:
            subjects |= dict.fromkeys(classes - state.classes, state.usual_subject)
        else:
            subjects = dict.fromkeys(classes, record.school_subject)
    return replace(
        state,
        classes=classes,
        school_subjects=frozenset((name, subjects[name]) for name in classes if subjects.get(name)),
        class_teacher_of=frozenset(class_teacher_of),
        head_of=state.head_of if record.head_of is None else frozenset(record.head_of),
    )


def _not_a_teacher(record: PersonRecord, change: Change) -> Problems:
    after = change.after
    if record.class_teacher_of:
        yield "class_teacher_of", _("Only a teacher can be a class teacher.")
    if record.head_of:
        yield "head_of", _("Only a teacher can be the head of a grade.")
    if after.is_pupil and len(after.classes) > 1:
        yield "classes", _("A pupil sits in one class only.")
    elif after.classes and not after.is_pupil and any(map(change.alters, ("roles", *CLASS_ATTRIBUTES))):
        yield "classes", _("Only pupils and teachers have classes.")


def _listed_twice(earlier: PersonState, record: PersonRecord) -> str:
    if not is_other_name(record, earlier):
        return _("This person is listed twice.")
    message = _(
        "“%(first)s” and “%(name)s” have the same number. "
        "Each needs one of their own in the whole school, such as the 学籍号."
    )
    return message % {"first": earlier.name, "name": record.name}


def _nobody_is(key: PersonKey) -> str:
    shown = CONTROL_CHARACTER.sub("?", str(key)[:NUMBER_LENGTH])
    return _("Nobody in this school or this list is “%(key)s”.") % {"key": shown}


def person_keys(records: Sequence[PersonRecord]) -> set[PersonKey]:
    return {
        key
        for record in records
        for key in (record.user_id, record.number, *(record.guardians or ()), *record.removed_guardians)
        if key
    }


def super_admin_only_message() -> str:
    return _(
        "Only the super admin changes this for a super admin or for someone who is in another school too."
    )


def own_access_message() -> str:
    return _("You cannot take away your own access. Another admin can.")
