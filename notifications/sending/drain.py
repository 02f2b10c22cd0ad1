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
TURN_SECONDS = 2
# Never more than an hour, so that a receiver which is back is soon served again.
BACK_OFF = [timedelta(seconds=seconds) for seconds in (2, 10, 30, 120, 600, 1800, *[3600] * 24)]


def drain(pool: str, stopping: Event) -> None:
    """Send all that is due in a pool."""
    while not stopping.is_set() and (lease := Lease.take(pool)):
        _take_turn(lease, stopping)


def _take_turn(lease: Lease, stopping: Event) -> None:
    turn_ends = time.monotonic() + TURN_SECONDS
    with closing(CHANNELS[lease.stream.medium](lease.stream)) as channel:
        while time.monotonic() < turn_ends and not stopping.is_set():
            delivery = next(iter(_first_pending(lease.stream.id)), None)
            if delivery is None or not lease.outlasts_a_try:
                break
            outcome = _try(channel, delivery)
            if outcome and outcome.delivered and not channel.pause:
                with autocommit_write():
                    _record(delivery, outcome)  # true whoever holds the lease by now
                continue
            with writing():
                if not lease.renew():
                    return
                rests = [_record(delivery, outcome), channel.pause if outcome else None]
                if rest := max(filter(None, rests), default=None):
                    lease.release(rest)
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
    """Note what came of a try, and say how long to wait if it is to be made again."""
    row = Delivery.objects.filter(id=delivery.id)
    # Unless it was withheld or replayed while the try was under way.
    unchanged = row.filter(state=State.PENDING, cleared_version=delivery.cleared_version)
    if outcome is None:
        unchanged.update(state=State.WITHHELD)
        return None
    noted = {"tries": delivery.tries + 1, "last_reply": outcome.reply}
    if outcome.delivered:
        row.update(state=State.DELIVERED, **noted)
        return None
    if outcome.hopeless or delivery.tries >= len(BACK_OFF):
        logger.error("Gave up on delivery %s to %s: %s", delivery, delivery.stream, outcome.reply)
        unchanged.update(state=State.FAILED, **noted)
        return None
    logger.warning("Delivery %s to %s will be tried again: %s", delivery, delivery.stream, outcome.reply)
    return BACK_OFF[delivery.tries] if unchanged.update(**noted) else None
