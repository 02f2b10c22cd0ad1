"""Removing an erased answer or person from deliveries and notices."""

from collections.abc import Collection, Mapping
from datetime import datetime
from itertools import product
from typing import Any

import orjson
from django.db.models import Q

from answers.models import Ledger
from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from forms_app.models import Form
from notifications.channels.registry import NOTICE_CHANNELS
from notifications.models import Delivery, Kind, Medium, Notice, State, Stream, WaitingCount
from notifications.outbox.streams import personal_stream, webhook_stream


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


def erase_notices_about(answer_ids: Collection[int], **signal: Any) -> None:
    """None of them is counted any more: the ledger has removed their approvers."""
    Notice.objects.filter(answer__in=answer_ids).delete()


@retried_on_deadlock
def erase_notices(people: frozenset[int], school_id: int | None) -> None:
    """Delete these people's notices and messages, and the notices that others have about them."""
    in_school = Q() if school_id is None else Q(school_id=school_id)
    streams = product((channel.medium for channel in NOTICE_CHANNELS), people, (False, True))
    keys = [personal_stream(*each).id for each in streams]
    their_streams = Stream.objects.filter(id__in=keys)
    with writing():
        Delivery.objects.filter(
            in_school, stream__in=list(their_streams.select_for_update().order_by("id"))
        ).delete()
        their_streams.filter(deliveries=None).delete()
        # What still waits for them is the ledger's to end, or the counts would no longer match.
        Notice.objects.filter(in_school, person__in=people).exclude(waiting=True).delete()
        WaitingCount.objects.filter(in_school, person__in=people, count=0).delete()
        # Those about an answer go with that answer.
        Notice.objects.filter(in_school, subject__in=people, kind=Kind.DUE).delete()


@retried_on_deadlock
@writing()
def expire_notices(form: Form, before: datetime) -> None:
    """Those about an answer go with that answer."""
    Notice.objects.filter(form=form, kind__in=[Kind.DUE, Kind.PUBLISHED], time__lt=before).delete()
