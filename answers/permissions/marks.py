"""To whom a person may publish marks: the classes that their forms may go to, if they can handle its rows."""

from collections.abc import Collection
from uuid import UUID

from django.utils.translation import gettext as _

from answers.permissions.scopes import with_visible_number
from formcenter.errors import Forbidden
from forms_app.permissions import Ability, is_limited_to_classes, may, may_hold_share, own_classes
from identity.models import SchoolClass
from identity.models.roles import Role
from identity.models.spellings import name_key
from identity.permissions import Viewer
from identity.selectors import rosters
from identity.selectors.classes import classes_in
from identity.selectors.rosters import Member


def classes_for_marks(viewer: Viewer, chosen: Collection[UUID]) -> list[SchoolClass]:
    """All that they may choose. Refuses if `chosen` has another."""
    if not (may(viewer, Ability.CROSS_SCHOOLS) or may_hold_share(viewer.user_id, viewer.school_id)):
        raise Forbidden("staff_only", _("Only the school's staff may publish marks."))
    classes = classes_in(viewer.school_id)
    offered = list(classes.filter(id__in=own_classes(viewer)) if is_limited_to_classes(viewer) else classes)
    if not offered or not {each.id for each in offered}.issuperset(chosen):
        raise Forbidden("outside_classes", _("Marks go to a class of this school that your forms may go to."))
    return offered


def pupils_for_marks(viewer: Viewer, offered: Collection[SchoolClass]) -> list[Member]:
    pupils = rosters.roster(viewer.school_id, [each.id for each in offered])
    return rosters.hide_numbers_except(with_visible_number(viewer), rosters.list_members(pupils))


def namesakes_elsewhere(viewer: Viewer, pupils: Collection[Member]) -> set[int]:
    """Those of them whose name another pupil of the school has too. It does not tell who that is."""
    ids, school = (
        {each.user_id for each in pupils},
        rosters.members_with_roles(viewer.school_id, [Role.STUDENT]),
    )
    names = {
        name_key(name) for user_id, name in school.values_list("person", "person__name") if user_id not in ids
    }
    return {each.user_id for each in pupils if name_key(each.name) in names}
