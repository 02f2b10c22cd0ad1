"""Sets of a school's people, as lazy querysets of memberships: one row a person, one query however many."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, UUIDField

from identity.models import ClassMember, Membership, MembershipRole
from identity.models.grades import in_grade_order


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
    sits = ClassMember.objects.filter(
        person=OuterRef("person"), school_class__school=OuterRef("school"), teaches=False
    )
    for column, names in (("name", classes), ("grade", grades)):
        if names is not None:
            is_named = Exists(sits.filter(**{f"school_class__{column}__in": names}))
            people = people.filter(is_named | ~Exists(sits) if "" in names else is_named)
    return people if user_ids is None else people.filter(person__in=user_ids)


def with_class(people: QuerySet[Membership]) -> QuerySet[Membership]:
    """Adds `class_id` and `class_name`: the class that each sits in as a pupil, or None."""
    pupil_row = ClassMember.objects.filter(
        person=OuterRef("person"), school_class__school=OuterRef("school"), teaches=False
    ).order_by("school_class")[:1]
    return people.annotate(
        class_id=Subquery(pupil_row.values("school_class"), output_field=UUIDField()),
        class_name=Subquery(pupil_row.values("school_class__name")),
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
    people: QuerySet[Membership], start: int = 0, stop: int | None = None, then_by: str = "number"
) -> list[Member]:
    """Sorted by class."""
    columns = ["number", "class_id", "class_name"]
    of_person = {"user_id": F("person"), "name": F("person__name"), "email": F("person__email")}
    order = [*in_grade_order("class_name"), then_by, "person"]
    rows = with_class(people).order_by(*order).values(*columns, **of_person)
    return [Member(**row) for row in rows[start:stop]]


def hide_numbers_except(visible: QuerySet[Membership], people: Iterable[Member]) -> list[Member]:
    """The same people, but only those among `visible` keep their number."""
    numbered = set(visible.values_list("person", flat=True))
    return [each if each.user_id in numbered else replace(each, number=None) for each in people]
