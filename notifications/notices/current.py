"""Whether a notice is still worth a message, asked just before each try."""

from collections.abc import Sequence

from django.db.models import F, Q, QuerySet

from answers.models import ReviewState, Status
from answers.permissions.filling import offered_to, reminded_about
from answers.permissions.once_per.schools import person_answers_for_school
from answers.selectors.missing_people import Collection
from formcenter.db.chunks import chunks
from forms_app.models import Form
from forms_app.selectors.forms import per_school_forms
from forms_app.selectors.open_or_closed import is_open
from identity.selectors.rosters import members
from notifications.models import Kind, Notice
from notifications.notices.pending import pending_reminders

STILL_SO: dict[str, Q] = {
    Kind.APPROVED: Q(answer__review_state=ReviewState.APPROVED),
    Kind.STEP_APPROVED: Q(answer__status=Status.PROCESSING),  # one that has started again is pending
    Kind.RETURNED: Q(answer__review_state=ReviewState.RETURNED)
    | Q(answer__review_state="", answer__status=Status.REJECTED),
    Kind.REJECTED: Q(answer__review_state=ReviewState.REJECTED),
}
ANSWER_IS_THEIRS = Q(answer__deleted=False) & (
    Q(answer__submitter=F("person")) | Q(person_answers_for_school(), form__in=per_school_forms())
)
"""A condition on notices of decisions."""


def with_links(notices: QuerySet[Notice]) -> QuerySet[Notice]:
    """Loads the subject's name and the answer's public id, and nothing else of either."""
    own = [field.name for field in Notice._meta.fields]
    return notices.select_related("answer", "subject").only(*own, "answer__uuid", "subject__name")


def current_notices(form: Form, school_id: int, notice_ids: Sequence[str]) -> list[Notice]:
    """The ids are of notices of one kind. Some may have been deleted or replaced since."""
    current: list[Notice] = []
    for chunk in chunks(notice_ids if form.live else ()):
        notices = Notice.objects.filter(id__in=chunk)
        if kind := notices.values_list("kind", flat=True).first():
            current += _current_of_kind(kind, notices, form, school_id)
    return current


def _current_of_kind(kind: str, notices: QuerySet[Notice], form: Form, school_id: int) -> list[Notice]:
    if kind == Kind.DECIDE:
        return [notice for notice in with_links(notices) if notice.waiting]
    if kind == Kind.PUBLISHED:
        offered = offered_to(form, school_id).filter(person__in=[each.person_id for each in notices])
        return list(notices.filter(person__in=offered.values("person"))) if is_open(form) else []
    if kind == Kind.DUE:
        pending = pending_reminders(Collection.for_reminders(form, school_id), list(with_links(notices)))
        told = reminded_about(form, school_id, [each.subject_id for each in pending if each.subject_id])
        return [each for each in pending if (each.person_id, each.subject_id) in told]
    unchanged = notices.filter(ANSWER_IS_THEIRS, STILL_SO[kind])
    return list(with_links(unchanged.filter(person__in=members(school_id).values("person"))))
