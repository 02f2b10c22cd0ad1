"""The reminders of 1.0.0, and their unsent mails, go on as notices."""

import orjson
import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from forms_app.models import Form
from identity.models.roles import Role
from notifications.actions.reminders import locked_campaign
from notifications.models import Delivery, Notice
from notifications.outbox.streams import enqueue, personal_stream
from tests.callers import ok
from tests.notifications.dispatching import send_due
from tests.notifications.families import ask_pupils, guard, remind, reminded_of
from tests.privacy.traces import run


@pytest.mark.django_db(transaction=True)
def test_reminders_stay_and_their_mails_go_out_once(settings, admin, person, mailoutbox):
    settings.EMAIL_URL = "memorymail://"
    elder, younger = person(Role.STUDENT, name="大宝"), person(Role.STUDENT, name="二宝")
    mother, father = (person(Role.PARENT, email=f"{name}@example.com") for name in ("mother", "father"))
    guard(mother, elder, younger)
    guard(father, elder)
    named, anonymous = (Form.objects.get(uuid=ask_pupils(admin, anonymous=each)) for each in (False, True))
    campaigns, now = [locked_campaign(form, admin.school_id) for form in (named, anonymous)], timezone.now()
    shared = {"form": named, "school_id": admin.school_id, "type": "reminder", "time": now}
    enqueue(
        [
            Delivery(stream=personal_stream("email", who.id), body=orjson.dumps(about), state=state, **shared)
            for who, about, state in [
                (mother, [elder.id, younger.id], "pending"),
                (father, [elder.id], "delivered"),
            ]
        ]
    )
    reminder = (
        MigrationExecutor(connection).migrate([("events", "0003_notices")]).apps.get_model("events.Reminder")
    )
    try:
        for campaign in campaigns:
            for pupil in (elder, younger):
                reminder.objects.create(campaign_id=campaign.id, subject_id=pupil.id, time=now)
    finally:
        run("migrate")
    send_due()

    assert [reminded_of(each) for each in (mother, father, elder)] == [
        ["大宝", "二宝"],
        ["大宝"],
        ["大宝"] * 2,
    ]
    assert [(mail.to, "大宝、二宝" in mail.body) for mail in mailoutbox] == [(["mother@example.com"], True)]
    assert set(Notice.objects.filter(form=anonymous).values_list("person", flat=True)) == {
        elder.id,
        younger.id,
    }
    assert ok(remind(admin, named.uuid.hex))["alreadyReminded"] == 2
