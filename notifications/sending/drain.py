"""Sending a stream's deliveries in order, for a while, under its lease."""

import logging
import time
from contextlib import closing
from datetime import timedelta
from threading import Event
from uuid import UUID

from django.db.models import QuerySet

from formcenter.db.prepared import prepared
from formcenter.db.transactions import autocommit_write, writing
from notifications.channels.base import Channel, Outcome, Withheld, outcome_of
from notifications.channels.reminders import EmailChannel, RobotChannel
from notifications.channels.webhook import WebhookChannel
from notifications.models import Delivery, Medium, State
from notifications.sending.lease import Lease

logger = logging.getLogger(__name__)

CHANNELS: dict[str, type[Channel]] = {
    Medium.WEBHOOK: WebhookChannel,
    Medium.ROBOT: RobotChannel,
    Medium.EMAIL: EmailChannel,
}
SECONDS_PER_LEASE = 2
# Never more than an hour, so that a receiver which is back is soon served again.
BACK_OFF = [timedelta(seconds=seconds) for seconds in (2, 10, 30, 120, 600, 1800, *[3600] * 24)]


def drain(pool: str, stopping: Event) -> None:
    """Send all that is due in a pool."""
    while not stopping.is_set() and (lease := Lease.take(pool)):
        _send_stream(lease, stopping)


def _send_stream(lease: Lease, stopping: Event) -> None:
    stop_at = time.monotonic() + SECONDS_PER_LEASE
    with closing(CHANNELS[lease.stream.medium](lease.stream)) as channel:
        while time.monotonic() < stop_at and not stopping.is_set():
            delivery = next(iter(_first_pending(lease.stream.id)), None)
            if delivery is None or not lease.has_time_for_a_try:
                break
            outcome = _try(channel, delivery)
            if outcome and outcome.delivered and not channel.pause:
                with autocommit_write():
                    _record(delivery, outcome)  # it was delivered, whoever holds the lease by now
                continue
            with writing():
                if not lease.renew():
                    return
                delays = [_record(delivery, outcome), channel.pause if outcome else None]
                if delay := max(filter(None, delays), default=None):
                    lease.release(delay)
                    return
    with writing():
        if lease.renew():
            lease.release()


@prepared(State.PENDING)
def _first_pending(stream_id: UUID) -> QuerySet[Delivery]:
    return Delivery.objects.filter(stream=stream_id, state=State.PENDING).order_by("seq", "time")[:1]


def _try(channel: Channel, delivery: Delivery) -> Outcome | None:
    try:
        return outcome_of(lambda: channel.send(delivery))
    except Withheld:
        return None


def _record(delivery: Delivery, outcome: Outcome | None) -> timedelta | None:
    """Store the outcome of a try. Returns how long to wait if it is to be retried."""
    row = Delivery.objects.filter(id=delivery.id)
    # Unless it was withheld or replayed while the try was under way.
    unchanged = row.filter(state=State.PENDING, cleared_version=delivery.cleared_version)
    if outcome is None:
        unchanged.update(state=State.WITHHELD)
        return None
    changes = {"tries": delivery.tries + 1, "last_reply": outcome.reply}
    if outcome.delivered:
        row.update(state=State.DELIVERED, **changes)
        return None
    if outcome.permanent_failure or delivery.tries >= len(BACK_OFF):
        logger.error("Gave up on delivery %s to %s: %s", delivery, delivery.stream, outcome.reply)
        unchanged.update(state=State.FAILED, **changes)
        return None
    logger.warning("Delivery %s to %s will be tried again: %s", delivery, delivery.stream, outcome.reply)
    return BACK_OFF[delivery.tries] if unchanged.update(**changes) else None
