"""The rules that prevent linking an anonymous answer to its author, even for staff who watch the progress."""

from collections.abc import Collection
from typing import Any

from django.db.models import Count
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
from identity.selectors.classes import teachers_of

GROUP_SIZE = 5
"""The smallest group in which a person stays anonymous."""


def is_release_due(ledger: Ledger) -> bool:
    """For a group that is not full: at midnight. A fixed delay would reveal when the first one arrived."""
    if not ledger.held:
        return False
    return ledger.held_on != timezone.localdate() or bool(why_closed(ledger))


def is_guessable(
    settings: FormSettings, schema: Schema, school_id: int, targets: Collection[int] | None = None
) -> bool:
    """Whether too few are asked: in all, or about one teacher (of `targets`, if given)."""
    if not settings.anonymous:
        return False
    asked = asked_people(settings, schema, school_id)
    if not settings.per_teacher:
        return asked[:GROUP_SIZE].count() < GROUP_SIZE
    places = teachers_of(school_id, asked.values("person"))
    teachers = (places if targets is None else places.filter(person__in=targets)).values("person")
    return teachers.annotate(pupils=Count("pupil", distinct=True)).filter(pupils__lt=GROUP_SIZE).exists()


def require_not_anonymous(form: Form) -> None:
    if settings_of(form).anonymous:
        raise Conflict("anonymous", _("An anonymous form does not tell who has or has not answered."))


def require_nobody_leaves(rights: FormRights, settings: FormSettings, schema: Schema, **signal: Any) -> None:
    """Comparing the progress before and after would reveal whether the removed people had answered."""
    form = rights.form
    keeps_audience = set(schema_of(form).audiences) <= set(schema.audiences)
    if not settings.anonymous or (keeps_audience and _includes(settings.roster, settings_of(form).roster)):
        return
    if has_answers(form):
        message = _("This anonymous form has answers, so nobody can be taken off its roster or audience.")
        raise Conflict("anonymous", message)


def _includes(after: Roster | None, before: Roster | None) -> bool:
    if after is None or before is None:
        return after is None
    return before.classes <= after.classes and before.people <= after.people
