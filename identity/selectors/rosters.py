"""Sets of a school's people, as lazy querysets of memberships: one row a person, one query however many."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache
from uuid import UUID

from django.db.models import CharField, Exists, FilteredRelation, OuterRef, Q, QuerySet, UUIDField
from django.db.models.functions import Cast

from formcenter.db.keyed import KeyedExists, KeyedSubquery
from identity.models import ClassMember, Membership, MembershipRole
from identity.models.grades import grade_order


@dataclass(frozen=True, kw_only=True)
class Member:
    user_id: int
    name: str
    number: str | None
    email: str
    class_id: UUID | None
    class_name: str | None


def members(school_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(school=school_id, person__is_active=True)


def members_with_roles(school_id: int, roles: Iterable[int]) -> QuerySet[Membership]:
    held = MembershipRole.objects.filter(membership=OuterRef("id"), role__in=set(roles))
    return members(school_id).filter(Exists(held))


def roster(school_id: int, class_ids: Iterable[UUID], user_ids: Iterable[int] = ()) -> QuerySet[Membership]:
    """The pupils of these classes, and these people. Unknown ids and other schools' ids are ignored."""
    pupil_rows = ClassMember.objects.filter(
        school_class__school=school_id, school_class__in=class_ids, teaches=False
    )
    return members(school_id).filter(Q(person__in=pupil_rows.values("person")) | Q(person__in=user_ids))


def narrowed(
    people: QuerySet[Membership],
    classes: Collection[str] | None,
    grades: Collection[str] | None,
    user_ids: Iterable[int] | None,
) -> QuerySet[Membership]:
    """To the pupils of the classes and grades of these names, and to these people. None narrows nothing."""
    for column, names in (("name", classes), ("grade", grades)):
        if names is not None:
            is_named = KeyedExists(_seats().filter(**{f"school_class__{column}__in": names}))
            people = people.filter(is_named | ~KeyedExists(_seats()) if "" in names else is_named)
    return people if user_ids is None else people.filter(person__in=user_ids)


def with_class(people: QuerySet[Membership]) -> QuerySet[Membership]:
    """Adds `class_id` and `class_name`: the class that each sits in as a pupil, or None."""
    # As text, or MySQL might walk the whole index of classes for its order.
    first = _seats().order_by(Cast("school_class", CharField()))[:1]
    return people.annotate(
        class_id=KeyedSubquery(first.values("school_class"), output_field=UUIDField()),
        class_name=KeyedSubquery(first.values("school_class__name")),
    )


def _seats() -> QuerySet[ClassMember]:
    """The outer membership's places as a pupil."""
    return ClassMember.objects.filter(
        person=OuterRef("person"), school_class__school=OuterRef("school"), teaches=False
    )


def classes_of(school_id: int, user_ids: Iterable[int]) -> dict[int, UUID | None]:
    """For those of them who are members, the class that each sits in."""
    people = with_class(members(school_id).filter(person__in=user_ids))
    columns = ["person", "class_id"]
    return dict(people.values_list(*columns))


def roles_by_member(school_id: int, user_ids: Iterable[int]) -> dict[int, set[int]]:
    """For those of them who are members and have a role."""
    held = MembershipRole.objects.filter(membership__in=members(school_id).filter(person__in=user_ids))
    roles: dict[int, set[int]] = {}
    for user_id, role in held.values_list("membership__person", "role"):
        roles.setdefault(user_id, set()).add(role)
    return roles


def list_members(
    people: QuerySet[Membership], start: int = 0, stop: int | None = None, by_name: bool = False
) -> list[Member]:
    """Sorted by class, then by number or name. The class is that of `with_class`.

    The database would look it up again for each term of the order, so this joins it once and sorts here.
    """
    seat = FilteredRelation("person__class_places", condition=Q(person__class_places__teaches=False))
    rows = people.annotate(seat=seat).values_list(
        *("person", "person__name", "number", "person__email", "school"),
        *("seat__school_class__school", "seat__school_class", "seat__school_class__name"),
    )
    found: dict[tuple[int, int], Member] = {}
    for user_id, name, number, email, school, class_school, class_id, class_name in rows:
        if class_school != school:
            class_id = class_name = None
        other = found.get((school, user_id))
        if not (other and other.class_id) or (class_id and class_id < other.class_id):
            person = {"user_id": user_id, "name": name, "number": number, "email": email}
            found[school, user_id] = Member(**person, class_id=class_id, class_name=class_name)
    class_order = cache(grade_order)

    def order(each: Member) -> tuple[object, ...]:
        return class_order(each.class_name or ""), each.name if by_name else each.number or "", each.user_id

    return sorted(found.values(), key=order)[start:stop]


def hide_numbers_except(visible: QuerySet[Membership], people: Iterable[Member]) -> list[Member]:
    """The same people, but only those among `visible` keep their number."""
    numbered = set(visible.values_list("person", flat=True))
    return [each if each.user_id in numbered else replace(each, number=None) for each in people]
