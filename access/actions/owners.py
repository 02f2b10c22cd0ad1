"""Setting and removing a form's owner app."""

from uuid import UUID

from django.utils.translation import gettext as _

from access.models import Ownership
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.db.upserts import upsert
from formcenter.errors import Conflict, refuse_any
from forms_app.models import Form
from forms_app.selectors.forms import form_by_uuid
from identity.actions import audit
from identity.models.roles import PLATFORM
from identity.permissions import Viewer
from identity.selectors.registered_apps import registration_problems


def set_owner(viewer: Viewer, form_uuid: UUID, app_key: str, only_new: bool = False) -> Ownership:
    viewer.require_admin()
    form = form_by_uuid(viewer.school_id, form_uuid)
    _require_admin_of(viewer, form)
    refuse_any(registration_problems(app_key, "ownerAppKey"))
    return _write(viewer, form, app_key, "access.owner_set", only_new)


def remove_owner(viewer: Viewer, ownership: Ownership) -> None:
    _require_admin_of(viewer, ownership.form)
    _write(viewer, ownership.form, "", "access.owner_removed")


def _require_admin_of(viewer: Viewer, form: Form) -> None:
    if form.school_id == PLATFORM:
        viewer.require_super_admin()  # its owner reads every school's answers
    viewer.acting_in(form.school_id).require_admin()


@retried_on_deadlock
@writing()
def _write(viewer: Viewer, form: Form, app_key: str, action: str, only_new: bool = False) -> Ownership:
    upsert(Ownership, [Ownership(id=form.uuid, form=form, form_school_id=form.school_id)], "updated_at")
    ownership = Ownership.objects.get(id=form.uuid)
    previous, ownership.app_key = ownership.app_key, app_key
    if only_new and previous:
        message = _("This form already belongs to “%(app)s”. To change that, open it in the list.")
        raise Conflict("owner_exists", message % {"app": previous})
    ownership.save()
    audit.record(viewer.acting_in(form.school_id), action, form.uuid.hex, app=app_key, previous=previous)
    return ownership
