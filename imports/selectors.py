"""Whose imports a person sees, and for how long."""

from datetime import timedelta
from typing import IO, Any
from uuid import UUID

from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from formcenter.db.transactions import writing
from formcenter.errors import Forbidden, NotFound
from identity.permissions import Viewer
from imports.importers.base import Kind
from imports.importers.registry import KINDS
from imports.models import Import

KEPT = timedelta(hours=24)


def permitted_kinds(viewer: Viewer) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.is_open_to(viewer)]


def no_right_to_import() -> Forbidden:
    return Forbidden("module_forbidden", _("You have no right to import anything."))


def own_imports(viewer: Viewer) -> QuerySet[Import]:
    """The newest first. They hold what the sheets held, so they go with the right to import."""
    kinds = permitted_kinds(viewer)
    if not kinds:
        raise no_right_to_import()
    own = Import.objects.filter(uploader_id=viewer.user_id, school_id=viewer.school_id, kind__in=kinds)
    return own.filter(expires_at__gt=timezone.now()).order_by("-uploaded_at")


def own_import(viewer: Viewer, import_id: UUID) -> Import:
    if job := own_imports(viewer).filter(id=import_id).first():
        return job
    raise _not_found()


def opened(key: str) -> IO[bytes]:
    try:
        return default_storage.open(key)
    except FileNotFoundError:  # a backup leaves these files out
        raise _not_found() from None


def kind_of(viewer: Viewer, job: Import) -> Kind[Any]:
    return KINDS[job.kind](viewer, job.target, job.uploaded_at)


def delete_files(job: Import) -> None:
    for key in (job.file_key, job.marked_key):
        default_storage.delete(key)


def expire_imports(school_id: int) -> None:
    """Ends all of a school's at once, as when someone whom a sheet may name is erased."""
    with writing():
        Import.objects.filter(school_id=school_id).update(expires_at=timezone.now(), holder=None)
    sweep_expired()


def sweep_expired() -> None:
    """A file is stored after its row and deleted before it, so none is ever left without one."""
    for job in Import.objects.filter(expires_at__lte=timezone.now()).only("id"):
        delete_files(job)
        with writing():
            job.delete()


def _not_found() -> NotFound:
    return NotFound("import_not_found", _("There is no such import, or it has expired."))
