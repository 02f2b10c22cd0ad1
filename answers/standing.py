"""Who has answered. An answer stands, and holds its seats, while it is neither deleted nor rejected."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Q, QuerySet, Value

from answers.models import Answer, Ledger, Participation, Status
from answers.periods import ALL_TIME, Period, period_of
from forms_app.form_settings import settings_of


def stands(answer: Answer) -> bool:
    return answer.deleted is False and answer.status != Status.REJECTED


def standing_answers(ledger: Ledger) -> QuerySet[Answer]:
    return _standing(Q(ledger=ledger.id))


def answered(ledger: Ledger, period: Period, among: Any) -> QuerySet[Any, int]:
    """Those of `among` (user ids, or a subquery of them) about whom an answer of that period stands."""
    rows, person = _answering(Q(ledger=ledger.id), settings_of(ledger.form).anonymous, period, among)
    return rows.values_list(person, flat=True)


def answered_now(ledgers: Iterable[Ledger], among: Collection[int]) -> set[tuple[int, int]]:
    """As `answered` in each ledger's current period, as pairs of ledger and person. One query a kind."""
    kinds = defaultdict(list)
    for ledger in ledgers:
        settings = settings_of(ledger.form)
        kinds[settings.anonymous, period_of(settings)].append(ledger.id)
    found: set[tuple[int, int]] = set()
    for (anonymous, period), ledger_ids in kinds.items():
        rows, person = _answering(Q(ledger__in=ledger_ids), anonymous, period, among)
        found.update(rows.values_list("ledger", person))
    return found


def _standing(ledgers: Q) -> QuerySet[Answer]:
    return Answer.objects.filter(ledgers, deleted=Value(False)).exclude(status=Status.REJECTED)


def _answering(ledgers: Q, anonymous: bool, period: Period, among: Any) -> tuple[QuerySet[Any], str]:
    """The rows that tell who has answered, and the column that names them."""
    if anonymous:
        when = Q() if period == ALL_TIME else Q(period=period.key)
        return Participation.objects.filter(ledgers, when, person__in=among), "person"
    when = Q() if period == ALL_TIME else Q(submitted_on__range=(period.first, period.last))
    return _standing(ledgers).filter(when, subject__in=among), "subject"
