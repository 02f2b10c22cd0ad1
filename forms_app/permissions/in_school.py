"""What a person may do in a school, on any of its forms."""

from django.db.models import Q

from forms_app.models import Access
from forms_app.permissions.abilities import (
    BY_SHARE,
    CREATING,
    ON_A_FORM,
    Abilities,
    Ability,
    levels_with,
    refusal_without,
    school_wide,
)
from forms_app.permissions.bureau import bureau_shares_here
from forms_app.permissions.picked_schools import asking_school
from forms_app.permissions.shares import forms_shared_with, shares_of
from identity.permissions import Viewer


def abilities_anywhere(viewer: Viewer) -> Abilities:
    """In the school, or on at least one form. A deleted form counts for its manager, who may restore it."""
    shares = shares_of(viewer).filter(Q(form__live=True) | Q(access=Access.MANAGE))
    levels = {
        *shares.values_list("access", flat=True).distinct(),
        *bureau_shares_here(viewer).values_list("access", flat=True).distinct(),
    }
    return school_wide(viewer).union(*(BY_SHARE[access] for access in levels))


def may(viewer: Viewer, *any_of: Ability) -> bool:
    """Whether a page or an endpoint is open at all. An action on a form must also check `rights_on`."""
    if not school_wide(viewer).isdisjoint(any_of):
        return True
    return not ON_A_FORM.isdisjoint(any_of) and not abilities_anywhere(viewer).isdisjoint(any_of)


def require(viewer: Viewer, *any_of: Ability) -> None:
    if not may(viewer, *any_of):
        raise refusal_without(any_of[0])


def may_open_console(viewer: Viewer) -> bool:
    return may(viewer, *Ability)


def forms_open_to(viewer: Viewer, ability: Ability) -> Q:
    """A condition on the school's and the platform's forms."""
    require(viewer, ability, *(CREATING if ability is Ability.VIEW else ()))
    if viewer.super_admin:
        return Q()
    here = Q() if ability in school_wide(viewer) else Q(id__in=forms_shared_with(viewer, ability))
    as_leader = bureau_shares_here(viewer).filter(access__in=levels_with(ability))
    return (here & asking_school(viewer)) | Q(id__in=as_leader.values("form"))
