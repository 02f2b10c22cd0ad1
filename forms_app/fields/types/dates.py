"""Dates and times. They have no time zone: a value means the submitter's local time."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any, ClassVar

from django.utils import timezone
from django.utils.translation import gettext as _

from formcenter.errors import Problem
from forms_app.fields.ordered import OrderedField
from forms_app.fields.search_terms import Bucket, Filter, Match
from forms_app.formulas.types import MOMENTS, Type
from spreadsheets.reading.cells import as_date, as_datetime, as_time


def named_day(name: object) -> date | None:
    """The day that a range may name in place of a date, so that a saved filter stays current."""
    today = timezone.localdate()
    days = {
        "today": today,
        "weekStart": today - timedelta(today.weekday()),
        "monthStart": today.replace(day=1),
    }
    return days.get(name) if isinstance(name, str) else None


def _isoformat(clock: datetime | time) -> str:
    return clock.isoformat(timespec="seconds" if clock.second else "minutes")


class MomentField(OrderedField):
    is_moment = True
    pattern: ClassVar[str]
    example: ClassVar[str]

    def cell(self, value: str) -> date | time:
        raise NotImplementedError

    def operand_problems(self, operand: Any) -> Iterator[Problem]:
        if not isinstance(operand, str) or not re.fullmatch(self.pattern, operand):
            yield Problem("", _("Write it like %(example)s.") % {"example": self.example})
            return
        try:
            self.cell(operand)
        except ValueError:
            yield Problem("", _("There is no such day."))

    def _too_low(self) -> str:
        return _("Must not be before %(limit)s.")

    def _too_high(self) -> str:
        return _("Must not be after %(limit)s.")

    def value_schema(self) -> dict[str, Any]:
        return {"type": "string", "pattern": f"^{self.pattern}$"}

    def comparable(self, value: str) -> str:
        return self.cell(value).isoformat()

    def _term(self, value: str) -> str:
        return self.comparable(value)

    def buckets(self, counts: Mapping[str, int]) -> list[Bucket]:
        return [Bucket(term, term.replace("T", " "), counts[term]) for term in sorted(counts)]


class CalendarField(MomentField):
    """Either end of a range may be a `named_day`."""

    day_ends: ClassVar[tuple[str, str]] = ("", "")

    def day(self, value: str) -> date:
        return datetime.fromisoformat(value).date()

    def match(self, wanted: Filter) -> Match:
        first, last = (
            f"{day}{clock}" if (day := named_day(end)) else end
            for end, clock in zip((wanted.from_, wanted.to), self.day_ends, strict=True)
        )
        return super().match(replace(wanted, from_=first, to=last))


class DateField(CalendarField):
    type = kind = "date"
    is_dimension = True
    formula_type, reading = Type.DATE, "plain"
    pattern, example = MOMENTS[formula_type]

    def cell(self, value: str) -> date:
        return date.fromisoformat(value)

    def _read(self, cell: object) -> str:
        return as_date(cell).isoformat()


class DatetimeField(CalendarField):
    type = kind = "datetime"
    formula_type, reading = Type.DATETIME, "clock"
    pattern, example = MOMENTS[formula_type]
    day_ends = ("T00:00", "T23:59:59")

    def cell(self, value: str) -> datetime:
        return datetime.fromisoformat(value)

    def _read(self, cell: object) -> str:
        return _isoformat(as_datetime(cell))


class TimeField(MomentField):
    type = kind = "time"
    formula_type, reading = Type.TIME, "clock"
    pattern, example = MOMENTS[formula_type]

    def cell(self, value: str) -> time:
        return time.fromisoformat(value)

    def _read(self, cell: object) -> str:
        return _isoformat(as_time(cell))
