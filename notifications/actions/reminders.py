"""One round of reminding, by a click or at a set time."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import orjson
from django.conf import settings
from django.utils import timezone

from answers.selectors.collections import Collection
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.db.upserts import upsert
from forms_app.models import Form
from forms_app.permissions import Ability
from forms_app.schema.periods import start_of
from identity.actions import audit
from identity.permissions import Viewer
from identity.selectors.rosters import list_members
from notifications.channels.robot import robot_message
from notifications.models import Campaign, Delivery, Reminder, Robot
from notifications.outbox.streams import email_stream, enqueue, key_for, robot_stream
from notifications.reminders.mailboxes import mailboxes_for
from notifications.reminders.pending import require_collecting
from notifications.reminders.texts import robot_text

BATCH_SIZE = 500


@dataclass(frozen=True)
class Round:
    missing: int
    reminded: int
    emails: int
    robot: bool

    @property
    def already_reminded(self) -> int:
        return self.missing - self.reminded


@retried_on_deadlock
def remind(viewer: Viewer, form: Form) -> Round:
    """Those missing within the viewer's scope, each at most once a day."""
    collection = Collection.for_viewer(viewer, form, Ability.HANDLE)
    require_collecting(collection)
    with writing():
        campaign = locked_campaign(form, viewer.school_id)
        done = hold_round(campaign, collection, since=start_of(timezone.localdate()))
        if done.reminded:
            audit.record(viewer, "reminders.sent", form.uuid.hex, reminded=done.reminded, emails=done.emails)
    return done


def locked_campaign(form: Form, school_id: int) -> Campaign:
    key = key_for("campaign", form.uuid, school_id)
    campaign = Campaign(id=key, form=form, school_id=school_id, last_round_at=timezone.now())
    upsert(Campaign, [campaign], "last_round_at")
    return Campaign.objects.get(id=key)


def hold_round(campaign: Campaign, collection: Collection, since: datetime) -> Round:
    """Remind the missing people who have had no reminder since that time."""
    form, school_id, now = collection.ledger.form, campaign.school_id, campaign.last_round_at
    recent = campaign.reminders.filter(time__gte=since)
    unreminded = collection.missing().exclude(person__in=recent.values("subject"))
    already = collection.missing().filter(person__in=recent.values("subject")).count()
    people = list_members(unreminded)
    if not people:
        return Round(missing=already, reminded=0, emails=0, robot=False)

    about: dict[str, Any] = {"form": form, "school_id": school_id, "type": "reminder", "time": now}
    mails = [
        Delivery(
            stream=email_stream(mailbox.user_ids[0]), body=orjson.dumps(sorted(mailbox.subject_ids)), **about
        )
        for mailbox in (mailboxes_for(form, unreminded, school_id) if settings.EMAIL_URL else ())
    ]
    posts = [
        Delivery(stream=robot_stream(school_id), body=robot_message(robot_text(form, people)), **about)
        for _robot in Robot.objects.filter(school_id=school_id)
    ]
    campaign.reminders.filter(subject__in=[person.user_id for person in people]).delete()
    Reminder.objects.bulk_create(
        (Reminder(campaign=campaign, subject_id=person.user_id, time=now) for person in people), BATCH_SIZE
    )
    enqueue(mails + posts)
    return Round(missing=already + len(people), reminded=len(people), emails=len(mails), robot=bool(posts))
