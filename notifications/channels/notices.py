"""What the channels for notices share. A delivery holds only their ids: the rest is found at sending."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from typing import ClassVar

import orjson
from django.utils import timezone

from formcenter.db.chunks import delete_in
from formcenter.db.transactions import retried_on_deadlock, writing
from notifications.channels.base import Channel, Outcome, Postponed, Withheld
from notifications.models import Delivery, Kind, Notice, State, Stream
from notifications.models.notices import DECISIONS, OVERDUE
from notifications.notices.current import current_notices
from notifications.notices.texts import Message, message_for

BURST, BURST_SPAN = 5, timedelta(minutes=30)
"""After this many messages about requests in that time, a person's next one waits and collects the rest."""
ABOUT_REQUESTS = (Kind.DECIDE, OVERDUE, *DECISIONS)


class NoticeChannel(Channel):
    medium: ClassVar[str]

    @classmethod
    @abstractmethod
    def addresses(cls, school_id: int, person_ids: Collection[int]) -> Mapping[int, str]:
        """Of those who have one. People with equal addresses get one message together."""

    @classmethod
    def is_set_up(cls, school_id: int) -> bool:
        return True

    @abstractmethod
    def transmit(self, address: str, message: Message, delivery: Delivery) -> Outcome:
        """Make one try, as `Channel.send` does."""

    @classmethod
    def by_address(cls, school_id: int, notices: Sequence[Notice]) -> dict[str, list[Notice]]:
        addresses = cls.addresses(school_id, dict.fromkeys(each.person_id for each in notices))
        grouped = defaultdict(list)
        for notice in notices:
            if address := addresses.get(notice.person_id):
                grouped[address].append(notice)
        return grouped

    def send(self, delivery: Delivery) -> Outcome:
        if delivery.type in ABOUT_REQUESTS:
            self._wait_after_a_burst()
            self._absorb_later_ones(delivery)
        current = current_notices(delivery.form, delivery.school_id, orjson.loads(bytes(delivery.body)))
        # The stream's own person first: those who shared their address may have another by now.
        current.sort(key=lambda notice: str(notice.person_id) != self.stream.receiver)
        for address, notices in self.by_address(delivery.school_id, current).items():
            message = message_for(notices, delivery.form, overdue=delivery.type == OVERDUE)
            return self.transmit(address, message, delivery)
        raise Withheld

    def _wait_after_a_burst(self) -> None:
        start = timezone.now() - BURST_SPAN
        sent = self.stream.deliveries.filter(state=State.DELIVERED, time__gt=start)
        times = list(sent.order_by("-time").values_list("time", flat=True)[:BURST])
        if len(times) == BURST:
            raise Postponed(times[0] - start)

    @retried_on_deadlock
    @writing()
    def _absorb_later_ones(self, delivery: Delivery) -> None:
        Stream.objects.filter(id=self.stream.id).select_for_update().first()
        alike = self.stream.deliveries.filter(
            state=State.PENDING, form=delivery.form, school_id=delivery.school_id, type=delivery.type
        )
        bodies = dict(alike.values_list("id", "body"))
        if delivery.id not in bodies:
            raise Withheld
        delivery.body = orjson.dumps([each for body in bodies.values() for each in orjson.loads(bytes(body))])
        if later := [each for each in bodies if each != delivery.id]:
            alike.filter(id=delivery.id).update(body=delivery.body)
            delete_in(Delivery.objects.all(), "id", later)
