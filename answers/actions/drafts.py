"""Half-filled forms, stored so that their author can continue on another device."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import IntegrityError
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from answers.actions.files import expire_unattached
from answers.files.attachments import UNATTACHED_LIFETIME
from answers.models import Draft, Upload
from answers.permissions.filling import Filler
from answers.permissions.once_per.targets import checked_target
from answers.selectors.idempotency import is_request_stored, request_key_of
from answers.storage.person_references import may_name_people, without_people
from formcenter.api.hex_ids import HEX_ID
from formcenter.db.prepared import prepared
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.db.upserts import upsert
from formcenter.errors import Conflict, StaleRevision, refuse_any
from forms_app.models import Form
from forms_app.schema.values import unknown_key_problems
from forms_app.schema.versions import schema_of
from forms_app.selectors.open_or_closed import require_published
from identity.permissions import Viewer

NO_DRAFT = ""
"""The revision that a caller names who found no draft."""


class AlreadySent(Conflict):
    def __init__(self) -> None:
        super().__init__("already_sent", _("This draft has already been sent."))


def draft_of(
    viewer: Viewer, form: Form, subject_id: int | None = None, target_id: int | None = None
) -> QuerySet[Draft]:
    return Draft.objects.filter(**_draft_key(viewer, form, subject_id, target_id))


def stored_draft(
    viewer: Viewer, form: Form, subject_id: int | None = None, target_id: int | None = None
) -> Draft | None:
    about = subject_id or viewer.user_id, target_id or 0
    return _unsent(viewer, form, _drafts(form.id, viewer.school_id, viewer.user_id, *about))


def require_draft_revision(draft: Draft | None, revision: str | None) -> None:
    if revision not in (None, draft.revision if draft else NO_DRAFT):
        raise StaleRevision


def _unsent(viewer: Viewer, form: Form, drafts: Iterable[Draft]) -> Draft | None:
    """A save that races the submit can leave a draft that has become an answer. It counts as none."""
    return next((draft for draft in drafts if not _is_sent(viewer, form, draft.request_id)), None)


def _is_sent(viewer: Viewer, form: Form, request_id: str | None) -> bool:
    return request_id is not None and is_request_stored(request_key_of(viewer, form, request_id))


@prepared()
def _drafts(form_id: int, school_id: int, author_id: int, subject_id: int, target_id: int) -> QuerySet[Draft]:
    return Draft.objects.filter(
        form=form_id, school_id=school_id, author=author_id, subject_id=subject_id, target_id=target_id
    )


@prepared()
def _locked_drafts(
    form_id: int, school_id: int, author_id: int, subject_id: int, target_id: int
) -> QuerySet[Draft]:
    drafts = Draft.objects.select_for_update()
    return drafts.filter(
        form=form_id, school_id=school_id, author=author_id, subject_id=subject_id, target_id=target_id
    )


@retried_on_deadlock
def save_draft(
    viewer: Viewer,
    form: Form,
    values: Mapping[str, Any],
    version: int | None = None,
    subject_id: int | None = None,
    request_id: str | None = None,
    revision: str | None = None,
    target_id: int | None = None,
) -> Draft:
    """The values are unfinished, so only their keys are checked. They grew from `revision`."""
    require_published(form)
    filler, key = Filler(viewer, form), _draft_key(viewer, form, subject_id, target_id)
    filler.require_fillable()
    filler.require_subject(key["subject_id"])
    if filler.settings.anonymous:
        raise Conflict("anonymous", _("An anonymous form keeps no draft on the server."))
    checked_target(filler.settings, viewer.school_id, key["subject_id"], target_id)
    schema = schema_of(form, version)
    refuse_any(unknown_key_problems(schema, values))
    if _is_sent(viewer, form, request_id):
        raise AlreadySent
    with writing():
        rows = _locked_drafts(form.id, viewer.school_id, viewer.user_id, key["subject_id"], key["target_id"])
        stored = _unsent(viewer, form, rows)
        request_id = request_id or (stored.request_id if stored else None)
        draft = Draft(**key, version=schema.version, values=values, request_id=request_id)
        if not stored or stored.revision != draft.revision:  # or else it is a repeat
            require_draft_revision(stored, revision)
        if rows or revision is None:
            upsert(Draft, [draft], "version", "values", "request_id", "saved_at", key=list(key))
            return draft
        try:
            draft.save(force_insert=True)
        except IntegrityError:  # MySQL locks no row that is not there, so another first save may have won
            raise StaleRevision from None
    return draft


@retried_on_deadlock
@writing()
def discard_draft(
    viewer: Viewer,
    form: Form,
    subject_id: int | None = None,
    revision: str | None = None,
    target_id: int | None = None,
) -> None:
    drafts = draft_of(viewer, form, subject_id, target_id)
    if stored := _unsent(viewer, form, drafts.select_for_update()):
        require_draft_revision(stored, revision)
    drafts.delete()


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
    erase_drafts(drafts.filter(Q(author__in=people) | Q(subject_id__in=people) | Q(target_id__in=people)))
    for form in filter(may_name_people, Form.objects.filter(id__in=drafts.values("form")).defer("groups")):
        for draft in drafts.filter(form=form):
            values = without_people(schema_of(form, draft.version), draft.values, people)
            if values != draft.values:
                with writing():
                    drafts.filter(id=draft.id, saved_at=draft.saved_at).update(values=values)


def _files_in(draft: Draft) -> list[str]:
    """A draft's values are not validated, so anything that looks like an upload's id counts as one."""
    return re.findall(HEX_ID, str(draft.values))


def _draft_key(viewer: Viewer, form: Form, subject_id: int | None, target_id: int | None) -> dict[str, Any]:
    subject_id = subject_id or viewer.user_id
    return {
        "form": form,
        "school_id": viewer.school_id,
        "author_id": viewer.user_id,
        "subject_id": subject_id,
        "target_id": target_id or 0,
    }
