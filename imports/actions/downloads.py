"""The files that a person downloads for an import."""

from functools import partial
from pathlib import PurePath
from uuid import UUID

from django.http import FileResponse
from django.utils.translation import gettext as _

from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Conflict
from identity.actions.people import reset_unused_passwords
from identity.permissions import Viewer
from imports.importers.registry import IMPORTERS
from imports.jobs.files import opened
from imports.jobs.workbooks import password_book, template_book
from imports.models import RUNNING, Import
from imports.selectors import own_import
from spreadsheets.writing import xlsx
from spreadsheets.writing.downloads import Download, SheetFormat, sheet_download
from spreadsheets.writing.file_names import safe_name


def template(viewer: Viewer, kind: str, sheet_format: SheetFormat, target: str = "") -> Download:
    importer = IMPORTERS[kind](viewer, target)
    return sheet_download(
        _("%(name)s import template") % {"name": importer.name}, template_book(importer), sheet_format
    )


def marked_sheet(viewer: Viewer, import_id: UUID) -> FileResponse:
    job = own_import(viewer, import_id)
    if not job.problem_count:
        raise Conflict("no_problems", _("No problem has been found in this sheet."))
    name = safe_name(_("%(name)s with problems marked") % {"name": PurePath(job.file_name).stem})
    file = opened(job.marked_key)
    return FileResponse(file, as_attachment=True, filename=f"{name}.xlsx", content_type=xlsx.MEDIA_TYPE)


def first_passwords(viewer: Viewer, import_id: UUID) -> Download:
    """The passwords are made now, once, so none is stored. Anyone who has chosen one since is left alone."""
    job = own_import(viewer, import_id)
    _claim_newcomers(job)
    saved = list(map(partial(reset_unused_passwords, viewer), chunks(job.newcomers)))
    return sheet_download(f"{job.target_name} {_('First passwords')}", password_book(saved))


@retried_on_deadlock
@writing()
def _claim_newcomers(job: Import) -> None:
    waiting = Import.objects.filter(id=job.id, newcomers=job.newcomers).exclude(state__in=RUNNING)
    if not (job.newcomers and waiting.update(newcomers=[])):
        message = _("No first password is waiting. New ones can be handed out under People.")
        raise Conflict("no_passwords", message)
