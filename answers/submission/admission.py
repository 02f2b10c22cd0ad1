"""Whether a form takes one more answer: while it is open, once per person or school, and within its seats."""

from collections.abc import Collection, Mapping
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from answers.models import Ledger
from answers.submission.active_answers import answered
from answers.submission.seats import require_room, take_seats
from formcenter.errors import Conflict, Refusal
from forms_app.models import Form
from forms_app.schema.periods import Period, period_of
from forms_app.schema.settings import FormSettings, settings_of
from forms_app.selectors.open_or_closed import require_open


class AlreadyAnswered(Conflict):
    def __init__(self, period: Period) -> None:
        if period.key:
            message = _("This form has already been answered for %(period)s.") % {"period": period.key}
        else:
            message = _("This form has already been answered.")
        super().__init__("already_answered", message)


class SchoolHasAnswered(Conflict):
    def __init__(self) -> None:
        super().__init__("already_answered", _("This form has already been answered for the school."))


class VersionOutdated(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "version_outdated", _("The form has a new version. Reload it and check your answers.")
        )


def require_version(form: Form, version: int) -> None:
    if version != form.version:
        raise VersionOutdated


def why_closed(ledger: Ledger) -> Refusal | None:
    try:
        require_open(ledger.form)
        require_room(ledger)
    except Refusal as refusal:
        return refusal
    return None


class Admission:
    """Admits answers about `subjects` one by one, each counting against those after it.

    It is exact under the ledger's lock. On a ledger that is not saved afterwards, it is a dry run.
    """

    def __init__(self, ledger: Ledger, subjects: Collection[int | None]) -> None:
        self.ledger, self.subjects = ledger, list(filter(None, subjects))
        self.settings: FormSettings = settings_of(ledger.form)
        self._answered: dict[Period, set[int]] = {}

    def admit(self, subject_id: int | None, day: date, version: int, values: Mapping[str, Any]) -> None:
        if self.settings.per_school and self.ledger.active:
            raise SchoolHasAnswered
        if self.settings.per_school or not (self.settings.once_per and subject_id):
            take_seats(self.ledger, version, values)
            return
        period = period_of(self.settings, day)
        if period not in self._answered:
            self._answered[period] = set(answered(self.ledger, period, self.subjects))
        if subject_id in self._answered[period]:
            raise AlreadyAnswered(period)
        take_seats(self.ledger, version, values)
        self._answered[period].add(subject_id)
