"""Who may download an uploaded file."""

from collections.abc import Iterator
from contextlib import suppress
from uuid import UUID

from django.utils.translation import gettext as _

from answers.files.attachments import attachments_in
from answers.models import Answer, Upload
from answers.models.items import Item
from answers.permissions.form_files import may_fetch
from answers.selectors.detail import answers_holding, opened_answer, visible_answer
from answers.selectors.filling import schema_to_fill
from answers.selectors.own import own_page
from answers.selectors.paging import MAX_PAGE_SIZE
from answers.selectors.review import versions_reviewed
from formcenter.errors import Conflict, Forbidden, NotFound
from forms_app.models import Form, FormFile
from forms_app.permissions import Ability, may, visiting
from forms_app.schema.versions import Schema, schema_of
from forms_app.selectors.files import uses_of
from identity.permissions import Viewer


class FileNotFound(NotFound):
    def __init__(self) -> None:
        super().__init__("file_not_found", _("The file does not exist, or you may not see it."))


def visible_upload(viewer: Viewer, file_id: UUID) -> Upload:
    upload = Upload.objects.filter(uuid=file_id).first()
    if upload is None:
        raise FileNotFound
    if upload.school_id != viewer.school_id and may(viewer, Ability.CROSS_SCHOOLS):
        viewer = viewer.acting_in(upload.school_id)  # an <img> carries no ?schId=
    if (upload.uploader_id, upload.school_id) == (viewer.user_id, viewer.school_id):
        return upload
    with suppress(Forbidden):
        viewer = visiting(viewer, upload.school_id)
    holders = answers_holding(viewer, upload.id)
    for answer_id in holders:
        with suppress(Forbidden, NotFound):
            opened = opened_answer(viewer, answer_id)
            if keys := _keys_holding(opened.answer, file_id):
                opened.disclose(keys, file=file_id.hex)
                return upload
    for answer_id in holders:
        try:
            seen = visible_answer(viewer, answer_id)
        except (Forbidden, NotFound):
            continue
        # If no field has it, an edit removed it, perhaps as someone else's, and only the history has it.
        fields = schema_of(seen.rights.form, seen.answer.version).fields
        keys = _keys_holding(seen.answer, file_id) or {key for key in fields if fields[key].holds_files}
        seen.disclose(keys, file=file_id.hex)
        return upload
    raise FileNotFound


def _keys_holding(answer: Answer, file_id: UUID) -> set[str]:
    attachments = attachments_in(schema_of(answer.ledger.form, answer.version), answer.values)
    return {field.key for field, each in attachments if each.id == file_id}


def visible_form_file(viewer: Viewer, file_id: UUID) -> FormFile:
    for use, rights in uses_of(viewer, file_id):
        if may_fetch(rights, use, _schemas_shown(rights.viewer, use.form)):
            return use.file
    raise FileNotFound


def _schemas_shown(viewer: Viewer, form: Form) -> Iterator[Schema]:
    """The version that the viewer may fill, then those of the answers that they read without a right."""
    with suppress(Conflict, Forbidden):
        yield schema_to_fill(viewer, form)
    page = own_page(viewer, form, size=MAX_PAGE_SIZE)
    yield from (item.schema for item in page.items)
    while page.next_cursor:
        page = own_page(viewer, form, page.next_cursor.hex, MAX_PAGE_SIZE)
        yield from (item.schema for item in page.items)
    yield from (schema_of(form, version) for version in versions_reviewed(viewer, form))


def uploads_in(*items: Item) -> dict[UUID, Upload]:
    """The uploads in answers that have already passed a scope check."""
    held = {each.id for item in items for field, value in item.filled() for each in field.attachments(value)}
    return Upload.objects.in_bulk(held, field_name="uuid")
