"""What a submitter does to their own answer, where the form allows it, and a family to its row."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from answers.actions.manage import checked_edit, require_revision
from answers.models import Answer, Look, ReviewState, Status
from answers.models.items import Item
from answers.permissions.changing import require_submitter
from answers.permissions.filling import Filler
from answers.permissions.relations import Relations
from answers.selectors.detail import own_answer
from answers.storage.ledger import locked_answer
from answers.submission.active_answers import not_looked_at
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Conflict, Refusal
from forms_app.models import Form
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of
from forms_app.selectors.open_or_closed import require_open
from identity.permissions import Viewer


@retried_on_deadlock
def correct_answer(
    viewer: Viewer, answer_id: UUID, values: Mapping[str, Any], revision: int | None = None
) -> Answer:
    seen = _changeable_answer(viewer, answer_id)
    content = checked_edit(viewer, seen, values)
    with locked_answer(seen) as (ledger, answer):
        _require_changeable(viewer, ledger.form, answer)
        require_revision(answer, revision)
        ledger.edit(answer, content.values, content.uploads, by=viewer.user_id)
    return answer


@retried_on_deadlock
def withdraw_answer(viewer: Viewer, answer_id: UUID) -> Answer:
    with locked_answer(_changeable_answer(viewer, answer_id)) as (ledger, answer):
        _require_changeable(viewer, ledger.form, answer)
        ledger.set_deleted(answer, True, by=viewer.user_id, withdrawn=True)
    return answer


@retried_on_deadlock
def note_looks(own_items: Iterable[Item]) -> None:
    """Notes that these were shown. Only a subject or a guardian has a lookup form's row as their own."""
    rows = [item.answer_id for item in own_items if settings_of(item.form).lookup]
    if unopened := rows and not_looked_at(rows):
        with writing():
            Look.objects.bulk_create([Look(answer_id=each) for each in unopened], ignore_conflicts=True)


def is_changeable(relations: Relations, item: Item) -> bool:
    try:
        _require_own(relations, item.form, item)
    except Refusal:
        return False
    return True


def _changeable_answer(viewer: Viewer, answer_id: UUID) -> Answer:
    answer = own_answer(viewer, answer_id)
    _require_own(Relations(viewer), answer.ledger.form, answer)
    return answer


def _require_own(relations: Relations, form: Form, answer: Answer | Item) -> None:
    """This may call the directory, so do not hold a lock."""
    viewer = relations.viewer
    _require_changeable(viewer, form, answer)
    # Someone who is no longer the subject's guardian may not change the answer.
    Filler(viewer, form, relations).require_subject(answer.subject_id or viewer.user_id)


def _require_changeable(viewer: Viewer, form: Form, answer: Answer | Item) -> None:
    require_submitter(viewer, answer)
    if answer.review_state == ReviewState.RETURNED:
        return
    if not settings_of(form).allow_edit or schema_of(form, answer.version).results:
        raise Conflict(
            "edit_not_allowed", _("This form does not allow an answer to be changed once it is sent.")
        )
    if answer.status != Status.PENDING:
        raise Conflict(
            "not_pending", _("Staff have already taken up this answer, so it can no longer be changed.")
        )
    require_open(form)
