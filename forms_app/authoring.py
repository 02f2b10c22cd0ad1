"""The forms that an author may see and change."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from formcenter.errors import Forbidden
from forms_app.lookup import FormNotFound, live_forms
from forms_app.models import Form
from identity.roles import PLATFORM, Module
from identity.viewer import Viewer


def listed_forms(viewer: Viewer, *, deleted: bool = False) -> QuerySet[Form]:
    """The school's and the platform's, or the school's bin; the last changed first."""
    viewer.require(Module.FORMS)
    in_bin = Form.objects.filter(school_id=viewer.school_id, live=None).defer("groups")
    return (in_bin if deleted else live_forms(viewer.school_id)).order_by("-updated_at", "-id")


def visible_form(viewer: Viewer, uuid: UUID) -> Form:
    """With its draft."""
    return _one(listed_forms(viewer).defer(None), uuid)


def may_change(viewer: Viewer, school_id: int) -> bool:
    """Whether what a viewer can see of that school is theirs to change."""
    return school_id != PLATFORM or viewer.super_admin


def require_may_change(viewer: Viewer, school_id: int) -> None:
    if not may_change(viewer, school_id):
        raise Forbidden(
            "platform_read_only", _("Only the super admin may change what the platform provides.")
        )


def own_form(viewer: Viewer, uuid: UUID) -> Form:
    form = visible_form(viewer, uuid)
    require_may_change(viewer, form.school_id)
    return form


def binned_form(viewer: Viewer, uuid: UUID) -> Form:
    viewer.require(Module.FORMS)
    schools = {school for school in (viewer.school_id, PLATFORM) if may_change(viewer, school)}
    return _one(Form.objects.filter(school_id__in=schools, live=None), uuid)


def locked(form: Form) -> Form:
    """The form as it is now, and as it stays until the transaction ends."""
    return _one(Form.objects.select_for_update().filter(pk=form.pk, live=form.live), form.uuid)


def _one(forms: QuerySet[Form], uuid: UUID) -> Form:
    form = forms.filter(uuid=uuid).first()
    if form is None:
        raise FormNotFound(uuid)
    return form
