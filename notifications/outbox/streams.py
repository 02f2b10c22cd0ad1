"""Which stream a delivery belongs to, and putting it there."""

from collections.abc import Iterable, Sequence
from uuid import UUID, uuid5

from django.db import transaction

from formcenter.db.rows import insert
from formcenter.db.upserts import upsert
from notifications.models import Delivery, Medium, Stream
from notifications.sending.tasks import wake_dispatcher

NAMESPACE = UUID("c1a4f0d27be54f6c9d3b5a8e2f607c19")


def derived_id(*parts: object) -> UUID:
    """A primary key derived from what identifies the row, so that writing it needs no lookup."""
    return uuid5(NAMESPACE, "/".join(map(str, parts)))


def webhook_stream(app_key: str, form_uuid: UUID, school_id: int) -> Stream:
    key = derived_id(Medium.WEBHOOK, form_uuid, school_id, app_key)
    return Stream(id=key, medium=Medium.WEBHOOK, receiver=app_key, pool=f"{Medium.WEBHOOK}:{app_key}")


def robot_stream(school_id: int) -> Stream:
    """All of a school's forms share one stream, because they share the robot's rate limit."""
    key = derived_id(Medium.ROBOT, school_id)
    return Stream(id=key, medium=Medium.ROBOT, receiver=str(school_id), pool=Medium.ROBOT)


def personal_stream(medium: str, user_id: int, about_requests: bool = False) -> Stream:
    """Two for each person: a full mailbox holds up nobody else, and a flood of requests no reminder."""
    key = derived_id(medium, user_id, "requests") if about_requests else derived_id(medium, user_id)
    return Stream(id=key, medium=medium, receiver=str(user_id), pool=medium)


def enqueue(deliveries: Sequence[Delivery]) -> None:
    """Store new deliveries in the caller's transaction."""
    if deliveries:
        mark_waiting(delivery.stream for delivery in deliveries)
        insert(deliveries)


def mark_waiting(streams: Iterable[Stream], *, at_once: bool = False) -> None:
    """Lock the streams, and wake the dispatcher after the commit. `at_once` ends any back-off."""
    fresh = {
        each.id: Stream(id=each.id, medium=each.medium, receiver=each.receiver, pool=each.pool)
        for each in streams
    }
    fields = ["waiting", "resting_until"] if at_once else ["waiting"]
    upsert(Stream, [fresh[key] for key in sorted(fresh)], *fields)
    # Robust: when the queue is down, the dispatcher still finds the rows by polling.
    transaction.on_commit(lambda: wake_dispatcher(), robust=True)
