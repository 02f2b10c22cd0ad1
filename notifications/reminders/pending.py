"""A reminder is pending while the form takes answers, the period is the same, and the answer is missing."""

from collections.abc import Iterable
from datetime import UTC, datetime

from django.db.models import QuerySet

from answers.selectors.missing_people import Collection
from forms_app.schema.periods import ALL_TIME, start_of
from notifications.models import Reminder


def require_collecting(collection: Collection) -> None:
    if refusal := collection.refusal:
        raise refusal


def is_collecting(collection: Collection) -> bool:
    return collection.refusal is None


def period_start(collection: Collection) -> datetime:
    return (
        datetime.fromtimestamp(0, UTC) if collection.period == ALL_TIME else start_of(collection.period.first)
    )


def pending_reminders(
    collection: Collection, subject_ids: Iterable[int], with_held: bool = True
) -> QuerySet[Reminder]:
    if not is_collecting(collection):
        return Reminder.objects.none()
    return Reminder.objects.filter(
        campaign__form=collection.ledger.form,
        campaign__school_id=collection.ledger.school_id,
        subject__in=collection.missing(with_held).filter(person__in=subject_ids).values("person"),
        time__gte=period_start(collection),
    ).select_related("subject")
