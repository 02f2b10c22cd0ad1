"""Finding people to pick, without letting a pupil or a parent read the school's register."""

from collections.abc import Collection
from dataclasses import replace

from django.db.models import Q

from identity.classes import children_of, classes_taught_by
from identity.roles import STAFF_ROLES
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
