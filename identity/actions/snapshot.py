"""The current state of a school's people, read in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import UUID, uuid4

from django.db.models import Exists, OuterRef, Q, Value
from django.db.models.functions import Replace, Upper
from django.utils.translation import gettext as _

from formcenter.errors import Conflict
from identity.actions.records import CONTROL_CHARACTER, PersonKey, normalize_label
from identity.models import ClassMember, GradeHead, Guardianship, Membership, MembershipRole, School
from identity.models.roles import TEACHING_ROLES, Role
from identity.models.spellings import MOBILE, number_key
from identity.permissions import Viewer

FEW_KEYS = 500


@dataclass(frozen=True, kw_only=True)
class PersonState:
    """Everything stored about a person in one school. The attributes are named as in `PersonRecord`."""

    number: str | None = None
    name: str = ""
    email: str = ""
    enabled: bool = True
    super_admin: bool = False
    roles: frozenset[int] = frozenset()
    modules: frozenset[str] = frozenset()
    sees_all: bool = False
    classes: frozenset[str] = frozenset()
    school_subjects: frozenset[tuple[str, str]] = frozenset()
    """Pairs of a class and what they teach there."""
    class_teacher_of: frozenset[str] = frozenset()
    head_of: frozenset[str] = frozenset()
    guardians: frozenset[PersonKey] = frozenset()
    """User ids, or the number of someone who has no user id yet."""

    @property
    def is_pupil(self) -> bool:
        return Role.STUDENT in self.roles

    @property
    def teaches(self) -> bool:
        return not self.is_pupil and not self.roles.isdisjoint(TEACHING_ROLES)

    @property
    def usual_subject(self) -> str:
        """What they teach, unless that differs from class to class."""
        taught = {subject for _class_name, subject in self.school_subjects}
        return taught.pop() if len(taught) == 1 else ""


@dataclass(frozen=True)
class PersonEntry:
    """A person's state, account and membership. Someone new has the defaults."""

    user_id: int | None = None
    state: PersonState = PersonState()
    login_name: str | None = None
    has_account: bool = False
    is_member: bool = False
    is_elsewhere: bool = False
    """Whether they belong to another school."""
    membership_id: UUID = field(default_factory=uuid4)

    def is_managed_by(self, viewer: Viewer) -> bool:
        return may_manage_account(viewer, self.is_elsewhere, self.state.super_admin)


class Snapshot(dict[PersonKey, PersonEntry]):
    """Entries by user id, and by number as it is stored."""

    def find(self, key: PersonKey) -> PersonEntry | None:
        """Also by another spelling of the number."""
        if key in self or isinstance(key, int):
            return self.get(key)
        same = (each for each in self.alike(key) if number_key(each.state.number or "") == number_key(key))
        return next(same, None)

    def alike(self, number: str) -> list[PersonEntry]:
        """Those who have this number in any spelling, even with more or fewer zeros in front."""
        return self._by_likeness.get(_likeness(number), [])

    def user_ids(self, keys: Iterable[PersonKey]) -> set[int | None]:
        return {entry.user_id for key in keys if (entry := self.find(key))}

    @cached_property
    def _by_likeness(self) -> dict[str, list[PersonEntry]]:
        return _grouped((_likeness(key), entry) for key, entry in self.items() if isinstance(key, str))


def _likeness(number: str) -> str:
    return number_key(number).lstrip("0")


def may_manage_account(viewer: Viewer, is_elsewhere: bool, is_super_admin: bool) -> bool:
    """Whether the viewer may change what all schools share, such as the name and the password."""
    return viewer.super_admin or not (is_elsewhere or is_super_admin)


def in_other_school(school_id: int) -> Exists:
    return Exists(Membership.objects.filter(person=OuterRef("person")).exclude(school=school_id))


def managed_school(viewer: Viewer, lock: bool = False) -> School:
    """Every write to a school's people and classes locks its row first, so writes never interleave."""
    viewer.require_admin()
    schools = School.objects.select_for_update() if lock else School.objects.all()
    if school := schools.filter(id=viewer.school_id).first():
        return school
    raise Conflict("school_needed", _("Choose a school that has people first. The platform itself has none."))


def read_snapshot(school_id: int, keys: Collection[PersonKey]) -> Snapshot:
    """At least the entries of `keys`, however their numbers are spelt."""
    memberships = Membership.objects.filter(school=school_id)
    if len(keys) <= FEW_KEYS:
        numbers = [key for key in keys if isinstance(key, str) and not CONTROL_CHARACTER.search(key)]
        user_ids = [key for key in keys if isinstance(key, int) and key.bit_length() < 64]
        memberships = memberships.filter(person__in=[*user_ids, *_holders(school_id, numbers)])
    people = memberships.values("person")
    held = MembershipRole.objects.filter(membership__in=memberships)
    class_members = ClassMember.objects.filter(school_class__school=school_id, person__in=people)
    heads = GradeHead.objects.filter(school=school_id, person__in=people)
    guardianships = Guardianship.objects.filter(school=school_id, pupil__in=people)
    roles = _grouped(held.values_list("membership__person", "role"))
    columns = ["person", "school_class__name", "school_subject", "is_class_teacher"]
    classes = _grouped(
        (user_id, (normalize_label(name), subject, is_class_teacher))
        for user_id, name, subject, is_class_teacher in class_members.values_list(*columns)
    )
    grades = _grouped(heads.values_list("person", "grade"))
    guardians = _grouped(guardianships.values_list("pupil", "guardian"))

    snapshot = Snapshot()
    for row in memberships.select_related("person").annotate(elsewhere=in_other_school(school_id)):
        person = row.person
        state = PersonState(
            number=row.number,
            name=person.name,
            email=person.email,
            enabled=person.is_active,
            super_admin=person.super_admin,
            roles=frozenset(roles[person.id]),
            modules=frozenset(row.modules),
            sees_all=row.sees_all,
            classes=frozenset(name for name, _subject, _is_class_teacher in classes[person.id]),
            school_subjects=frozenset(
                (name, subject) for name, subject, _is_class_teacher in classes[person.id] if subject
            ),
            class_teacher_of=frozenset(
                name for name, _subject, is_class_teacher in classes[person.id] if is_class_teacher
            ),
            head_of=frozenset(grades[person.id]),
            guardians=frozenset(guardians[person.id]),
        )
        snapshot[row.number or person.id] = snapshot[person.id] = PersonEntry(
            person.id,
            state,
            person.username,
            has_account=True,
            is_member=True,
            is_elsewhere=row.elsewhere,
            membership_id=row.id,
        )
    return snapshot


def _holders(school_id: int, numbers: Collection[str]) -> Iterable[int]:
    """At least those who have one of these numbers, but for its case, hyphens, zeros or country code."""
    keys = set(map(number_key, numbers))
    keys |= {code + key for key in keys if MOBILE.fullmatch(key) for code in ("86", "+86")}
    bare = Upper(Replace(Replace("number", Value("-")), Value("0")))
    wanted = Q(bare__in={key.replace("-", "").replace("0", "") for key in keys}) | Q(number__in=numbers)
    return (
        Membership.objects.alias(bare=bare).filter(wanted, school=school_id).values_list("person", flat=True)
    )


def _grouped(pairs: Iterable[tuple[Any, Any]]) -> defaultdict[Any, list[Any]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
