"""Sending one round of reminders, on request or at a set time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from answers.permissions.filling import reminded_about
from answers.selectors.missing_people import Collection, missing_schools
from formcenter.db.chunks import delete_in
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.db.upserts import upsert
from forms_app.models import Form
from forms_app.permissions import Ability, viewer_in
from forms_app.schema.periods import start_of
from forms_app.schema.settings import settings_of
from identity.actions import audit
from identity.models import School
from identity.models.roles import PLATFORM
from identity.permissions import Viewer
from identity.selectors.rosters import list_members
from notifications.channels.robot import robot_message
from notifications.models import Campaign, Delivery, Kind, Medium, Notice, Robot
from notifications.notices.pending import reminders_of
from notifications.notices.texts import robot_text
from notifications.outbox.notices import notify
from notifications.outbox.streams import derived_id, enqueue, robot_stream


@dataclass(frozen=True)
class ReminderResult:
    missing: int
    reminded: int
    emails: int
    robot: bool

    @property
    def already_reminded(self) -> int:
        return self.missing - self.reminded


@dataclass(frozen=True)
class SchoolsReminded(ReminderResult):
    """It counts schools, not the people who answer for them."""

    unreachable: int

    @property
    def already_reminded(self) -> int:
        return super().already_reminded - self.unreachable


def remind(
    viewer: Viewer, form: Form, period: str | None = None, class_id: UUID | None = None
) -> ReminderResult:
    """Remind the people in the viewer's scope who have not answered, each at most once a day."""
    collection = Collection.for_viewer(viewer, form, Ability.HANDLE, period).in_class(class_id)
    if refusal := collection.why_not_remind:
        raise refusal
    if settings_of(form).per_school:
        return _remind_schools(viewer, collection)
    results = [_remind_in(viewer, part) for part in collection.parts if part.why_not_remind is None]
    return _added_up(results)


def _remind_schools(viewer: Viewer, collection: Collection) -> SchoolsReminded:
    missing = missing_schools(collection)
    reachable = {school.id for school in missing if school.can_answer}
    rounds = [_remind_in(viewer, part) for part in collection.parts if part.ledger.school_id in reachable]
    total = _added_up(rounds)
    return SchoolsReminded(
        emails=total.emails,
        robot=total.robot,
        missing=len(missing),
        reminded=sum(each.reminded > 0 for each in rounds),
        unreachable=len(missing) - len(reachable),
    )


@retried_on_deadlock
@writing()
def _remind_in(viewer: Viewer, collection: Collection) -> ReminderResult:
    """One school at a time, so that no submit waits for them all."""
    form, school_id = collection.ledger.form, collection.ledger.school_id
    result = remind_missing(locked_campaign(form, school_id), collection, start_of(timezone.localdate()))
    if result.reminded:
        detail = {"reminded": result.reminded, "emails": result.emails}
        audit.record(viewer_in(viewer, school_id), "reminders.sent", form.uuid.hex, **detail)
    return result


def _added_up(results: Sequence[ReminderResult]) -> ReminderResult:
    return ReminderResult(
        missing=sum(each.missing for each in results),
        reminded=sum(each.reminded for each in results),
        emails=sum(each.emails for each in results),
        robot=any(each.robot for each in results),
    )


def schools_of(form: Form) -> QuerySet[School]:
    picked = settings_of(form).schools if form.school_id == PLATFORM else [form.school_id]
    return School.objects.filter(Q(id__in=picked) if picked else Q()).order_by("id")


def campaign_for(form: Form, school_id: int) -> Campaign:
    """Not saved."""
    key = derived_id("campaign", form.uuid, school_id)
    return Campaign(id=key, form=form, school_id=school_id, last_round_at=timezone.now())


def locked_campaign(form: Form, school_id: int) -> Campaign:
    campaign = campaign_for(form, school_id)
    upsert(Campaign, [campaign], "last_round_at")
    return Campaign.objects.get(id=campaign.id)


def remind_missing(campaign: Campaign, collection: Collection, since: datetime) -> ReminderResult:
    """Remind the missing people who have had no reminder since that time."""
    form, school_id, now = collection.ledger.form, campaign.school_id, campaign.last_round_at
    recent = reminders_of(form, school_id).filter(time__gte=since).values("subject")
    unreminded = collection.missing().exclude(person__in=recent)
    already = collection.missing().filter(person__in=recent).count()
    people = list_members(unreminded)
    if not people:
        return ReminderResult(missing=already, reminded=0, emails=0, robot=False)

    subject_ids = [person.user_id for person in people]
    shared: dict[str, Any] = {"form": form, "school_id": school_id, "time": now}
    notices = [
        Notice(
            key=derived_id(Kind.DUE, campaign.id, subject_id, person_id),
            kind=Kind.DUE,
            person_id=person_id,
            subject_id=subject_id,
            **shared,
        )
        for person_id, subject_id in reminded_about(form, school_id, subject_ids)
    ]
    delete_in(reminders_of(form, school_id), "subject", subject_ids)  # this round replaces the last
    messages = notify(notices)
    posts = [
        Delivery(
            stream=robot_stream(school_id),
            type="reminder",
            body=robot_message(robot_text(form, people)),
            **shared,
        )
        for _robot in Robot.objects.filter(school_id=school_id)
    ]
    enqueue(posts)
    return ReminderResult(
        missing=already + len(people),
        reminded=len(people),
        emails=sum(message.stream.medium == Medium.EMAIL for message in messages),
        robot=bool(posts),
    )
