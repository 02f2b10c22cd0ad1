"""The owners and grants that an admin sees."""

from uuid import UUID

from django.db.models import QuerySet

from access.models import Grant, Ownership
from forms_app.selectors.forms import form_by_uuid
from identity.models.roles import PLATFORM
from identity.permissions import Viewer


def visible_grants(viewer: Viewer) -> QuerySet[Grant]:
    viewer.require_admin()
    grants = Grant.objects.select_related("form").defer("form__groups")
    return grants if viewer.super_admin else grants.filter(school_id=viewer.school_id)


def grants_of(viewer: Viewer, form_uuid: UUID) -> QuerySet[Grant]:
    grants = visible_grants(viewer).filter(form=form_by_uuid(viewer.school_id, form_uuid))
    return grants.order_by("school_id", "app_key")


def visible_owners(viewer: Viewer) -> QuerySet[Ownership]:
    viewer.require_admin()
    owners = Ownership.objects.filter(form_school_id__in=[viewer.school_id, PLATFORM]).exclude(app_key="")
    return owners.select_related("form").defer("form__groups")


def owner_of(viewer: Viewer, form_uuid: UUID) -> Ownership | None:
    return visible_owners(viewer).filter(form=form_by_uuid(viewer.school_id, form_uuid)).first()
