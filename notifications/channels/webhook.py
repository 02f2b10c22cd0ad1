"""Webhooks, signed by the Standard Webhooks scheme."""

from functools import cached_property
from uuid import UUID

from django.utils import timezone
from standardwebhooks import Webhook

from access.decisions import Subscription, require_subscribe, resolve_signed_caller
from formcenter.errors import NotFound, Refusal
from identity.selectors.registered_apps import SignedCaller
from notifications.channels.base import Channel, NoReply, NoReplyReason, Outcome, Withheld
from notifications.channels.http import DeliverySession
from notifications.models import Delivery, Endpoint, Stream


class WebhookChannel(Channel):
    def __init__(self, stream: Stream) -> None:
        super().__init__(stream)
        self._session = DeliverySession()

    def send(self, delivery: Delivery) -> Outcome:
        endpoint, caller = self._endpoint, self._caller
        # Checked last: revoking withholds the rows too, but misses one that commits just after it.
        try:
            subscription = require_subscribe(caller, delivery.school_id, delivery.form_id)
        except NotFound:
            raise Withheld from None
        if subscription.grant_version != delivery.cleared_version or not may_receive(subscription, delivery):
            raise Withheld
        return post_event(self._session, endpoint, delivery.event_id, bytes(delivery.body))

    def close(self) -> None:
        self._session.close()

    @cached_property
    def _endpoint(self) -> Endpoint:
        try:
            return Endpoint.objects.get(app_key=self.stream.receiver)
        except Endpoint.DoesNotExist:
            raise NoReply(NoReplyReason.NO_ADDRESS) from None

    @cached_property
    def _caller(self) -> SignedCaller:
        try:
            return resolve_signed_caller(self.stream.receiver)
        except Refusal:
            raise NoReply(NoReplyReason.APP_UNCONFIRMED) from None


def may_receive(subscription: Subscription, delivery: Delivery) -> bool:
    """An answer goes only to an app that may read it now, whatever its rights were when it was queued."""
    return subscription.may_read or not delivery.holds_answer


def post_event(session: DeliverySession, endpoint: Endpoint, event_id: UUID, body: bytes) -> Outcome:
    now = timezone.now()
    headers = {
        "webhook-id": event_id.hex,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(endpoint.secret).sign(event_id.hex, now, body.decode()),
    }
    reply = session.deliver(endpoint.url, body, headers)
    return Outcome(reply.ok, str(reply))
