"""Giving and revoking grants."""

from uuid import UUID

from django.utils.translation import gettext as _

from access.models import Grant
from access.signals import grant_changed
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.db.upserts import upsert
from formcenter.errors import Conflict, NotFound, Problem, refuse_any
from forms_app.selectors.forms import form_by_uuid
from identity.actions import audit
from identity.permissions import Viewer
from identity.selectors.registered_apps import registration_problems


@retried_on_deadlock
def grant_access(
    viewer: Viewer,
    form_uuid: UUID,
    school_id: int,
    app_key: str,
    *,
    read_allowed: bool = False,
    subscribe_allowed: bool = False,
    only_new: bool = False,
) -> Grant:
    """Creates the grant, or updates the app's existing one and raises its version."""
    viewer = _admin_of(viewer, school_id)
    form = form_by_uuid(school_id, form_uuid)
    problems = list(registration_problems(app_key, "consumerAppKey"))
    if not (read_allowed or subscribe_allowed):
        problems.append(Problem("readAllowed", _("Allow reading, subscribing or both.")))
    refuse_any(problems)
    key = Grant.id_for(form_uuid, school_id, app_key)
    with writing():
        upsert(Grant, [Grant(id=key, form=form, school_id=school_id, app_key=app_key)], "updated_at")
        grant = Grant.objects.get(id=key)
        if only_new and grant.version:
            raise _exists(grant)
        previous = _logged(grant) if grant.version and grant.enabled else None
        grant.enabled, grant.read_allowed, grant.subscribe_allowed = True, read_allowed, subscribe_allowed
        return _save_next_version(viewer, grant, form_uuid, "access.granted", previous=previous)


@retried_on_deadlock
def revoke_access(viewer: Viewer, form_uuid: UUID, school_id: int, app_key: str) -> Grant:
    """Needs neither the directory nor a live form: taking access away must always work."""
    viewer = _admin_of(viewer, school_id)
    with writing():
        grant = (
            Grant.objects.select_for_update().filter(id=Grant.id_for(form_uuid, school_id, app_key)).first()
        )
        if grant is None:
            raise NotFound("grant_not_found", _("There is no such grant."))
        grant.enabled = False
        return _save_next_version(viewer, grant, form_uuid, "access.revoked")


def _admin_of(viewer: Viewer, school_id: int) -> Viewer:
    viewer.require_admin()
    return viewer.acting_in(school_id)


def _exists(grant: Grant) -> Conflict:
    message = (
        _("“%(app)s” already has a grant for this form. To change it, open it in the list.")
        if grant.enabled
        else _("“%(app)s” has a revoked grant for this form. To give it again, open it in the list.")
    )
    return Conflict("grant_exists", message % {"app": grant.app_key})


def _logged(grant: Grant) -> dict[str, bool]:
    return {"read": grant.read_allowed, "subscribe": grant.subscribe_allowed}


def _save_next_version(viewer: Viewer, grant: Grant, form_uuid: UUID, action: str, **detail: object) -> Grant:
    grant.version += 1
    grant.save()
    audit.record(
        viewer, action, form_uuid.hex, app=grant.app_key, **_logged(grant), version=grant.version, **detail
    )
    grant_changed.send(Grant, form_uuid=form_uuid, school_id=grant.school_id, app_key=grant.app_key)
    return grant
