"""Sending a stream's deliveries in order, for a while, under its lease."""

import time
from contextlib import closing
from uuid import UUID

from django.db.models import QuerySet

from formcenter.db.prepared import prepared
from formcenter.db.transactions import autocommit_write, writing
from formcenter.stopping import HeldLeases, stopping
from notifications.channels.base import Channel, Outcome, Postponed, Withheld, outcome_of
from notifications.channels.registry import NOTICE_CHANNELS
from notifications.channels.robot import RobotChannel
from notifications.channels.webhook import WebhookChannel
from notifications.models import Delivery, Medium, State
from notifications.sending.lease import Lease, give_back
from notifications.sending.retries import record_outcome

CHANNELS: dict[str, type[Channel]] = {
    Medium.WEBHOOK: WebhookChannel,
    Medium.ROBOT: RobotChannel,
    **{channel.medium: channel for channel in NOTICE_CHANNELS},
}
SECONDS_PER_LEASE = 2

_leases = HeldLeases(give_back)
"""A try that still waits for its reply ends with the process, and the next worker takes its stream."""


def drain(pool: str) -> None:
    """Send all that is due in a pool."""
    while not stopping.is_set() and (lease := Lease.take(pool)):
        with _leases.holding(lease.holder):
            _send_stream(lease)


def _send_stream(lease: Lease) -> None:
    stop_at, rest = time.monotonic() + SECONDS_PER_LEASE, None
    with closing(CHANNELS[lease.stream.medium](lease.stream)) as channel:
        while time.monotonic() < stop_at and not stopping.is_set():
            delivery = next(iter(_first_pending(lease.stream.id)), None)
            if delivery is None or not lease.has_time_for_a_try:
                break
            try:
                outcome = _try(channel, delivery)
            except Postponed as postponed:
                rest = postponed.delay
                break
            if outcome and outcome.delivered and not channel.pause:
                with autocommit_write():
                    record_outcome(delivery, outcome)  # it was delivered, whoever holds the lease by now
                continue
            with writing():
                if not lease.renew():
                    return
                delays = [record_outcome(delivery, outcome), channel.pause if outcome else None]
                if delay := max(filter(None, delays), default=None):
                    lease.release(delay)
                    return
    with writing():
        if lease.renew():
            lease.release(rest)


@prepared(State.PENDING, 1)
def _first_pending(stream_id: UUID) -> QuerySet[Delivery]:
    return Delivery.objects.filter(stream=stream_id, state=State.PENDING).order_by("seq", "time")[:1]


def _try(channel: Channel, delivery: Delivery) -> Outcome | None:
    try:
        return outcome_of(lambda: channel.send(delivery))
    except Withheld:
        return None
