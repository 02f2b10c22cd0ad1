"""Giving an upload's bytes to those who may see them."""

from uuid import UUID

from django.core.files.storage import default_storage
from django.http import FileResponse

from answers.attachments import attachments_in
from answers.items import Item
from answers.masking import log_disclosure
from answers.models import Answer, Upload
from answers.refusals import FileNotFound
from answers.scoped import answers_holding, visible_answer
from formcenter.errors import Refusal
from forms_app.schema import schema_of
from identity.viewer import Viewer


def visible_upload(viewer: Viewer, file_id: UUID) -> Upload:
    upload = Upload.objects.filter(uuid=file_id).first()
    if upload is None:
        raise FileNotFound
    if viewer.super_admin:  # an <img> carries no ?schId=
        viewer = viewer.acting_in(upload.school_id)
    if (upload.uploader_id, upload.school_id) == (viewer.user_id, viewer.school_id):
        return upload
    for answer in answers_holding(viewer, upload.id):
        form = answer.ledger.form
        schema = schema_of(form, answer.version)
        keys = {field.key for field, each in attachments_in(schema, answer.values) if each.id == file_id}
        if keys and viewer.user_id in (answer.submitter_id, answer.subject_id):
            return upload
        if _is_for_staff(viewer, answer):
            # With no keys, an edit took it out, perhaps as someone else's, and only the history has it.
            keys = keys or {key for key, field in schema.fields.items() if field.holds_files}
            log_disclosure(viewer, form, "sensitive.revealed", keys, answer=answer.uuid.hex, file=file_id.hex)
            return upload
    raise FileNotFound


def _is_for_staff(viewer: Viewer, answer: Answer) -> bool:
    try:
        visible_answer(viewer, answer.uuid)
    except Refusal:
        return False
    return True


def uploads_in(*items: Item) -> dict[UUID, Upload]:
    """The files of answers that have already passed a scope."""
    held = {each.id for item in items for field, value in item.filled() for each in field.attachments(value)}
    return Upload.objects.in_bulk(held, field_name="uuid")


def file_response(upload: Upload) -> FileResponse:
    """Only a verified image is shown in place, and nothing can run as a page."""
    return FileResponse(
        default_storage.open(upload.key),
        as_attachment=not upload.image_type,
        filename=upload.file_name,
        content_type=upload.image_type or "application/octet-stream",
        headers={"Content-Security-Policy": "default-src 'none'; sandbox"},
    )
