"""What staff do to an answer. Each action fetches it through the scope."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from answers.checking import Content, checked_content
from answers.ledger import OpenLedger, locked_answer
from answers.masking import masks_for, sensitive_keys
from answers.models import Answer, EventType, Status
from answers.scoped import visible_answer
from formcenter.errors import Conflict, Refusal, StaleRevision
from formcenter.transactions import retried_on_deadlock
from forms_app.form_settings import settings_of
from forms_app.schema import schema_of
from identity import audit
from identity.viewer import Viewer


@retried_on_deadlock
def edit_answer(
    viewer: Viewer, answer_id: UUID, values: Mapping[str, Any], revision: int | None = None
) -> Answer:
    seen = visible_answer(viewer, answer_id)
    content = checked_edit(viewer, seen, values)
    with _changing(viewer, seen, EventType.EDITED) as (ledger, answer):
        require_revision(answer, revision)
        ledger.edit(answer, content.values, content.uploads, by=viewer.user_id)
    return answer


@retried_on_deadlock
def set_status(viewer: Viewer, answer_id: UUID, status: Status, remark: str = "") -> Answer:
    with _changing(viewer, visible_answer(viewer, answer_id), EventType.STATUS_CHANGED) as (ledger, answer):
        ledger.set_status(answer, status, remark, by=viewer.user_id)
    return answer


@retried_on_deadlock
def delete_answer(viewer: Viewer, answer_id: UUID) -> Answer:
    with _changing(viewer, visible_answer(viewer, answer_id), EventType.DELETED) as (ledger, answer):
        ledger.set_deleted(answer, True, by=viewer.user_id)
    return answer


@retried_on_deadlock
def restore_answer(viewer: Viewer, answer_id: UUID) -> Answer:
    seen = visible_answer(viewer, answer_id, deleted=None)
    if not seen.deleted:
        raise Conflict("not_deleted", _("The answer is not deleted."))
    with _changing(viewer, seen, EventType.RESTORED) as (ledger, answer):
        ledger.set_deleted(answer, False, by=viewer.user_id)
    return answer


@contextmanager
def _changing(viewer: Viewer, seen: Answer, change: EventType) -> Iterator[tuple[OpenLedger, Answer]]:
    """An anonymous answer's history names nobody, so the audit log tells who of the staff changed it."""
    with locked_answer(seen) as (ledger, answer):
        yield ledger, answer
        if settings_of(ledger.form).anonymous:
            target = ledger.form.uuid.hex
            audit.record(viewer, "anonymous.changed", target, answer=answer.uuid.hex, change=change.value)


@dataclass(frozen=True)
class Outcome:
    answer_id: UUID
    ok: bool
    msg: str
    reason: str | None = None


def for_each(answer_ids: Iterable[UUID], action: Callable[[UUID], object]) -> list[Outcome]:
    """A batch: each answer is judged, written and logged on its own."""
    outcomes = []
    for answer_id in answer_ids:
        try:
            action(answer_id)
            outcomes.append(Outcome(answer_id, True, "ok"))
        except Refusal as refusal:
            outcomes.append(Outcome(answer_id, False, refusal.message, refusal.reason))
    return outcomes


def checked_edit(viewer: Viewer, answer: Answer, values: Mapping[str, Any]) -> Content:
    form = answer.ledger.form
    schema = schema_of(form, answer.version)
    # A mask that is sent back stands for the value that it hid.
    masks = masks_for(schema, answer.values, sensitive_keys(form))
    kept = {key: answer.values[key] for key, mask in masks.items() if values.get(key) == mask}
    other_subject = answer.subject_id if answer.subject_id != answer.submitter_id else None
    return checked_content(
        viewer, schema, {**values, **kept}, other_subject=other_subject, held=answer.values
    )


def require_revision(answer: Answer, revision: int | None) -> None:
    if revision not in (None, answer.revision):
        raise StaleRevision
