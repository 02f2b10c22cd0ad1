"""How an answer moves through its steps. Each function gives the columns that change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.utils import timezone

from answers.models import Answer, Decision, ReviewState, Status
from answers.models.review import Route
from answers.submission.known import known_at_submit
from forms_app.schema.steps import Step, skipped_steps
from forms_app.schema.versions import schema_of

Columns = dict[str, Any]


def started(answer: Answer, steps: Sequence[Step], values: Mapping[str, Any], since: datetime) -> Columns:
    schema = schema_of(answer.ledger.form, answer.version)
    skipped = skipped_steps(steps, schema, values, known_at_submit(answer))
    return _moved_on(Route(steps, skipped, answer.ledger.last_seq), Status.PENDING, since)


def restarted(answer: Answer, values: Mapping[str, Any]) -> Columns:
    """After an edit. One that is still at its first step keeps its place in the queue, and its approver."""
    before = Route.read(answer.review)
    columns: Columns = started(answer, before.steps, values, timezone.now()) | {"remark": ""}
    after = Route.read(columns["review"])
    if answer.review_state == ReviewState.WAITING and after.step == before.step:
        columns |= {
            "review": replace(after, named=before.named).stored(),
            "waiting_since": answer.waiting_since,
        }
    return columns


def decided(answer: Answer, decision: Decision, assignee_id: int | None) -> Columns:
    route, now = Route.read(answer.review), timezone.now()
    match decision:
        case Decision.APPROVE:
            return _moved_on(route, Status.PROCESSING, now, assignee_id)
        case Decision.REASSIGN:
            return _columns(replace(route, named=assignee_id), ReviewState.WAITING, answer.status, now)
        case Decision.RETURN:
            return _columns(route, ReviewState.RETURNED, Status.PENDING, now)
        case Decision.REJECT:
            return _columns(replace(route, step=None, named=None), ReviewState.REJECTED, Status.REJECTED)


def _moved_on(route: Route, status: Status, since: datetime, named: int | None = None) -> Columns:
    route = replace(route, step=route.next_step, named=named)
    if route.step is None:
        return _columns(route, ReviewState.APPROVED, Status.DONE)
    return _columns(route, ReviewState.WAITING, status, since)


def _columns(route: Route, state: ReviewState, status: str, since: datetime | None = None) -> Columns:
    return {
        "review": route.stored(),
        "review_state": state.value,
        "step_name": route.name_of(route.step) or "",
        "waiting_since": since,
        "status": str(status),
    }
