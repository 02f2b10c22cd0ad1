"""Finding people to pick, without letting anyone but an admin read the school's register."""

from collections.abc import Collection

from django.db.models import Q

from identity.models.roles import STAFF_ROLES, Role
from identity.permissions import Viewer
from identity.selectors.classes import (
    children_of,
    class_members_in,
    guardians_of,
    guardianships_in,
    pupils_taught_by,
)
from identity.selectors.rosters import Member, hide_numbers_except, list_members, members, members_with_roles

MAX_FOUND = 20
EVERYONE = Q(id__isnull=False)


def find_people(viewer: Viewer, keyword: str, only_staff: bool = False) -> list[Member]:
    # Only by a number that is shown: a match would spell a hidden one out, digit by digit.
    wanted = _known_to(viewer) & Q(person__name__icontains=keyword)
    wanted |= _numbered_for(viewer) & Q(number__startswith=keyword)
    if not _keeps_to_circle(viewer):
        wanted |= Q(person__name=keyword)
    return _shown(viewer, wanted & _staff(viewer.school_id) if only_staff else wanted, MAX_FOUND)


def people_by_id(viewer: Viewer, user_ids: Collection[int]) -> list[Member]:
    """To name those who were picked earlier."""
    return _shown(viewer, _known_to(viewer) & Q(person__in=user_ids), len(user_ids))


def nameable(viewer: Viewer, user_ids: Collection[int]) -> set[int]:
    """Those of them whom the viewer may name in a `person` field. The caller checks that they are members."""
    if not _keeps_to_circle(viewer):
        return set(user_ids)
    named = members(viewer.school_id).filter(_circle(viewer), person__in=user_ids)
    return set(named.values_list("person", flat=True))


def _shown(viewer: Viewer, wanted: Q, limit: int) -> list[Member]:
    people = members(viewer.school_id).filter(wanted)
    if viewer.is_admin:
        return list_members(people, stop=limit)
    # By name, or the order would tell of the numbers that are left out.
    found = list_members(people, stop=limit, then_by="person__name")
    return hide_numbers_except(people.filter(_numbered_for(viewer)), found)


def _numbered_for(viewer: Viewer) -> Q:
    """A number is a login name, and often a phone number."""
    return EVERYONE if viewer.is_admin else _pupils_of(viewer)


def _known_to(viewer: Viewer) -> Q:
    """Those found by part of a name, or by user id."""
    return EVERYONE if viewer.is_admin or viewer.can_manage else _circle(viewer) | _pupils_of(viewer)


def _keeps_to_circle(viewer: Viewer) -> bool:
    is_family = not viewer.roles.isdisjoint({Role.STUDENT, Role.PARENT})
    return is_family and viewer.roles.isdisjoint(STAFF_ROLES) and not viewer.can_manage


def _circle(viewer: Viewer) -> Q:
    """Staff, one's own family, and one's own or one's children's classmates."""
    user_id, school_id = viewer.user_id, viewer.school_id
    ties, seats = guardianships_in(school_id), class_members_in(school_id).filter(teaches=False)
    household = [user_id, *children_of(user_id, school_id)]
    guardians = ties.filter(pupil__in=household).values("guardian")
    # Only a pupil's: a parent is not told of the children that a co-guardian has with someone else.
    siblings = ties.filter(guardian__in=guardians_of(user_id, school_id)).values("pupil")
    classes = seats.filter(person__in=household).values("school_class")
    return (
        Q(person__in=household)
        | Q(person__in=guardians)
        | Q(person__in=siblings)
        | Q(person__in=seats.filter(school_class__in=classes).values("person"))
        | _staff(school_id)
    )


def _pupils_of(viewer: Viewer) -> Q:
    return Q(person__in=pupils_taught_by(viewer.user_id, viewer.school_id))


def _staff(school_id: int) -> Q:
    return Q(id__in=members_with_roles(school_id, STAFF_ROLES).values("id"))
