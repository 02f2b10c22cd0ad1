"""Whether the files that an answer names may be in it."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from answers.models import Upload
from formcenter.errors import Problem
from forms_app.fields.base import Attachment, Field, StoredFile
from forms_app.schema.values import filled_values
from forms_app.schema.versions import Schema
from identity.permissions import Viewer

KEPT_UNATTACHED = timedelta(days=30)


def attachments_in(schema: Schema, values: Mapping[str, Any]) -> Iterator[tuple[Field, Attachment]]:
    return (
        (field, each) for field, value in filled_values(schema, values) for each in field.attachments(value)
    )


def checked_uploads(
    viewer: Viewer, schema: Schema, values: Mapping[str, Any], held: Mapping[str, Any]
) -> tuple[list[Upload], list[Problem]]:
    """Each must be the viewer's upload in this school, or among the values that the answer has `held`."""
    claims = list(attachments_in(schema, values))
    if not claims:
        return [], []
    claimed = {attachment.id for _field, attachment in claims}
    kept = claimed & {attachment.id for _field, attachment in attachments_in(schema, held)}
    found = [*attachable(viewer).filter(uuid__in=claimed - kept), *Upload.objects.filter(uuid__in=kept)]
    uploads = {upload.uuid: upload for upload in found}
    problems = [
        problem.under(f"values.{field.key}")
        for field, attachment in claims
        for problem in _problems(field, attachment, uploads.get(attachment.id))
    ]
    return list(uploads.values()), problems


def _problems(field: Field, claim: Attachment, upload: Upload | None) -> Iterator[Problem]:
    if upload is None:
        message = _("The attachment “%(name)s” is not your upload, or has expired. Upload it again.")
        yield Problem("", message % {"name": claim.file_name})
    elif claim.key != upload.key:
        yield Problem("", _("The attachment's key does not match its upload"))
    elif claim.file_name != upload.file_name:
        yield Problem("", _("The attachment's file name does not match its upload"))
    else:
        yield from field.file_problems(StoredFile(upload.file_name, upload.size, upload.image_type))


def attachable(viewer: Viewer) -> QuerySet[Upload]:
    alive = Q(uploaded_at__gt=timezone.now() - KEPT_UNATTACHED) | Q(uses__isnull=False)
    return Upload.objects.filter(alive, uploader=viewer.user_id, school_id=viewer.school_id)
