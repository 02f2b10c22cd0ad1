"""On an anonymous form, "reminded on Monday but not on Tuesday" would date a person's answer."""

from django.db.models import Exists, OuterRef

from answers.selectors.missing_people import Collection
from formcenter.db.transactions import writing
from forms_app.selectors.forms import anonymous_forms
from notifications.models import Campaign, Delivery, Medium, Reminder, State
from notifications.reminders.pending import pending_reminders


def prune_anonymous_reminders() -> None:
    """Delete the reminders that are no longer pending, and every mail that is no longer to be sent."""
    anonymous = anonymous_forms().filter(Exists(Campaign.objects.filter(form=OuterRef("pk"))))
    form_ids = list(anonymous.values_list("id", flat=True))
    campaigns = Campaign.objects.filter(
        Exists(Reminder.objects.filter(campaign=OuterRef("pk"))), form__in=form_ids
    )
    for campaign in campaigns.select_related("form").defer("form__groups"):
        collection = Collection.for_reminders(campaign.form, campaign.school_id)
        reminded = dict(campaign.reminders.values_list("id", "subject"))
        # A held answer's reminder stays, or the next round's count would reveal that the answer has come.
        pending = pending_reminders(collection, reminded.values(), with_held=False).values_list(
            "id", flat=True
        )
        with writing():
            Reminder.objects.filter(id__in=reminded.keys() - set(pending)).delete()
    mails = Delivery.objects.filter(form__id__in=form_ids, stream__medium=Medium.EMAIL)
    with writing():
        mails.exclude(state=State.PENDING).delete()
