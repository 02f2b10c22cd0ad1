"""Creating and withholding webhook deliveries, in the transaction that causes it."""

from typing import Any
from uuid import UUID

import orjson
from django.conf import settings
from django.utils import translation

from access.decisions import Subscription, list_enabled_subscriptions
from answers.api.serializers import EventSerializer
from answers.models.feed import Changes, Event
from notifications.models import Delivery, Endpoint, State, Stream
from notifications.outbox.streams import enqueue, webhook_stream


def enqueue_webhooks(changes: Changes, **signal: Any) -> None:
    subscriptions = {
        each.app_key: each for each in list_enabled_subscriptions(changes.form.uuid, changes.school_id)
    }
    if not subscriptions:
        return
    with_endpoint = Endpoint.objects.filter(app_key__in=subscriptions).values_list("app_key", flat=True)
    if not with_endpoint:
        return
    with translation.override(settings.LANGUAGE_CODE):  # not the language of whoever made the change
        documents = EventSerializer(changes.events, many=True).data
    enqueue(
        [
            _delivery(subscriptions[app_key], event, document)
            for app_key in with_endpoint
            for event, document in zip(changes.events, documents, strict=True)
        ]
    )


def _delivery(subscription: Subscription, event: Event, document: dict[str, Any]) -> Delivery:
    body = document | {"grantVersion": subscription.grant_version}
    if not subscription.may_read:
        del body["answer"], body["review"]
    return Delivery(
        stream=webhook_stream(subscription.app_key, event.form_uuid, event.school_id),
        form_id=event.form_uuid,
        school_id=event.school_id,
        event_id=event.event_id,
        type=event.type,
        seq=event.seq,
        time=event.time,
        grant_version=subscription.grant_version,
        cleared_version=subscription.grant_version,
        holds_answer=body.get("answer") is not None,
        body=orjson.dumps(body),
    )


def withhold_unsent(form_uuid: UUID, school_id: int, app_key: str, **signal: Any) -> None:
    stream = webhook_stream(app_key, form_uuid, school_id)
    # Locks the stream, and clears its back-off so that the next delivery need not wait.
    Stream.objects.filter(id=stream.id).update(resting_until=None)
    stream.deliveries.filter(state=State.PENDING).update(state=State.WITHHELD)
