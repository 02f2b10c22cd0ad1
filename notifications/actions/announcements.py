"""Telling a form's people that it is published, once it is open."""

import logging
from typing import Any

from django.utils import timezone

from answers.permissions.filling import offered_to
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.db.upserts import upsert
from formcenter.stopping import until_stopping
from forms_app.models import Form, FormStatus
from forms_app.schema.settings import settings_of
from forms_app.selectors.forms import form_by_code
from forms_app.selectors.open_or_closed import is_open
from identity.models.roles import PLATFORM
from notifications.actions.reminders import campaign_for, locked_campaign, schools_of
from notifications.models import Campaign, Kind, Notice
from notifications.outbox.notices import notify
from notifications.outbox.streams import derived_id

logger = logging.getLogger(__name__)


def announce(form: Form, **signal: Any) -> None:
    """A platform form is left to the worker, which takes one school at a time."""
    campaigns = [campaign_for(form, school.id) for school in schools_of(form)]
    for campaign in campaigns:
        campaign.to_announce = True
    upsert(Campaign, campaigns, "to_announce")
    if form.school_id != PLATFORM and not _opens_later(form):
        _announce_in(form, form.school_id)


def send_announcements() -> None:
    """Safe to repeat, and to run in several workers at once."""
    wanted = Campaign.objects.filter(to_announce=True, form__live=True, form__status=FormStatus.PUBLISHED)
    for campaign in until_stopping(list(wanted.select_related("form").defer("form__groups"))):
        if not _opens_later(campaign.form):
            try:
                _announce_in(campaign.form, campaign.school_id)
            except Exception:  # an error in one form must not hold up the others
                logger.exception(
                    "Could not announce %s in school %d", campaign.form.uuid.hex, campaign.school_id
                )


def _opens_later(form: Form) -> bool:
    opens_at = settings_of(form).opens_at
    return opens_at is not None and timezone.now() < opens_at


@retried_on_deadlock
@writing()
def _announce_in(form: Form, school_id: int) -> None:
    campaign = locked_campaign(form, school_id)
    # Not where the school's own form shadows the platform's.
    if campaign.to_announce and is_open(form) and form_by_code(school_id, form.code, form.app_code) == form:
        notify(
            [
                Notice(
                    key=derived_id(Kind.PUBLISHED, campaign.id, person_id),
                    kind=Kind.PUBLISHED,
                    person_id=person_id,
                    form=form,
                    school_id=school_id,
                    time=campaign.last_round_at,
                )
                for person_id in offered_to(form, school_id).values_list("person", flat=True)
            ]
        )
    Campaign.objects.filter(id=campaign.id).update(to_announce=False)
