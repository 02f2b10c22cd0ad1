"""Deciding on a request at its step, and passing the step to someone else."""

from uuid import UUID

from django.utils.translation import gettext as _

from answers.actions.manage import changing, log_changes, require_revision
from answers.models import Answer, Decision, ReviewState
from answers.models.review import Route
from answers.permissions.changing import Action, own_request, require_action
from answers.permissions.steps import Reviewer, Staffing
from answers.selectors.detail import answer_to_decide, visible_answer
from answers.storage.ledger import locked_answer
from formcenter.db.transactions import retried_on_deadlock
from formcenter.errors import InvalidInput, Problem
from forms_app.permissions import Ability, may_hold_share, viewer_in
from identity.permissions import Viewer


@retried_on_deadlock
def decide(
    viewer: Viewer,
    answer_id: UUID,
    revision: int,
    decision: Decision,
    comment: str = "",
    assignee_id: int | None = None,
) -> Answer:
    decision, comment = Decision(decision), comment.strip()
    seen = answer_to_decide(viewer, answer_id, decision, revision)
    viewer = viewer_in(viewer, seen.ledger.school_id)
    if not comment and (decision is Decision.RETURN or seen.review_state == ReviewState.APPROVED):
        raise InvalidInput(Problem("comment", _("Write a comment that tells the submitter why.")))
    if decision is Decision.APPROVE and Route.read(seen.review).needs_assignee:
        _require_staff(viewer, "assigneeId", assignee_id)
    elif assignee_id is not None:
        raise InvalidInput(Problem("assigneeId", _("This decision is not followed by an assignee's step.")))
    with locked_answer(seen) as (ledger, answer):
        require_revision(answer, revision)
        Reviewer(viewer, answer).require(decision, revision)  # the step's people may have changed meanwhile
        ledger.decide(answer, decision, comment, assignee_id, by=viewer.user_id)
        log_changes(viewer, ledger, answer)
    return answer


@retried_on_deadlock
def reassign(viewer: Viewer, answer_id: UUID, revision: int, user_id: int) -> Answer:
    """For this step alone. Its own people get it back if that person leaves."""
    seen = visible_answer(viewer, answer_id, Ability.HANDLE)
    viewer = seen.rights.viewer
    require_action(seen.rights, seen.answer, Action.REASSIGN)
    _require_staff(viewer, "userId", user_id)
    with changing(seen.rights, seen.answer, Action.REASSIGN, revision) as (ledger, answer):
        route, staffing = Route.read(answer.review), Staffing(viewer.school_id, [answer.subject_id])
        if not staffing.may_be_named(route.steps[route.step or 0], answer.subject_id, user_id):
            raise InvalidInput(Problem("userId", own_request().message))
        if route.named != user_id:
            ledger.decide(answer, Decision.REASSIGN, "", user_id, by=viewer.user_id)
    return answer


def _require_staff(viewer: Viewer, path: str, user_id: int | None) -> None:
    """This calls the directory, so do not hold a lock."""
    if user_id is None or not may_hold_share(user_id, viewer.school_id):
        raise InvalidInput(Problem(path, _("Choose a member of this school's staff to take it on.")))
