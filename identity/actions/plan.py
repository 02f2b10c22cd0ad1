"""From records to changes. The rules of keeping people are all here, and nothing is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from identity.actions.records import CONTROL_CHARACTER, PersonKey, PersonRecord, RecordProblem, malformed
from identity.actions.register import Entry, Standing, read_register
from identity.directory import is_built_in
from identity.login.modes import uses_cas
from identity.models import Membership, Person
from identity.models.people import NUMBER_LENGTH
from identity.roles import Role
from identity.viewer import Viewer

Faults = Iterator[tuple[str, str]]

ATTRIBUTES = tuple(attribute.name for attribute in fields(Standing))
HELD_IN_EVERY_SCHOOL = ("name", "email", "enabled")
LOCAL_BESIDE_USERBASE = ("number", "email", "classes", "guardians")


@dataclass
class Change:
    entry: Entry
    after: Standing

    @property
    def key(self) -> PersonKey:
        return self.entry.user_id or self.after.number or ""

    def alters(self, attribute: str) -> bool:
        return bool(getattr(self.after, attribute) != getattr(self.entry.standing, attribute))


class Plan:
    """Takes tidied records. With no `problems`, there is one change for each, in their order."""

    def __init__(self, viewer: Viewer, records: Sequence[PersonRecord]) -> None:
        self.viewer, self.built_in = viewer, is_built_in()
        self.register = read_register(viewer.school_id, named_in(records))
        self.outsiders = self._outsiders(records)
        self.problems: list[RecordProblem] = []
        self._listed: dict[PersonKey, Change] = {}

        changes: dict[int, Change] = {}
        for position, record in enumerate(records):
            change = self._change(record)
            self._note(position, malformed(record))
            self._note(position, self._identity_faults(record, change))
            changes[position] = change
        for position, change in changes.items():  # a guardian may be listed after the child
            self._note(position, self._set_guardians(change, records[position].guardians))
        self.changes = list(changes.values())
        self.problems.sort(key=lambda problem: problem.position)

    def _note(self, position: int, faults: Faults) -> None:
        self.problems += [RecordProblem(position, *fault) for fault in faults]

    def _outsiders(self, records: Sequence[PersonRecord]) -> dict[int, Entry]:
        """People whom a record names by user id, and who are not of this school."""
        user_ids = {record.user_id for record in records} - self.register.keys()
        people = Person.objects.annotate(elsewhere=Exists(Membership.objects.filter(person=OuterRef("id"))))
        return {
            user_id: Entry(
                user_id,
                Standing(None, person.name, person.email, person.is_active, person.super_admin),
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
        entry = self.register.get(key) or self.outsiders.get(record.user_id or 0) or Entry(record.user_id)
        before = entry.standing
        settable = ATTRIBUTES if self.built_in else LOCAL_BESIDE_USERBASE
        given = {name: value for name in settable if (value := getattr(record, name)) is not None}
        given.pop("guardians", None)
        if "number" in given:
            given["number"] = record.number or None
        if "roles" in given:
            given["roles"] |= before.roles & record.kept_roles
        classes = given.pop("classes", None)
        after = replace(before, **given)
        if classes is None and (after.is_pupil, after.teaches) != (before.is_pupil, before.teaches):
            classes = ()
        if after.roles == {Role.PARENT}:
            classes = ()  # sheets list a parent under the child's class
        return Change(entry, after if classes is None else replace(after, classes=frozenset(classes)))

    def _identity_faults(self, record: PersonRecord, change: Change) -> Faults:
        if not change.key:
            return
        if not change.entry.is_member and (fault := self._reason_not_to_join(record, change.entry)):
            yield fault  # and no more: any other message would tell of someone in another school
            return
        number = change.after.number
        if change.key in self._listed or number in self._listed:
            yield "number" if number in self._listed else "user_id", _("This person is listed twice.")
        elif record.only_new and change.entry.is_member and (self.built_in or not record.user_id):
            yield "user_id" if record.user_id else "number", _("Someone in this school already has this.")
        elif number and self.register.get(number, change.entry) is not change.entry:
            yield "number", _("Someone in this school already has this.")
        for key in (change.key, number or change.key):
            self._listed.setdefault(key, change)
        yield from self._gaps(record, change)
        yield from self._overreach(change)

    def _reason_not_to_join(self, record: PersonRecord, entry: Entry) -> tuple[str, str] | None:
        if record.user_id is None:
            needs_id = uses_cas() or not self.built_in
            return ("user_id", _("Someone new needs their user id on the platform.")) if needs_id else None
        if self.built_in and self.viewer.super_admin and entry.has_account:
            # A mistyped user id must not bring a stranger in under the name that was meant.
            mismatch = _("This user id belongs to “%(name)s”.") % {"name": entry.standing.name}
            return None if record.name in (None, entry.standing.name) else ("name", mismatch)
        if self.built_in and uses_cas():
            taken = _("Only the super admin can add this user id to the school.")
            return ("user_id", taken) if entry.has_account else None
        return "user_id", _("Nobody in this school has this user id.")

    def _gaps(self, record: PersonRecord, change: Change) -> Faults:
        after = change.after
        if not change.entry.has_account and record.name is None:
            yield "name", _("Someone new needs a name.")
        if not after.roles and (change.alters("roles") or not change.entry.is_member):
            yield "roles", _("A person needs at least one role.")
        elif change.alters("classes") and after.classes and not (after.is_pupil or after.teaches):
            yield "classes", _("Only pupils and teachers have classes.")
        if after.is_pupil and len(after.classes) > 1:
            yield "classes", _("A pupil sits in one class only.")

    def _overreach(self, change: Change) -> Faults:
        if change.alters("super_admin") and not self.viewer.super_admin:
            yield "super_admin", _("Only the super admin may do this.")
        if not change.entry.is_kept_by(self.viewer):
            yield from ((name, kept_by_super_admin()) for name in HELD_IN_EVERY_SCHOOL if change.alters(name))
        if change.entry.user_id == self.viewer.user_id:
            lost = [name for name in ("enabled", "super_admin") if change.alters(name)]
            if not self.viewer.super_admin and Role.SCHOOL_ADMIN not in change.after.roles:
                lost.append("roles")
            yield from ((name, own_access()) for name in lost)

    def _set_guardians(self, change: Change, keys: Sequence[PersonKey] | None) -> Faults:
        if not change.after.is_pupil:
            if keys and change.after.roles:
                yield "guardians", _("Only pupils have guardians.")
            keys = ()
        if keys is None:
            return
        found = set()
        for key in keys:
            guardian = self._as_planned(key)
            if guardian is None:
                shown = CONTROL_CHARACTER.sub("?", str(key)[:NUMBER_LENGTH])
                yield "guardians", _("Nobody in this school or this list is “%(key)s”.") % {"key": shown}
            elif guardian.after.is_pupil:
                yield "guardians", _("“%(key)s” is a pupil, and cannot be a guardian.") % {"key": key}
            else:
                found.add(guardian.key)
        change.after = replace(change.after, guardians=frozenset(found))

    def _as_planned(self, key: PersonKey) -> Change | None:
        if key in self._listed or key not in self.register:
            return self._listed.get(key)
        entry = self.register[key]
        return self._listed.get(entry.user_id or key) or Change(entry, entry.standing)


def named_in(records: Sequence[PersonRecord]) -> set[PersonKey]:
    return {
        key for record in records for key in (record.user_id, record.number, *(record.guardians or ())) if key
    }


def kept_by_super_admin() -> str:
    return _(
        "Only the super admin changes this for a super admin or for someone who is in another school too."
    )


def own_access() -> str:
    return _("You cannot take away your own access. Another admin can.")
