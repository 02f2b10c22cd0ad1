"""Finding people for a picker, without letting anyone but an admin list all of the school's people."""

from collections.abc import Collection

from django.db.models import Q, QuerySet
from django.db.models.functions import Upper
from django.db.models.lookups import StartsWith

from identity.models import Membership
from identity.models.roles import PLATFORM, STAFF_ROLES, Role
from identity.models.spellings import number_key
from identity.permissions import Viewer
from identity.selectors.classes import (
    children_of,
    class_members_in,
    guardians_of,
    guardianships_in,
    pupils_taught_by,
)
from identity.selectors.rosters import Member, hide_numbers_except, list_members, members, members_with_roles

MAX_FOUND, MAX_OWN_PUPILS = 20, 200
EVERYONE = Q(id__isnull=False)


def find_people(viewer: Viewer, keyword: str, only_staff: bool = False) -> list[Member]:
    if viewer.school_id == PLATFORM:
        return _bureau_leaders(Q(person__name__icontains=keyword) | Q(number=keyword), MAX_FOUND)
    wanted = _matching(viewer, keyword)
    return _shown(viewer, wanted & _staff(viewer.school_id) if only_staff else wanted, MAX_FOUND)


def find_among(viewer: Viewer, keyword: str, people: QuerySet[Membership]) -> list[Member]:
    """Before anything is typed, a teacher gets her own pupils among them."""
    among = Q(id__in=people.values("id"))
    own = [] if keyword else _shown(viewer, among & _pupils_of(viewer), MAX_OWN_PUPILS)
    return own or _shown(viewer, among & _matching(viewer, keyword), MAX_FOUND)


def _matching(viewer: Viewer, keyword: str) -> Q:
    # Only visible numbers are searched: matches would reveal a hidden one, digit by digit.
    wanted = _findable_by(viewer) & Q(person__name__icontains=keyword)
    wanted |= _number_visible_to(viewer) & Q(StartsWith(Upper("number"), number_key(keyword)))
    if not _is_family_only(viewer):
        wanted |= Q(person__name=keyword)
    return wanted


def people_by_id(viewer: Viewer, user_ids: Collection[int]) -> list[Member]:
    """Looks up people who were picked earlier, to show their names."""
    if viewer.school_id == PLATFORM:
        return _bureau_leaders(Q(person__in=user_ids), len(user_ids))
    return _shown(viewer, _findable_by(viewer) & Q(person__in=user_ids), len(user_ids))


def nameable(viewer: Viewer, user_ids: Collection[int]) -> set[int]:
    """Those of them whom the viewer may name in a `person` field. The caller checks that they are members."""
    if viewer.is_guest:  # or an edit would tell them the name behind any id
        return set()
    if not _is_family_only(viewer):
        return set(user_ids)
    named = members(viewer.school_id).filter(_family_contacts(viewer), person__in=user_ids)
    return set(named.values_list("person", flat=True))


def _bureau_leaders(wanted: Q, limit: int) -> list[Member]:
    """The platform has no people of its own. Its admin picks these, with their bureau in place of a class."""
    posts = Membership.objects.filter(wanted, roles__role=Role.BUREAU, person__is_active=True)
    rows = posts.order_by("person__name", "person").values_list(
        "person", "person__name", "number", "school__name"
    )
    found = {
        person: Member(user_id=person, name=name, number=number, email="", class_id=None, class_name=bureau)
        for person, name, number, bureau in rows
    }
    return list(found.values())[:limit]


def _shown(viewer: Viewer, wanted: Q, limit: int) -> list[Member]:
    people = members(viewer.school_id).filter(wanted)
    if viewer.is_admin:
        return list_members(people, stop=limit)
    # Sorted by name, since the order by number would give the hidden numbers away.
    found = list_members(people, stop=limit, by_name=True)
    return hide_numbers_except(people.filter(_number_visible_to(viewer)), found)


def _number_visible_to(viewer: Viewer) -> Q:
    """Whose number the viewer may see. A number is a login name, and often a phone number."""
    return EVERYONE if viewer.is_admin else _pupils_of(viewer)


def _findable_by(viewer: Viewer) -> Q:
    """Whom the viewer may find by part of a name, or by user id."""
    return EVERYONE if viewer.is_admin or viewer.can_manage else _family_contacts(viewer) | _pupils_of(viewer)


def _is_family_only(viewer: Viewer) -> bool:
    is_family = not viewer.roles.isdisjoint({Role.STUDENT, Role.PARENT})
    return is_family and viewer.roles.isdisjoint(STAFF_ROLES) and not viewer.can_manage


def _family_contacts(viewer: Viewer) -> Q:
    """Staff, one's own family, and one's own or one's children's classmates."""
    user_id, school_id = viewer.user_id, viewer.school_id
    guardianships, pupil_rows = guardianships_in(school_id), class_members_in(school_id).filter(teaches=False)
    household = [user_id, *children_of(user_id, school_id)]
    guardians = guardianships.filter(pupil__in=household).values("guardian")
    # Only for a pupil: a parent must not see the children that a co-guardian has with someone else.
    siblings = guardianships.filter(guardian__in=guardians_of(user_id, school_id)).values("pupil")
    classes = pupil_rows.filter(person__in=household).values("school_class")
    return (
        Q(person__in=household)
        | Q(person__in=guardians)
        | Q(person__in=siblings)
        | Q(person__in=pupil_rows.filter(school_class__in=classes).values("person"))
        | _staff(school_id)
    )


def _pupils_of(viewer: Viewer) -> Q:
    return Q(person__in=pupils_taught_by(viewer.user_id, viewer.school_id))


def _staff(school_id: int) -> Q:
    return Q(id__in=members_with_roles(school_id, STAFF_ROLES).values("id"))
