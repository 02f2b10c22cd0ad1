"""Replaying and pruning deliveries."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from access.decisions import require_subscribe
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import BadRequest, Conflict, NotFound
from identity.actions import audit
from identity.permissions import Viewer
from identity.selectors.registered_apps import SignedCaller
from notifications.channels.notices import BURST_SPAN
from notifications.channels.webhook import may_receive
from notifications.models import Delivery, Medium, State, Stream
from notifications.models.deliveries import TO_A_PERSON
from notifications.models.notices import DECISIONS
from notifications.outbox.streams import mark_waiting
from notifications.selectors.deliveries import visible_deliveries

RETENTION = {State.DELIVERED: timedelta(days=30), State.FAILED: timedelta(days=90)}
"""Counted from the event. Failed ones stay longer, to be noticed and replayed. Withheld webhooks stay."""
MAX_REPLAY = BATCH_SIZE = 500


@retried_on_deadlock
def replay(viewer: Viewer, delivery_ids: Sequence[UUID]) -> int:
    """Queue the deliveries again, unchanged and with their tries reset. It does all of them or none."""
    if len(delivery_ids) > MAX_REPLAY:
        raise BadRequest(
            "too_many", _("Replay at most %(limit)d deliveries at once.") % {"limit": MAX_REPLAY}
        )
    deliveries = visible_deliveries(viewer).select_related("stream").in_bulk(delivery_ids)
    for missing in set(delivery_ids) - set(deliveries):
        raise NotFound("delivery_not_found", _("There is no delivery %(id)s.") % {"id": missing.hex})
    by_stream: defaultdict[Stream, list[Delivery]] = defaultdict(list)
    for delivery in deliveries.values():
        by_stream[delivery.stream].append(delivery)
    with writing():
        mark_waiting(by_stream, at_once=True)
        for stream, in_stream in by_stream.items():
            _replay_in(viewer, stream, in_stream)
    return len(deliveries)


def _replay_in(viewer: Viewer, stream: Stream, deliveries: Sequence[Delivery]) -> None:
    if stream.medium != Medium.WEBHOOK:
        raise Conflict("not_replayable", _("Only webhooks can be replayed."))
    school_id, form_uuid, app = deliveries[0].school_id, deliveries[0].form_id, {"app": stream.receiver}
    try:
        subscription = require_subscribe(SignedCaller(stream.receiver), school_id, form_uuid)
    except NotFound:
        raise Conflict("not_subscribed", _("“%(app)s” may not subscribe to this form now.") % app) from None
    if not all(may_receive(subscription, delivery) for delivery in deliveries):
        message = _("The delivery holds an answer, and “%(app)s” may not read this form now.")
        raise Conflict("not_readable", message % app)
    Delivery.objects.filter(id__in=[delivery.id for delivery in deliveries]).update(
        state=State.PENDING, tries=0, cleared_version=subscription.grant_version
    )
    audit.record(
        viewer.acting_in(school_id), "deliveries.replayed", form_uuid.hex, count=len(deliveries), **app
    )


@retried_on_deadlock
def prune_deliveries() -> None:
    now = timezone.now()
    finished = Q(state__in=[State.DELIVERED, State.FAILED, State.WITHHELD])
    for condition in (
        *(Q(state=state, time__lt=now - retention) for state, retention in RETENTION.items()),
        TO_A_PERSON & Q(state=State.WITHHELD, time__lt=now - RETENTION[State.DELIVERED]),
        # Nobody sees these, and they would outlast an erased answer.
        finished & Q(type__in=DECISIONS, time__lt=now - BURST_SPAN),
    ):
        old = Delivery.objects.filter(condition)
        # In short transactions, so that no submit waits.
        while batch := list(old.values_list("id", flat=True)[:BATCH_SIZE]):
            with writing():
                old.filter(id__in=batch).delete()
