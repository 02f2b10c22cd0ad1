"""What keeps an anonymous answer from pointing at its author, also for staff who watch a collection."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from answers.models import Ledger
from answers.permissions.filling import asked_people
from answers.permissions.widening import has_answers
from answers.submission.admission import why_closed
from formcenter.errors import Conflict
from forms_app.models import Form
from forms_app.permissions import FormRights
from forms_app.schema.settings import FormSettings, Roster, settings_of
from forms_app.schema.versions import Schema, schema_of

GROUP_SIZE = 5
"""The fewest people among whom one can hide."""


def is_release_due(ledger: Ledger) -> bool:
    """Held answers go out by midnight, not a day after the first, which would tell when that one came."""
    if not ledger.held:
        return False
    return ledger.held >= GROUP_SIZE or ledger.held_on != timezone.localdate() or bool(why_closed(ledger))


def is_guessable(settings: FormSettings, schema: Schema, school_id: int) -> bool:
    return settings.anonymous and asked_people(settings, schema, school_id)[:GROUP_SIZE].count() < GROUP_SIZE


def require_named(form: Form) -> None:
    if settings_of(form).anonymous:
        raise Conflict("anonymous", _("An anonymous form does not tell who has or has not answered."))


def require_nobody_leaves(rights: FormRights, settings: FormSettings, schema: Schema, **signal: Any) -> None:
    """Progress before and after would tell whether those who left had answered."""
    form = rights.form
    keeps_audience = set(schema_of(form).audiences) <= set(schema.audiences)
    if not settings.anonymous or (keeps_audience and _holds(settings.roster, settings_of(form).roster)):
        return
    if has_answers(form):
        message = _("This anonymous form has answers, so nobody can be taken off its roster or audience.")
        raise Conflict("anonymous", message)


def _holds(after: Roster | None, before: Roster | None) -> bool:
    if after is None or before is None:
        return after is None
    return before.classes <= after.classes and before.people <= after.people
