"""The limits of someone who may create only class forms."""

from uuid import UUID

from django.utils.translation import gettext as _

from formcenter.errors import Forbidden
from forms_app.permissions.abilities import Ability, school_wide
from forms_app.schema.settings import FormSettings, Roster
from identity.models.roles import Module
from identity.permissions import Viewer
from identity.selectors.classes import classes_taught_by, pupils_taught_by


def is_limited_to_classes(viewer: Viewer) -> bool:
    """Such a person asks only their own pupils, and gets a random code, so as to shadow no platform form."""
    return Ability.CREATE not in school_wide(viewer)


def own_classes(viewer: Viewer) -> set[UUID]:
    return set(classes_taught_by(viewer.user_id, viewer.school_id))


def require_allowed_roster(viewer: Viewer, roster: Roster | None) -> None:
    if not is_limited_to_classes(viewer):
        return
    pupils = pupils_taught_by(viewer.user_id, viewer.school_id)
    if not (roster and roster.classes <= own_classes(viewer) and roster.people.issubset(pupils)):
        message = _("Your form can go only to classes that you teach. Choose at least one, and no other.")
        raise Forbidden("outside_classes", message)


def require_allowed_targets(viewer: Viewer, settings: FormSettings) -> None:
    """A form's manager reads its answers, and these would be about their colleagues."""
    if settings.per_teacher and is_limited_to_classes(viewer):
        message = _("A class form cannot rate teachers. That needs the right to the module “%(module)s”.")
        raise Forbidden("rates_teachers", message % {"module": Module.FORMS.label})
