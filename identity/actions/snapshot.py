"""The current state of a school's people, read in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any
from uuid import UUID, uuid4

from django.db.models import Exists, F, OuterRef, Q, Value
from django.db.models.functions import Replace, Upper
from django.utils.translation import gettext as _

from formcenter.db.keyed import KeyedExists
from formcenter.errors import Conflict
from identity.actions.records import CONTROL_CHARACTER, PersonKey, normalize_label
from identity.models import ClassMember, GradeHead, Guardianship, Membership, MembershipRole, School
from identity.models.roles import TEACHING_ROLES, Role
from identity.models.spellings import MOBILE, number_key
from identity.permissions import Viewer
from identity.signals import announce_people_changed

FEW_KEYS = 500
OWN_COLUMNS = ("id", "person", "number", "modules", "sees_all", "elsewhere")
PERSON_COLUMNS = {"name": "name", "email": "email", "enabled": "is_active", "super_admin": "super_admin"}
"""The attributes that `Person` stores, with their columns."""


@dataclass(frozen=True, kw_only=True, slots=True)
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


@dataclass(frozen=True, slots=True)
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
    """The sum keeps MySQL off the index of schools, where it would read all other schools for each person."""
    theirs = Membership.objects.filter(person=OuterRef("person"))
    return KeyedExists(theirs.alias(unindexed=F("school") + 0).exclude(unindexed=school_id))


def lock_school(school_id: int) -> School | None:
    """Every write to a school's people and classes locks its row first, so writes never interleave."""
    return School.objects.select_for_update().filter(id=school_id).first()


def managed_school(viewer: Viewer, lock: bool = False) -> School:
    viewer.require_admin()
    school = lock_school(viewer.school_id) if lock else School.objects.filter(id=viewer.school_id).first()
    if school:
        if lock:
            announce_people_changed(school.id)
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
    # Given the school as well, SQLite would look for each person in each of its classes.
    class_members = ClassMember.objects.filter(person__in=people)
    heads = GradeHead.objects.filter(school=school_id, person__in=people)
    guardianships = Guardianship.objects.filter(school=school_id, pupil__in=people)
    # Most people's sets are the same few, and a large school would otherwise hold a copy for each.
    shared: Callable[[tuple[Any, ...]], frozenset[Any]] = cache(frozenset)
    label = cache(normalize_label)

    def sets(pairs: Iterable[tuple[Any, Any]]) -> defaultdict[int, frozenset[Any]]:
        found = {user_id: shared(tuple(values)) for user_id, values in _grouped(pairs).items()}
        return defaultdict(lambda: shared(()), found)

    columns = ["school_class__school", "person", "school_class__name", "school_subject", "is_class_teacher"]
    places = [
        (user_id, label(name), *rest)
        for school, user_id, name, *rest in class_members.values_list(*columns)
        if school == school_id
    ]
    by_person: dict[str, Any] = {
        "roles": sets(held.values_list("membership__person", "role")),
        "classes": sets((user_id, name) for user_id, name, _subject, _leads in places),
        "school_subjects": sets(
            (user_id, (name, subject)) for user_id, name, subject, _leads in places if subject
        ),
        "class_teacher_of": sets((user_id, name) for user_id, name, _subject, leads in places if leads),
        "head_of": sets(heads.values_list("person", "grade")),
        "guardians": sets(guardianships.values_list("pupil", "guardian")),
    }
    snapshot = Snapshot()
    of_person = {name: F(f"person__{column}") for name, column in PERSON_COLUMNS.items()}
    rows = memberships.annotate(elsewhere=in_other_school(school_id)).values(
        *OWN_COLUMNS, "person__username", **of_person
    )
    for row in rows:
        user_id = row["person"]
        state = PersonState(
            **{name: row[name] for name in ("number", "sees_all", *PERSON_COLUMNS)},
            **{name: values[user_id] for name, values in by_person.items()},
            modules=shared(tuple(row["modules"])),
        )
        snapshot[state.number or user_id] = snapshot[user_id] = PersonEntry(
            user_id,
            state,
            row["person__username"],
            has_account=True,
            is_member=True,
            is_elsewhere=row["elsewhere"],
            membership_id=row["id"],
        )
    return snapshot


def _holders(school_id: int, numbers: Collection[str]) -> list[int]:
    """Those who have a number like one of these. The database can only narrow them down."""
    wanted = set(map(_likeness, numbers))
    keys = wanted | {code + key for key in wanted if MOBILE.fullmatch(key) for code in ("86", "+86")}
    stored = Membership.objects.alias(bare=Upper(Replace(Replace("number", Value("-")), Value("0"))))
    alike = Q(bare__in={key.replace("-", "").replace("0", "") for key in keys}) | Q(number__in=numbers)
    found = stored.filter(alike, school=school_id).values_list("person", "number")
    return [user_id for user_id, number in found if _likeness(number or "") in wanted]


def _grouped(pairs: Iterable[tuple[Any, Any]]) -> defaultdict[Any, list[Any]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
