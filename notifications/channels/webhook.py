from functools import cached_property
from uuid import UUID

from django.utils import timezone
from standardwebhooks import Webhook

from access.decisions import Subscription, require_subscribe, resolve_signed_caller
from formcenter.errors import NotFound, Refusal
from identity.selectors.apps import SignedCaller
from notifications.channels.base import Channel, NoReply, Outcome, Trouble, Withheld
from notifications.channels.posting import Poster
from notifications.models import Delivery, Endpoint, Stream


class WebhookChannel(Channel):
    def __init__(self, stream: Stream) -> None:
        super().__init__(stream)
        self._poster = Poster()

    def send(self, delivery: Delivery) -> Outcome:
        endpoint, caller = self._endpoint, self._caller
        # Last before the try. Revoking also marks the rows, but misses one that commits just after it.
        try:
            subscription = require_subscribe(caller, delivery.school_id, delivery.form_id)
        except NotFound:
            raise Withheld from None
        if subscription.grant_version != delivery.cleared_version or not may_carry(subscription, delivery):
            raise Withheld
        return post_event(self._poster, endpoint, delivery.event_id, bytes(delivery.body))

    def close(self) -> None:
        self._poster.close()

    @cached_property
    def _endpoint(self) -> Endpoint:
        try:
            return Endpoint.objects.get(app_key=self.stream.receiver)
        except Endpoint.DoesNotExist:
            raise NoReply(Trouble.NO_ADDRESS) from None

    @cached_property
    def _caller(self) -> SignedCaller:
        try:
            return resolve_signed_caller(self.stream.receiver)
        except Refusal:
            raise NoReply(Trouble.APP_UNCONFIRMED) from None


def may_carry(subscription: Subscription, delivery: Delivery) -> bool:
    """Values go only to an app that may read now, whatever it could when they were written down."""
    return subscription.may_read or not delivery.holds_answer


def post_event(poster: Poster, endpoint: Endpoint, event_id: UUID, body: bytes) -> Outcome:
    now = timezone.now()
    headers = {
        "webhook-id": event_id.hex,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(endpoint.secret).sign(event_id.hex, now, body.decode()),
    }
    reply = poster.deliver(endpoint.url, body, headers)
    return Outcome(reply.ok, str(reply))
