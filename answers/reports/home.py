"""The console's home: what a person has yet to do, and the collections that they follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from answers.permissions.following import follows
from answers.permissions.relations import Relations
from answers.reports.overview import Overview, overviews
from answers.selectors.filling import Filling, owed
from formcenter.api.paging import NumberedPage, numbered_page
from forms_app.models import Form, FormStatus
from forms_app.permissions import (
    WORKING_ON_FORMS,
    Ability,
    FormRights,
    forms_shared_with,
    may,
    rights_on_each,
)
from forms_app.schema.periods import deadline
from forms_app.schema.settings import FormSettings, settings_of
from forms_app.schema.versions import prefetch_schemas
from forms_app.selectors.authoring import forms_at_hand
from identity.permissions import Viewer

MOST_TO_FILL, MOST_DRAFTS, MOST_RUNNING, MOST_ENDED = 5, 3, 12, 4
ENDED_LATELY = timedelta(days=14)
"""The results are wanted most once a collection has ended."""
NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Home:
    to_fill: NumberedPage[Filling]
    drafts: NumberedPage[Form]
    running: NumberedPage[Overview]
    ended: NumberedPage[Overview]


def home_of(viewer: Viewer) -> Home:
    to_fill = sorted(owed(viewer), key=lambda filling: deadline(filling.settings) or NEVER)
    forms = forms_at_hand(viewer) if may(viewer, *WORKING_ON_FORMS) else Form.objects.none()
    drafts = forms.filter(status=FormStatus.DRAFT, id__in=forms_shared_with(viewer, Ability.DESIGN))
    relations = Relations(viewer)
    running, ended = _followed(relations, list(forms.exclude(status=FormStatus.DRAFT).order_by("-id")))
    first = running[:MOST_RUNNING]
    shown = overviews(relations, first + ended[:MOST_ENDED])
    return Home(
        to_fill=NumberedPage(to_fill[:MOST_TO_FILL], len(to_fill)),
        drafts=numbered_page(drafts, 1, MOST_DRAFTS),
        running=NumberedPage(shown[: len(first)], len(running)),
        ended=NumberedPage(shown[len(first) :], len(ended)),
    )


def _followed(relations: Relations, forms: Sequence[Form]) -> tuple[list[FormRights], list[FormRights]]:
    """Those that are running, and those that have ended lately, each in the order in which they are shown."""
    now, settings = timezone.now(), {form.id: settings_of(form) for form in forms}
    ends = {form.id: _end_of(form, settings[form.id]) for form in forms}
    recent = [form for form in forms if ends[form.id] > now - ENDED_LATELY]
    prefetch_schemas(recent)
    followed = [each for each in rights_on_each(relations.viewer, recent) if follows(each, relations)]
    running = [each for each in followed if ends[each.form.id] > now]
    ended = [each for each in followed if ends[each.form.id] <= now]
    return (
        sorted(running, key=lambda each: _urgency(settings[each.form.id], now)),
        sorted(ended, key=lambda each: ends[each.form.id], reverse=True),
    )


def _end_of(form: Form, settings: FormSettings) -> datetime:
    """A disabled form is taken to have ended at its last change."""
    return min(settings.closes_at or NEVER, form.updated_at if form.status == FormStatus.DISABLED else NEVER)


def _urgency(settings: FormSettings, now: datetime) -> tuple[bool, datetime, bool]:
    is_to_come = settings.opens_at is not None and settings.opens_at > now
    return is_to_come, deadline(settings) or NEVER, not settings.expects_everyone
