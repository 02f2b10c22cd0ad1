"""A platform form may pick its schools. The others get nothing on it."""

from django.db.models import Q
from django.utils.translation import gettext as _

from formcenter.errors import Forbidden
from forms_app.models import Form
from forms_app.schema.settings import settings_of
from identity.models.roles import PLATFORM
from identity.permissions import Viewer


def asks_school(viewer: Viewer, form: Form) -> bool:
    """A school that a platform form does not pick has no sight of it."""
    return form.school_id != PLATFORM or viewer.super_admin or settings_of(form).asks_school(viewer.school_id)


def asking_school(viewer: Viewer) -> Q:
    """`asks_school` as a condition on forms."""
    if viewer.super_admin:
        return Q()
    picks = Q(school_id=PLATFORM, settings__regex=r'"schools":\[[0-9]')
    return ~picks | Q(settings__regex=rf'"schools":\[([0-9]+,)*{viewer.school_id}(,|\])')


def require_asked_school(viewer: Viewer, form: Form) -> None:
    if not asks_school(viewer, form):
        raise Forbidden("not_in_audience", _("This form is not meant for your school."))
