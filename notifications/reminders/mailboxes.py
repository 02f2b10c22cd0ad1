from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import QuerySet

from answers.permissions.filling import notifies_guardians
from forms_app.models import Form
from identity.models import Membership
from identity.selectors.classes import guardianships_in


@dataclass
class Mailbox:
    address: str
    user_ids: list[int] = field(default_factory=list)
    subject_ids: set[int] = field(default_factory=set)


def mailboxes_for(form: Form, subjects: QuerySet[Membership], school_id: int) -> Collection[Mailbox]:
    """The mailboxes of these people and their guardians. A family that shares an address gets one."""
    guardianships = guardianships_in(school_id).filter(pupil__in=subjects.values("person"))
    if not notifies_guardians(form):
        guardianships = guardianships.none()
    recipients = [
        *guardianships.order_by("guardian").values_list("guardian__email", "guardian", "pupil"),
        *subjects.order_by("person").values_list("person__email", "person", "person"),
    ]
    mailboxes: dict[str, Mailbox] = {}
    for address, user_id, subject_id in recipients:
        if address:
            mailbox = mailboxes.setdefault(address.lower(), Mailbox(address))
            mailbox.user_ids.append(user_id)
            mailbox.subject_ids.add(subject_id)
    return mailboxes.values()
