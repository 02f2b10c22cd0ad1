"""Removing an erased answer or person from deliveries and reminders."""

from collections.abc import Mapping
from typing import Any

import orjson
from django.db.models import Q

from answers.models import Ledger
from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from notifications.models import Campaign, Delivery, Medium, Reminder, State, Stream
from notifications.outbox.streams import email_stream, webhook_stream


def redact_webhooks(ledger: Ledger, erased: Mapping[int, bool], **signal: Any) -> None:
    """Remove the answer from each webhook and leave the rest, so that a receiver still gets every `seq`."""
    apps = Stream.objects.filter(medium=Medium.WEBHOOK).values_list("receiver", flat=True).distinct()
    keys = [webhook_stream(app, ledger.form.uuid, ledger.school_id).id for app in apps]
    streams = list(Stream.objects.filter(id__in=keys).select_for_update().order_by("id"))
    for seqs in chunks(list(erased)):
        # Every state is listed so that the stream's index finds them.
        for delivery in Delivery.objects.filter(stream__in=streams, state__in=State.values, seq__in=seqs):
            body = orjson.loads(bytes(delivery.body)) | {"erased": erased[delivery.seq]}
            if "answer" in body:
                body["answer"] = body["review"] = None
            delivery.body, delivery.holds_answer = orjson.dumps(body), False
            delivery.save(update_fields=["body", "holds_answer"])


@retried_on_deadlock
def erase_reminders(people: frozenset[int], school_id: int | None) -> None:
    """Delete these people's reminders and mails, and remove them from the mails to others."""
    in_school = Q() if school_id is None else Q(school_id=school_id)
    mails = Delivery.objects.filter(in_school, stream__medium=Medium.EMAIL)
    for mail_id, stream_id, body in mails.values_list("id", "stream", "body"):
        subject_ids = set(orjson.loads(bytes(body)))
        if subject_ids & people:
            with writing():
                Stream.objects.filter(id=stream_id).select_for_update().first()
                Delivery.objects.filter(id=mail_id).update(body=orjson.dumps(sorted(subject_ids - people)))
    their_streams = Stream.objects.filter(id__in=[email_stream(person).id for person in people])
    with writing():
        Delivery.objects.filter(
            in_school, stream__in=list(their_streams.select_for_update().order_by("id"))
        ).delete()
        their_streams.filter(deliveries=None).delete()
        Reminder.objects.filter(campaign__in=Campaign.objects.filter(in_school), subject__in=people).delete()
