"""Shares of a form with a school's own staff."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from formcenter.db.prepared import prepared
from forms_app.models import Access, Form, Share
from forms_app.permissions.abilities import (
    BY_SHARE,
    Ability,
    levels_with,
)
from identity.directory import directory
from identity.models import MembershipRole
from identity.models.roles import PLATFORM, STAFF_ROLES
from identity.permissions import Viewer


@dataclass(frozen=True)
class Holder:
    """Someone with a share."""

    user_id: int
    name: str
    access: str

    def may(self, ability: Ability) -> bool:
        return ability in BY_SHARE[self.access]


def share_holders(forms: Iterable[Form], school_id: int) -> Mapping[int, list[Holder]]:
    """By form id, in one query."""
    holders = defaultdict(list)
    for form_id, *holder in _holder_rows(Q(form__in=forms), school_id):
        holders[form_id].append(Holder(*holder))
    return holders


def holders_of(form: Form, school_id: int) -> list[Holder]:
    return [Holder(*holder) for _form, *holder in _holder_rows_of(form.id, school_id)]


@prepared(True, 1, *STAFF_ROLES)
def _holder_rows_of(form_id: int, school_id: int) -> QuerySet[Share, Any]:
    return _holder_rows(Q(form=form_id), school_id)


def _holder_rows(forms: Q, school_id: int) -> QuerySet[Share, Any]:
    shares = _shares_in(school_id).filter(forms).order_by("member__person")
    return shares.values_list("form", "member__person", "member__person__name", "access")


def forms_shared_with(viewer: Viewer, ability: Ability) -> QuerySet[Share, int]:
    """As a member of the school's staff."""
    return shares_of(viewer).filter(access__in=levels_with(ability)).values_list("form", flat=True)


def left_without_manager(school_id: int) -> Q:
    """A condition on forms."""
    managed = _shares_in(school_id).filter(access=Access.MANAGE).values("form")
    return Q(had_manager=True) & ~Q(id__in=managed)


def share_levels(form: Form) -> list[Access]:
    """A platform form has no manager: a school can share only its own answers to it."""
    return [access for access in Access if access != Access.MANAGE or form.school_id != PLATFORM]


def may_hold_share(user_id: int, school_id: int) -> bool:
    profile = directory().profile(user_id)
    return bool(profile and school_id in profile.schools and profile.roles_in(school_id) & STAFF_ROLES)


def _shares_in(school_id: int) -> QuerySet[Share]:
    is_staff = Exists(MembershipRole.objects.filter(membership=OuterRef("member"), role__in=STAFF_ROLES))
    return Share.objects.filter(is_staff, member__school=school_id, member__person__is_active=True)


def shares_of(viewer: Viewer) -> QuerySet[Share]:
    if viewer.roles.isdisjoint(STAFF_ROLES):
        return Share.objects.none()  # no query for pupils and parents
    return _shares_in(viewer.school_id).filter(member__person=viewer.user_id)
