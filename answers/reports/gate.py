"""What a pupil shows at the gate: who, when and whose approval, and nothing else of the request."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.utils import timezone

from answers.models import Decision, ReviewState
from answers.models.items import Item
from answers.models.review import MadeDecision, Review
from forms_app.schema.versions import sensitive_keys

LONG_AGO = timedelta(days=365)
"""A day further back than this, such as a birthday, is not one that the request asks for."""


@dataclass(frozen=True)
class Moment:
    label: str
    value: str
    day: date | None
    searchable: bool


@dataclass(frozen=True)
class GatePage:
    item: Item
    review: Review
    dates: Sequence[Moment]
    first_day: date | None
    """None, like the last, if it is not clear which of the dates are its start and its end."""
    last_day: date | None
    now: datetime

    @property
    def is_approved(self) -> bool:
        return self.review.state is ReviewState.APPROVED

    @property
    def approvals(self) -> list[MadeDecision]:
        """Those that hold now."""
        return [each for each in self._all_approvals if each.current and self.is_approved]

    @property
    def restarted(self) -> bool:
        return not all(each.current for each in self._all_approvals)

    @property
    def _all_approvals(self) -> list[MadeDecision]:
        return [each for each in self.review.decisions if each.decision is Decision.APPROVE]


def gate_page(item: Item) -> GatePage | None:
    """None unless it is a request that names a day."""
    if item.review is None:
        return None
    sensitive, earliest = sensitive_keys(item.form), timezone.localdate(item.submit_time) - LONG_AGO
    moments = [
        Moment(field.label, value, field.day(value), field.searchable)
        for field, value in item.filled()
        if field.is_moment and field.key not in sensitive
    ]
    dates = [moment for moment in moments if moment.day is None or moment.day >= earliest]
    if not any(moment.day for moment in dates):
        return None
    return GatePage(item, item.review, dates, *_period(dates), timezone.now())


def _period(dates: Sequence[Moment]) -> tuple[date | None, date | None]:
    """A third date, such as that of applying, must not stretch it. The list uses the searchable two."""
    days = [moment.day for moment in dates if moment.day]
    if len(days) > 2:
        days = [moment.day for moment in dates if moment.day and moment.searchable]
        if len(days) != 2:
            return None, None
    return min(days), max(days)
