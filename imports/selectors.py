"""Whose imports a person sees."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from identity.permissions import Viewer
from imports.jobs.files import import_not_found
from imports.models import Import
from imports.permissions import no_right_to_import, permitted_kinds


def own_imports(viewer: Viewer) -> QuerySet[Import]:
    """Newest first. They hold the sheets' data, so whoever loses the right to import no longer sees them."""
    kinds = permitted_kinds(viewer)
    if not kinds:
        raise no_right_to_import()
    own = Import.objects.filter(uploader_id=viewer.user_id, school_id=viewer.school_id, kind__in=kinds)
    return own.filter(expires_at__gt=timezone.now()).order_by("-uploaded_at")


def own_import(viewer: Viewer, import_id: UUID) -> Import:
    if job := own_imports(viewer).filter(id=import_id).first():
        return job
    raise import_not_found()
