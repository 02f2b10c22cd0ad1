"""Notices by e-mail."""

from collections.abc import Collection, Mapping

from django.conf import settings
from django.core.mail import EmailMessage

from formcenter.db.chunks import chunks
from formcenter.db.transactions import autocommit_write
from identity.models import Person
from notifications.channels.base import NoReply, NoReplyReason, Outcome, Withheld
from notifications.channels.notices import NoticeChannel
from notifications.channels.smtp import UNCONFIRMED, send_mail
from notifications.models import Delivery, Medium, State
from notifications.notices.texts import Message


class EmailChannel(NoticeChannel):
    medium = Medium.EMAIL

    @classmethod
    def is_set_up(cls, school_id: int) -> bool:
        return bool(settings.EMAIL_URL)

    @classmethod
    def addresses(cls, school_id: int, person_ids: Collection[int]) -> Mapping[int, str]:
        people = Person.objects.filter(is_active=True).exclude(email="").values_list("id", "email")
        found = dict(row for chunk in chunks(list(person_ids)) for row in people.filter(id__in=chunk))
        spellings: dict[str, str] = {}
        return {
            each: spellings.setdefault(found[each].lower(), found[each])
            for each in person_ids
            if each in found
        }

    def send(self, delivery: Delivery) -> Outcome:
        if delivery.last_reply == UNCONFIRMED.reply:  # a worker ended while it waited for the confirmation
            return UNCONFIRMED
        if not self.is_set_up(delivery.school_id):
            raise NoReply(NoReplyReason.NO_ADDRESS)
        return super().send(delivery)

    def transmit(self, address: str, message: Message, delivery: Delivery) -> Outcome:
        # The same id on each try lets a mail service drop a repeat.
        headers = {"Message-ID": f"<{delivery.id.hex}@form-center>", "Auto-Submitted": "auto-generated"}
        mail = EmailMessage(message.title, message.text, to=[address], headers=headers)
        return send_mail(mail, lambda: self._note_as_sent(delivery))

    def _note_as_sent(self, delivery: Delivery) -> None:
        """Stored before the text goes out, so that only a refusal leads to its being sent again."""
        unsent = Delivery.objects.filter(id=delivery.id, state=State.PENDING)
        with autocommit_write():
            if not unsent.exclude(last_reply=UNCONFIRMED.reply).update(last_reply=UNCONFIRMED.reply):
                raise Withheld
