"""Periods: the day, week or month in which a form takes one answer about a person."""

import calendar
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput, Problem
from forms_app.schema.settings import FormSettings, OncePer

FIRST_DAY_PATTERNS = {OncePer.DAY: "{}", OncePer.WEEK: "{}-1", OncePer.MONTH: "{}-01"}


@dataclass(frozen=True)
class Period:
    key: str
    """`2027-03-01`, `2027-W09` or `2027-03`; empty for all time."""
    first: date = date.min
    last: date = date.max


ALL_TIME = Period("")


def period_of(settings: FormSettings, day: date | None = None) -> Period:
    day = day or timezone.localdate()
    match settings.once_per:
        case OncePer.DAY:
            return Period(day.isoformat(), day, day)
        case OncePer.WEEK:
            monday = day - timedelta(day.weekday())
            return Period(f"{day:%G-W%V}", monday, monday + timedelta(6))
        case OncePer.MONTH:
            days = calendar.monthrange(day.year, day.month)[1]
            return Period(f"{day:%Y-%m}", day.replace(day=1), day.replace(day=days))
    return ALL_TIME


def period_named(settings: FormSettings, key: str | None) -> Period:
    """The period with this key, or the current one without a key."""
    current = period_of(settings)
    if not key:
        return current
    if settings.once_per not in FIRST_DAY_PATTERNS:
        raise InvalidInput(Problem("period", _("This form is not daily, weekly or monthly.")))
    try:
        first = date.fromisoformat(FIRST_DAY_PATTERNS[settings.once_per].format(key))
        if 2000 <= first.year < 3000 and (named := period_of(settings, first)).key == key:
            return named
    except ValueError:
        pass
    raise InvalidInput(Problem("period", _("Write the period like %(example)s.") % {"example": current.key}))


def neighbours(settings: FormSettings, period: Period) -> tuple[Period | None, Period | None]:
    """The period before, and the one after if it has begun."""
    if period == ALL_TIME:
        return None, None
    following = period_of(settings, period.last + timedelta(1))
    previous = period_of(settings, period.first - timedelta(1))
    return previous, following if following.first <= timezone.localdate() else None


def deadline(settings: FormSettings) -> datetime | None:
    """When the form closes or the current period ends, whichever comes first."""
    period = period_of(settings)
    period_end = None if period == ALL_TIME else start_of(period.last + timedelta(1))
    return min(filter(None, [settings.closes_at, period_end]), default=None)


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))
