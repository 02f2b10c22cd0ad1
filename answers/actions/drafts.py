"""Half-filled forms, stored so that their author can continue on another device."""

import re
from collections.abc import Mapping
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from answers.actions.files import expire_unattached
from answers.files.attachments import UNATTACHED_LIFETIME
from answers.models import Draft, Upload
from answers.permissions.filling import Filler
from answers.storage.person_references import may_name_people, without_people
from formcenter.api.hex_ids import HEX_ID
from formcenter.db.prepared import prepared
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.db.upserts import upsert
from formcenter.errors import Conflict, refuse_any
from forms_app.models import Form
from forms_app.schema.values import unknown_key_problems
from forms_app.schema.versions import schema_of
from forms_app.selectors.open_or_closed import require_published
from identity.permissions import Viewer


def draft_of(viewer: Viewer, form: Form, subject_id: int | None = None) -> QuerySet[Draft]:
    return Draft.objects.filter(**_draft_key(viewer, form, subject_id))


def stored_draft(viewer: Viewer, form: Form, subject_id: int | None = None) -> Draft | None:
    return next(iter(_drafts(form.id, viewer.school_id, viewer.user_id, subject_id or viewer.user_id)), None)


@prepared()
def _drafts(form_id: int, school_id: int, author_id: int, subject_id: int) -> QuerySet[Draft]:
    return Draft.objects.filter(form=form_id, school_id=school_id, author=author_id, subject_id=subject_id)


@retried_on_deadlock
def save_draft(
    viewer: Viewer,
    form: Form,
    values: Mapping[str, Any],
    version: int | None = None,
    subject_id: int | None = None,
) -> Draft:
    """The values are unfinished, so only their keys are checked."""
    require_published(form)
    filler, key = Filler(viewer, form), _draft_key(viewer, form, subject_id)
    filler.require_subject(key["subject_id"])
    if filler.settings.anonymous:
        raise Conflict("anonymous", _("An anonymous form keeps no draft on the server."))
    schema = schema_of(form, version)
    refuse_any(unknown_key_problems(schema, values))
    draft = Draft(**key, version=schema.version, values=values)
    with writing():
        upsert(Draft, [draft], "version", "values", "saved_at", key=list(key))
    return draft


@retried_on_deadlock
@writing()
def discard_draft(viewer: Viewer, form: Form, subject_id: int | None = None) -> None:
    draft_of(viewer, form, subject_id).delete()


@retried_on_deadlock
@writing()
def sweep_drafts() -> None:
    """A draft lasts as long as the uploads in it."""
    Draft.objects.filter(saved_at__lt=timezone.now() - UNATTACHED_LIFETIME).delete()


def erase_drafts(drafts: QuerySet[Draft]) -> int:
    """Also expires their uploads, unless an answer holds them. Returns the number of drafts."""
    return sum(_erase(drafts, draft_id) for draft_id in list(drafts.values_list("id", flat=True)))


@retried_on_deadlock
@writing()
def _erase(drafts: QuerySet[Draft], draft_id: int) -> bool:
    # Query again: the draft may have been saved since, and no longer be expired.
    if draft := drafts.filter(id=draft_id).select_for_update().first():
        expire_unattached(Upload.objects.filter(uploader=draft.author_id, uuid__in=_files_in(draft)))
        draft.delete()
    return draft is not None


def erase_people_from_drafts(people: frozenset[int], school_id: int | None) -> None:
    """Deletes the drafts by or about these people, and removes them from the values of the others."""
    drafts = Draft.objects.filter(Q() if school_id is None else Q(school_id=school_id))
    erase_drafts(drafts.filter(Q(author__in=people) | Q(subject_id__in=people)))
    for form in filter(may_name_people, Form.objects.filter(id__in=drafts.values("form")).defer("groups")):
        for draft in drafts.filter(form=form):
            values = without_people(schema_of(form, draft.version), draft.values, people)
            if values != draft.values:
                with writing():
                    drafts.filter(id=draft.id, saved_at=draft.saved_at).update(values=values)


def _files_in(draft: Draft) -> list[str]:
    """A draft's values are not validated, so anything that looks like an upload's id counts as one."""
    return re.findall(HEX_ID, str(draft.values))


def _draft_key(viewer: Viewer, form: Form, subject_id: int | None) -> dict[str, Any]:
    subject_id = subject_id or viewer.user_id
    return {
        "form": form,
        "school_id": viewer.school_id,
        "author_id": viewer.user_id,
        "subject_id": subject_id,
    }
