"""Finding people to pick, without letting a pupil or a parent read the school's register."""

from collections.abc import Collection
from dataclasses import replace

from django.db.models import Q

from identity.classes import children_of, classes_taught_by, guardians_of, guardianships_in, places_in
from identity.roles import STAFF_ROLES, Role
from identity.rosters import Member, listed, members, members_with_roles, roster
from identity.viewer import Viewer

MAX_FOUND = 20
NOBODY = Q(id__in=[])


def find_people(viewer: Viewer, keyword: str) -> list[Member]:
    # Never a stranger by their whole number: numbers run in sequence, so counting would list the school.
    by_name = Q(person__name__icontains=keyword)
    by_name_or_number = by_name | Q(number__startswith=keyword)
    return _among(viewer, MAX_FOUND, own=by_name_or_number, staff=by_name, strangers=Q(person__name=keyword))


def people_by_id(viewer: Viewer, user_ids: Collection[int]) -> list[Member]:
    """To name those who were picked earlier."""
    asked = Q(person__in=user_ids)
    return _among(viewer, len(user_ids), own=asked, staff=asked, strangers=NOBODY)


def nameable(viewer: Viewer, user_ids: Collection[int]) -> set[int]:
    """Those of them whom the viewer may name in a `person` field. The caller checks that they are members."""
    if not _keeps_to_circle(viewer):
        return set(user_ids)
    named = members(viewer.school_id).filter(_circle(viewer), person__in=user_ids)
    return set(named.values_list("person", flat=True))


def _keeps_to_circle(viewer: Viewer) -> bool:
    is_family = not viewer.roles.isdisjoint({Role.STUDENT, Role.PARENT})
    return is_family and viewer.roles.isdisjoint(STAFF_ROLES) and not viewer.can_manage


def _circle(viewer: Viewer) -> Q:
    """Staff, one's own family, and one's own or one's children's classmates."""
    user_id, school_id = viewer.user_id, viewer.school_id
    ties, seats = guardianships_in(school_id), places_in(school_id).filter(teaches=False)
    pupils = [user_id, *children_of(user_id, school_id)]
    guardians = list(ties.filter(pupil__in=pupils).values_list("guardian", flat=True))
    # A pupil's siblings. A parent is not told of the children that a co-guardian has with someone else.
    siblings = ties.filter(guardian__in=guardians_of(user_id, school_id)).values("pupil")
    classmates = seats.filter(school_class__in=seats.filter(person__in=pupils).values("school_class"))
    return (
        Q(person__in=[*pupils, *guardians])
        | Q(person__in=siblings)
        | Q(person__in=classmates.values("person"))
        | Q(id__in=members_with_roles(school_id, STAFF_ROLES).values("id"))
    )


def _among(viewer: Viewer, limit: int, own: Q, staff: Q, strangers: Q) -> list[Member]:
    """`own` is oneself, one's children and pupils; for a manager, everyone. Only they show a number."""
    user_id, school_id = viewer.user_id, viewer.school_id
    if viewer.is_admin or viewer.can_manage:
        return listed(members(school_id).filter(own), stop=limit)
    family = [user_id, *children_of(user_id, school_id)]
    own_ids = set(
        roster(school_id, classes_taught_by(user_id, school_id), family).values_list("person", flat=True)
    )
    is_staff = Q(id__in=members_with_roles(school_id, STAFF_ROLES).values("id"))
    wanted = (Q(person__in=own_ids) & own) | (is_staff & staff) | strangers
    return [
        member if member.user_id in own_ids else replace(member, number=None)
        for member in listed(members(school_id).filter(wanted), stop=limit)
    ]
