"""Notices about requests: to those whom one waits for, and of each decision to its submitter."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Prefetch, Value, prefetch_related_objects
from django.utils import timezone

from answers.models import Answer, AnswerEvent, Approver, Decision, Ledger, Status
from answers.models.feed import Changes
from answers.permissions.once_per.schools import answerers
from formcenter.db.chunks import CHUNK_SIZE, chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.db.upserts import upsert
from formcenter.stopping import stopping
from forms_app.models import Form
from forms_app.schema.settings import settings_of
from notifications.models import Kind, Notice, WaitingCount
from notifications.models.notices import OVERDUE
from notifications.outbox.notices import notify, pass_on
from notifications.outbox.streams import derived_id

REPEAT_AFTER = timedelta(days=1)


def notify_approvers(
    ledger: Ledger, added: Sequence[Approver], removed: Sequence[Approver], **signal: Any
) -> None:
    left, came = _stop_waiting(removed), []
    for chunk in chunks(added):
        notices = {notice.key: notice for notice in (_to_decide(ledger, each) for each in chunk)}
        # Someone to whom a request comes back sees it again, and gets no second message.
        earlier = dict(Notice.objects.filter(key__in=notices).values_list("key", "waiting"))
        if earlier:
            Notice.objects.filter(key__in=earlier).update(waiting=True)
        came += [notice for key, notice in notices.items() if not earlier.get(key)]
    notify(came)
    _count_waiting(ledger, came=[notice.person_id for notice in came], left=left)


def _to_decide(ledger: Ledger, approver: Approver) -> Notice:
    return Notice(
        **_this_wait(approver.answer, approver.person_id),
        kind=Kind.DECIDE,
        person_id=approver.person_id,
        form=ledger.form,
        school_id=ledger.school_id,
        answer_id=approver.answer.id,
        waiting=True,
        repeat_at=timezone.now() + REPEAT_AFTER,
    )


def _this_wait(answer: Answer, person_id: int) -> dict[str, Any]:
    since = answer.waiting_since or timezone.now()
    key = derived_id(Kind.DECIDE, answer.uuid, answer.review["step"], since.timestamp(), person_id)
    return {"key": key, "time": since}


def follow_reassignments(changes: Changes, **signal: Any) -> None:
    """Someone for whom the request waited already keeps their notice, which stands for the new wait."""
    for event in changes.decisions:
        if event.decision == Decision.REASSIGN and event.assignee_id:
            theirs = Notice.objects.filter(answer=event.answer, person=event.assignee_id, waiting=True)
            theirs.update(**_this_wait(event.answer, event.assignee_id))


def _stop_waiting(removed: Sequence[Approver]) -> list[int]:
    """Returns the person of each notice that was waiting."""
    people: list[int] = []
    for chunk in chunks(removed):
        pairs = {(each.answer_id, each.person_id) for each in chunk}
        # By the answer alone, so that the database does not walk all that waits for the person.
        about = Notice.objects.filter(answer__in={answer_id for answer_id, _person in pairs})
        rows = about.values_list("id", "answer", "person", "waiting")
        ended = {pk: person for pk, answer, person, waiting in rows if waiting and (answer, person) in pairs}
        Notice.objects.filter(id__in=ended).update(waiting=False)
        people += ended.values()
    return people


def _count_waiting(ledger: Ledger, came: Sequence[int], left: Sequence[int]) -> None:
    """Each list names a person once for each notice."""
    counts = Counter(came)
    counts.subtract(left)
    if not any(counts.values()):
        return
    here = {"form": ledger.form, "school_id": ledger.school_id}
    counts.update(dict(WaitingCount.objects.filter(person__in=counts, **here).values_list("person", "count")))
    rows = [WaitingCount(person_id=person, count=counts[person], **here) for person in sorted(counts)]
    upsert(WaitingCount, rows, "count", key=["person", "school_id", "form"])


def notify_submitters(changes: Changes, **signal: Any) -> None:
    """A school's answer is that of all who answer for it. Without steps, rejecting it returns it."""
    if not (changes.decisions or changes.rejections):
        return
    per_school = settings_of(changes.form).per_school
    school = answerers(changes.form, changes.school_id).values_list("person", flat=True)
    notify(
        [
            Notice(
                key=derived_id(kind, event.uuid, person_id),
                kind=kind,
                person_id=person_id,
                form=changes.form,
                school_id=changes.school_id,
                answer_id=event.answer.id,
                subject_id=None if per_school else event.answer.subject_id,
                time=event.time,
            )
            for event in [*changes.decisions, *(changes.rejections if per_school else ())]
            if (kind := _kind_of(event) if event.decision else Kind.RETURNED)
            for person_id in (school if per_school else [event.answer.submitter_id])
            if person_id and person_id != event.operator_id
        ]
    )


def _kind_of(event: AnswerEvent) -> Kind | None:
    """None for a request that only passes to someone else."""
    kinds: dict[str, Kind] = {
        Decision.APPROVE: Kind.APPROVED if event.after == Status.DONE else Kind.STEP_APPROVED,
        Decision.RETURN: Kind.RETURNED,
        Decision.REJECT: Kind.REJECTED,
    }
    return kinds.get(event.decision)


def repeat_overdue() -> None:
    """Safe to repeat, and to run in several workers at once."""
    while not stopping.is_set() and _repeat_some():
        pass


@retried_on_deadlock
def _repeat_some() -> bool:
    overdue = Notice.objects.filter(waiting=Value(True), repeat_at__lte=timezone.now())
    if not (ids := list(overdue.values_list("id", flat=True)[:CHUNK_SIZE])):
        return False
    with writing():
        locked = Notice.objects.filter(id__in=ids).select_for_update()
        notices = [notice for notice in locked if notice.waiting and notice.repeat_at]
        Notice.objects.filter(id__in=[notice.id for notice in notices]).update(repeat_at=None, read=False)
        prefetch_related_objects(notices, Prefetch("form", Form.objects.defer("groups")))
        pass_on(notices, OVERDUE)
    return True
