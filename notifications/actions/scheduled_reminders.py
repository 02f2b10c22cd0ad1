"""Reminders at the times that a form's `remindBefore` sets."""

import logging
from datetime import datetime, timedelta

from django.utils import timezone

from answers.selectors.missing_people import Collection
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.stopping import until_stopping
from forms_app.models import Form, FormStatus
from forms_app.schema.periods import deadline
from forms_app.schema.settings import settings_of
from notifications.actions.reminders import locked_campaign, remind_missing, schools_of
from notifications.models import Campaign
from notifications.notices.pending import is_collecting, period_start

logger = logging.getLogger(__name__)


def send_due_reminders() -> None:
    """Safe to repeat, and to run in several workers at once."""
    forms = Form.objects.filter(live=True, status=FormStatus.PUBLISHED, settings__contains="remindBefore")
    for form in forms.defer("groups"):
        if due := _latest_due(form):
            schools = schools_of(form)
            done = Campaign.objects.filter(form=form, last_due=due).values("school_id")
            for school_id in until_stopping(schools.exclude(id__in=done).values_list("id", flat=True)):
                try:
                    _remind_school(form, school_id, due)
                except Exception:  # an error in one form must not stop the reminders of the others
                    logger.exception("Could not remind about form %s in school %d", form.uuid.hex, school_id)


def _latest_due(form: Form) -> datetime | None:
    form_settings, now = settings_of(form), timezone.now()
    end = deadline(form_settings)
    if end is None or end <= now:
        return None
    times = (end - timedelta(minutes=minutes) for minutes in form_settings.remind_before)
    return max((time for time in times if time <= now), default=None)


@retried_on_deadlock
def _remind_school(form: Form, school_id: int, due: datetime) -> None:
    collection = Collection.for_reminders(form, school_id)
    if is_collecting(collection):
        with writing():
            campaign = locked_campaign(form, school_id)
            remind_missing(campaign, collection, since=max(due, period_start(collection.period)))
            campaign.last_due = due
            campaign.save(update_fields=["last_due"])
