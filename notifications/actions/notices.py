"""Marking notices as read, and deleting those that have had their time."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q
from django.utils import timezone

from answers.selectors.missing_people import Collection
from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from forms_app.permissions import within_reach
from forms_app.selectors.forms import anonymous_forms
from identity.permissions import Viewer
from notifications.models import Campaign, Delivery, Kind, Notice, State
from notifications.models.deliveries import TO_A_PERSON
from notifications.notices.pending import pending_reminders

KEPT_FOR = timedelta(days=90)


@retried_on_deadlock
@writing()
def mark_read(viewer: Viewer, ids: Sequence[UUID]) -> int:
    """Ids that are not the viewer's, in this school, are passed over like unknown ones."""
    # By id alone, so that the database does not walk the person's whole inbox.
    reached = ExpressionWrapper(within_reach(viewer), BooleanField())
    owners = Notice.objects.filter(id__in=ids, read=False).values_list("id", "person", reached)
    own = [pk for pk, person, is_here in owners if person == viewer.user_id and is_here]
    return Notice.objects.filter(id__in=own).update(read=True)


@retried_on_deadlock
def prune_notices() -> None:
    """A request that waits and a reminder that is pending stay, however old."""
    is_old = Q(time__lt=timezone.now() - KEPT_FOR)
    old = Notice.objects.filter(is_old).exclude(kind=Kind.DUE).exclude(waiting=True)
    _delete(list(old.values_list("id", flat=True)))
    # On an anonymous form, "reminded on Monday but not on Tuesday" would date a person's answer.
    _prune_reminders(is_old | Q(form__in=anonymous_forms().values("id")))
    messages = Delivery.objects.filter(TO_A_PERSON, form__in=anonymous_forms().values("uuid"))
    with writing():
        messages.exclude(state=State.PENDING).delete()


def _prune_reminders(condition: Q) -> None:
    reminders = Notice.objects.filter(condition, kind=Kind.DUE)
    campaigns = Campaign.objects.filter(
        Exists(reminders.filter(form=OuterRef("form"), school_id=OuterRef("school_id")))
    )
    for campaign in campaigns.select_related("form").defer("form__groups"):
        collection = Collection.for_reminders(campaign.form, campaign.school_id)
        here = list(reminders.filter(form=campaign.form, school_id=campaign.school_id))
        # A held answer's reminder stays, or the next round's count would reveal that the answer has come.
        pending = set(pending_reminders(collection, here, with_held=False))
        _delete([each.id for each in here if each not in pending])


def _delete(ids: Sequence[UUID]) -> None:
    """In short transactions, so that no submit waits. A request may have come back in the meantime."""
    for chunk in chunks(ids):
        with writing():
            Notice.objects.filter(id__in=chunk).exclude(waiting=True).delete()
