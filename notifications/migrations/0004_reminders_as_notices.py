"""Each reminder becomes a notice for its subject and for each guardian, and a mail names its notices."""

from collections import defaultdict
from typing import Any
from uuid import uuid4

import orjson
from django.db import migrations


def move_reminders(apps: Any, schema_editor: Any) -> None:
    mails = apps.get_model("events", "Delivery").objects.filter(stream__medium="email")
    for campaign in apps.get_model("events", "Campaign").objects.select_related("form"):
        notices = defaultdict(list)
        for notice in _notices_of(apps, campaign):
            notices[notice.subject_id].append(notice)
        pending = mails.filter(form=campaign.form, school_id=campaign.school_id, state="pending")
        _point_at(apps, pending, notices)
    mails.exclude(state="pending").update(body=b"[]")
    mails.update(type="due")


def _notices_of(apps: Any, campaign: Any) -> list[Any]:
    guardians = defaultdict(list)
    if not campaign.form.settings.get("anonymous"):
        links = apps.get_model("identity", "Guardianship").objects.filter(school=campaign.school_id)
        for guardian_id, pupil_id in links.values_list("guardian", "pupil"):
            guardians[pupil_id].append(guardian_id)
    notice = apps.get_model("events", "Notice")
    shared = {"kind": "due", "form": campaign.form, "school_id": campaign.school_id}
    # Any key will do, since the next round deletes these before it adds its own.
    notices = [
        notice(key=uuid4(), person_id=person_id, subject_id=each.subject_id, time=each.time, **shared)
        for each in campaign.reminders.all()
        for person_id in [*guardians[each.subject_id], each.subject_id]
    ]
    notice.objects.bulk_create(notices, batch_size=500)
    return notices


def _point_at(apps: Any, mails: Any, notices: dict[int, list[Any]]) -> None:
    """A mail listed its subjects. It was for the address of its stream's person, and for its own round."""
    people = apps.get_model("identity", "Person").objects
    for mail in mails.select_related("stream"):
        receiver = int(mail.stream.receiver)
        listed = [each for subject_id in orjson.loads(bytes(mail.body)) for each in notices[subject_id]]
        rows = people.filter(id__in=[receiver, *(each.person_id for each in listed)])
        address = {person.id: person.email.lower() for person in rows}
        theirs = [each for each in listed if address[each.person_id] == address.get(receiver)]
        mail.body = orjson.dumps([each.id.hex for each in theirs if each.time == mail.time])
        mail.save(update_fields=["body"])


class Migration(migrations.Migration):
    dependencies = [("events", "0003_notices"), ("identity", "0001_initial")]
    operations = [migrations.RunPython(move_reminders, migrations.RunPython.noop)]
