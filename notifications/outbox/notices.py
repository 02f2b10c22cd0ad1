"""Storing notices with their deliveries, in the transaction of their cause."""

from collections import defaultdict
from collections.abc import Sequence

import orjson
from django.utils import timezone

from formcenter.db.chunks import chunks
from formcenter.db.rows import insert
from forms_app.models import Form
from notifications.channels.notices import ABOUT_REQUESTS
from notifications.channels.registry import NOTICE_CHANNELS
from notifications.models import Delivery, Notice
from notifications.outbox.streams import enqueue, personal_stream


def notify(notices: Sequence[Notice]) -> list[Delivery]:
    """Tells those who have not been told. The caller holds the lock of the ledger or the campaign."""
    new = {notice.key: notice for notice in notices}
    for chunk in chunks(list(new)):
        for key in Notice.objects.filter(key__in=chunk).values_list("key", flat=True):
            del new[key]
    insert(list(new.values()))
    return pass_on(list(new.values()))


def pass_on(notices: Sequence[Notice], delivery_type: str | None = None) -> list[Delivery]:
    """One delivery for each channel, address, form and kind."""
    alike = defaultdict[tuple[Form, int, str], list[Notice]](list)
    for notice in notices:
        alike[notice.form, notice.school_id, delivery_type or notice.kind].append(notice)
    now = timezone.now()
    deliveries = [
        Delivery(
            stream=personal_stream(channel.medium, theirs[0].person_id, kind in ABOUT_REQUESTS),
            form=form,
            school_id=school_id,
            type=kind,
            time=now,
            body=orjson.dumps([notice.id.hex for notice in theirs]),
        )
        for (form, school_id, kind), group in alike.items()
        for channel in NOTICE_CHANNELS
        if channel.is_set_up(school_id)
        for theirs in channel.by_address(school_id, group).values()
    ]
    enqueue(deliveries)
    return deliveries
