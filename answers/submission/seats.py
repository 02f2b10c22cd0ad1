"""A form's seats, in total and by option. The ledger's row counts them, so they cost a submit no query."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from django.utils.translation import gettext as _

from answers.models import Ledger
from answers.submission.active_answers import active_answers
from formcenter.errors import Conflict
from forms_app.fields.base import is_empty
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of

Seats = Counter[tuple[str, str]]
"""By field key and option value."""


def count_new_quotas(ledger: Ledger) -> None:
    """When a field first gets a quota, the answers that are already there take their seats."""
    fields = schema_of(ledger.form).fields
    keys = [key for key, field in fields.items() if field.quotas() and key not in ledger.seats_taken]
    if keys:
        ledger.seats_taken |= {key: {} for key in keys}
        for version, values in active_answers(ledger).values_list("version", "values").iterator():
            _add_taken(ledger, _seats(ledger, version, values, keys), +1)


def answers_left(ledger: Ledger) -> int | None:
    """Like every count, it ignores held answers, until the form is full."""
    most = settings_of(ledger.form).max_answers
    if most is None:
        return None
    return most - ledger.active + ledger.held if most > ledger.active else 0


def seats_left(ledger: Ledger) -> dict[str, dict[str, int]]:
    """Leaves out anonymous forms and sensitive fields, where the counts would reveal what was chosen."""
    if settings_of(ledger.form).anonymous:
        return {}
    return {
        key: {option: max(quota - _taken(ledger, key, option), 0) for option, quota in field.quotas().items()}
        for key, field in schema_of(ledger.form).fields.items()
        if field.quotas() and not field.sensitive
    }


def require_room(ledger: Ledger) -> None:
    if answers_left(ledger) == 0:
        raise Conflict("full", _("This form is full."))


def take_seats(ledger: Ledger, version: int, values: Mapping[str, Any]) -> None:
    require_room(ledger)
    if ledger.seats_taken:
        change_seats(ledger, version, {}, values)
    ledger.active += 1


def free_seats(ledger: Ledger, version: int, values: Mapping[str, Any]) -> None:
    change_seats(ledger, version, values, {})
    ledger.active -= 1


def change_seats(ledger: Ledger, version: int, before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
    """Checks only newly chosen options, so that a lowered quota does not block other corrections."""
    had, wanted = (_seats(ledger, version, values, ledger.seats_taken) for values in (before, after))
    fields = schema_of(ledger.form).fields
    for key, option in wanted - had:
        quota = fields[key].quotas().get(option) if key in fields else None
        if quota is not None and _taken(ledger, key, option) >= quota:
            label = next(each.label for each in fields[key].filter_options() if each.value == option)
            message = _("“%(option)s” of “%(field)s” has no seat left.")
            raise Conflict("option_full", message % {"option": label, "field": fields[key].label})
    _add_taken(ledger, wanted - had, +1)
    _add_taken(ledger, had - wanted, -1)


def _seats(ledger: Ledger, version: int, values: Mapping[str, Any], keys: Collection[str]) -> Seats:
    fields = schema_of(ledger.form, version).fields
    chosen = [key for key in keys if not is_empty(values.get(key))]
    return Counter((key, option) for key in chosen for option in fields[key].seats(values[key]))


def _taken(ledger: Ledger, key: str, option: str) -> int:
    taken: int = ledger.seats_taken.get(key, {}).get(option, 0)
    return taken


def _add_taken(ledger: Ledger, seats: Seats, step: int) -> None:
    for key, option in seats:
        ledger.seats_taken[key][option] = _taken(ledger, key, option) + step
