"""Which reminders still stand: the form takes answers, the period is the same, and the answer is missing."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from answers.permissions.reading import Relations, guardians_follow
from answers.reports.progress import Collection
from answers.submission.admission import why_shut
from forms_app.models import Form
from forms_app.schema.periods import ALL_TIME, deadline, start_of
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of
from forms_app.selectors.forms import published_forms
from identity.permissions import Viewer
from notifications.models import Campaign, Reminder


@dataclass(frozen=True, kw_only=True)
class Notice:
    form_uuid: UUID
    name: str
    subject_id: int
    subject_name: str
    closes_at: datetime | None
    reminded_at: datetime


def require_collecting(collection: Collection) -> None:
    if refusal := why_shut(collection.ledger):
        raise refusal


def is_collecting(collection: Collection) -> bool:
    return why_shut(collection.ledger) is None


def period_start(collection: Collection) -> datetime:
    return (
        datetime.fromtimestamp(0, UTC) if collection.period == ALL_TIME else start_of(collection.period.first)
    )


def standing_reminders(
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


def notices_for(viewer: Viewer) -> list[Notice]:
    """About this person and their children, newest first."""
    subject_ids = Relations(viewer).family
    campaigns = Campaign.objects.filter(
        id__in=Reminder.objects.filter(subject__in=subject_ids).values("campaign"),
        school_id=viewer.school_id,
        form__in=published_forms(viewer.school_id),
    )
    forms = [campaign.form for campaign in campaigns.select_related("form").defer("form__groups")]
    notices = [
        Notice(
            form_uuid=form.uuid,
            name=schema_of(form).name,
            subject_id=each.subject_id,
            subject_name=each.subject.name,
            closes_at=deadline(settings_of(form)),
            reminded_at=each.time,
        )
        for form in forms
        if _has_time_left(form)  # spares a query for each of the many that have closed
        for each in standing_reminders(Collection.for_reminders(form, viewer.school_id), subject_ids)
        if each.subject_id == viewer.user_id or guardians_follow(form)
    ]
    return sorted(notices, key=lambda notice: (notice.reminded_at, -notice.subject_id), reverse=True)


def _has_time_left(form: Form) -> bool:
    closes_at = settings_of(form).closes_at
    return closes_at is None or timezone.now() < closes_at
