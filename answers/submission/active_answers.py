"""Who has answered. An answer is active, and holds its seats, while it is neither deleted nor rejected."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import (
    BooleanField,
    Count,
    Exists,
    ExpressionWrapper,
    F,
    Max,
    OuterRef,
    Q,
    QuerySet,
    Value,
)

from answers.models import Answer, Ledger, Look, Participation, ReviewState, Status
from answers.permissions.once_per.targets import Target, targets_of
from forms_app.schema.periods import ALL_TIME, Period, period_of
from forms_app.schema.settings import settings_of
from identity.selectors.classes import pupils_with_teachers, teachers_of


class LatestAnswer(NamedTuple):
    by: int | None
    at: datetime
    looked_at: bool
    """It is a row of a lookup form, and its family has opened it."""


class SchoolState(StrEnum):
    ANSWERED = "answered"
    RETURNED = "returned"
    MISSING = "missing"


class SchoolAnswer(NamedTuple):
    """Where a school stands with a form that takes one answer from each."""

    state: SchoolState = SchoolState.MISSING
    answer_id: UUID | None = None
    by: int | None = None
    at: datetime | None = None
    remark: str = ""


def is_sent_back(status: str, review_state: str | None) -> bool:
    """Of a school's answer. Without steps, it is returned by rejecting it."""
    return review_state == ReviewState.RETURNED if review_state else status == Status.REJECTED


def school_answers(ledgers: Iterable[Ledger]) -> dict[int, SchoolAnswer]:
    """By ledger, in one query: the active answer, or else the latest, if that one was returned."""
    ids = [ledger.id for ledger in ledgers if ledger.id and settings_of(ledger.form).per_school]
    rows = Answer.objects.filter(ledger__in=ids, deleted=Value(False))
    rows = rows.order_by(ExpressionWrapper(~Q(status=Status.REJECTED), BooleanField()), "id")
    found = {}
    columns = "ledger", "status", "review_state", "uuid", "submitter", "submitted_at", "remark"
    for ledger_id, status, review_state, *answer in rows.values_list(*columns):
        if is_sent_back(status, review_state):
            found[ledger_id] = SchoolAnswer(SchoolState.RETURNED, *answer)
        elif status == Status.REJECTED:
            found[ledger_id] = SchoolAnswer()
        else:
            found[ledger_id] = SchoolAnswer(SchoolState.ANSWERED, *answer)
    return defaultdict(SchoolAnswer, found)


def is_active(answer: Answer) -> bool:
    return answer.deleted is False and answer.status != Status.REJECTED


def active_answers(ledger: Ledger) -> QuerySet[Answer]:
    return _active(Q(ledger=ledger.id))


def answered(ledger: Ledger, period: Period, among: Any, with_held: bool = True) -> QuerySet[Any, int]:
    """Those of `among` (user ids, or a subquery) who are the subject of an active answer in the period.

    Where teachers are rated, a pupil needs one for each of theirs.
    """
    in_ledger = Q(ledger=ledger.id)
    if settings_of(ledger.form).per_teacher:
        return _rated_all(ledger, among, with_held)
    if not settings_of(ledger.form).anonymous:
        return _about(in_ledger, period, among).values_list("subject", flat=True)
    return _took_part(in_ledger if with_held else in_ledger & Q(held=False), period, among).values_list(
        "person", flat=True
    )


def _rated_all(ledger: Ledger, among: Any, with_held: bool) -> QuerySet[Any, int]:
    given: QuerySet[Any] = active_answers(ledger).filter(subject=OuterRef("pupil"))
    if settings_of(ledger.form).anonymous:
        took_part = Participation.objects.filter(ledger=ledger.id, period="", person=OuterRef("pupil"))
        given = took_part if with_held else took_part.filter(held=False)
    # Adding 0 keeps the databases from starting at the teacher, who has far more answers than the pupil.
    rating = given.alias(teacher=F("target_id") + 0).filter(teacher=OuterRef("person"))
    unrated: QuerySet[Any] = teachers_of(ledger.school_id, among).filter(~Exists(rating))
    return (
        pupils_with_teachers(ledger.school_id)
        .filter(person__in=among)
        .exclude(person__in=unrated.values("pupil"))
    )


def rated(ledgers: Iterable[Ledger], among: Collection[int]) -> set[tuple[int, int, int]]:
    """The ledger, pupil and teacher of each active or held answer, in one query."""
    parts: list[QuerySet[Any, Any]] = []
    ids = [(ledger.id, settings_of(ledger.form).anonymous) for ledger in ledgers]
    if named := [ledger_id for ledger_id, anonymous in ids if not anonymous]:
        parts.append(_about(Q(ledger__in=named), ALL_TIME, among).values_list("ledger", "subject", "target"))
    if others := [ledger_id for ledger_id, anonymous in ids if anonymous]:
        took_part = Participation.objects.filter(ledger__in=others, period="", person__in=among)
        parts.append(took_part.values_list("ledger", "person", "target_id"))
    return set(_union(parts))


def targets_now(ledgers: Iterable[Ledger], among: Collection[int]) -> dict[tuple[int, int], list[Target]]:
    """By ledger and pupil, for those of one school's ledgers that rate teachers, and pupils who have any."""
    rating = [ledger for ledger in ledgers if settings_of(ledger.form).per_teacher]
    if not rating:
        return {}
    teachers, done = targets_of(rating[0].school_id, among), rated(rating, among)
    return {
        (ledger.id, pupil): [
            replace(each, answered=(ledger.id, pupil, each.user_id) in done) for each in theirs
        ]
        for ledger in rating
        for pupil, theirs in teachers.items()
    }


def ledgers_rating(target_id: int, least: int) -> QuerySet[Any, int]:
    """The ids of the ledgers in which at least so many active answers rate this teacher."""
    sizes = _active(Q(target=target_id)).values("ledger").alias(size=Count("id"))
    return sizes.filter(size__gte=least).values_list("ledger", flat=True)


def looked(ledger: Ledger, among: Any) -> QuerySet[Any, int]:
    """Those of `among` whose row of a lookup form has been opened."""
    return _about(Q(ledger=ledger.id), ALL_TIME, among).filter(_has_look()).values_list("subject", flat=True)


def not_looked_at(answer_ids: Collection[UUID]) -> list[int]:
    """The database ids of those of these rows that nobody has opened."""
    return list(Answer.objects.filter(~_has_look(), uuid__in=answer_ids).values_list("id", flat=True))


def _has_look() -> Exists:
    return Exists(Look.objects.filter(answer=OuterRef("id")))


def answered_now(
    ledgers: Sequence[Ledger], among: Collection[int]
) -> dict[tuple[int, int], LatestAnswer | None]:
    """Like `answered` for each ledger's current period, by ledger and person.

    The value is the latest answer's submitter and time, or None on a form that is anonymous or rates
    teachers. It takes at most five queries, whatever the forms' settings.
    """
    groups = defaultdict(list)
    for ledger in ledgers:
        settings = settings_of(ledger.form)
        if not settings.per_teacher:
            groups[settings.anonymous, period_of(settings)].append(ledger.id)
    took_part, latest = [], []
    for (anonymous, period), ledger_ids in groups.items():
        in_ledgers = Q(ledger__in=ledger_ids)
        if anonymous:
            took_part.append(_took_part(in_ledgers, period, among).values_list("ledger", "person"))
        else:
            about = _about(in_ledgers, period, among).values("ledger", "subject")
            latest.append(about.annotate(last=Max("id")).values_list("last", flat=True))
    found: dict[tuple[int, int], LatestAnswer | None] = dict.fromkeys(_union(took_part))
    for key, targets in targets_now(ledgers, among).items():
        if all(target.answered for target in targets):
            found[key] = None
    rows = Answer.objects.filter(id__in=_union(latest))
    columns = "ledger", "subject", "submitter", "submitted_at"
    for ledger_id, subject, by, at, looked_at in rows.values_list(*columns, _has_look()):
        found[ledger_id, subject] = LatestAnswer(by, at, looked_at)
    return found


def _union(parts: Sequence[QuerySet[Any, Any]]) -> list[Any]:
    """One query, in which each part still uses its own index range."""
    return list(parts[0].union(*parts[1:], all=True)) if parts else []


def _active(ledgers: Q) -> QuerySet[Answer]:
    return Answer.objects.filter(ledgers, deleted=Value(False)).exclude(status=Status.REJECTED)


def _about(ledgers: Q, period: Period, among: Any) -> QuerySet[Answer]:
    when = Q() if period == ALL_TIME else Q(submitted_on__range=(period.first, period.last))
    return _active(ledgers).filter(when, subject__in=among)


def _took_part(ledgers: Q, period: Period, among: Any) -> QuerySet[Participation]:
    when = Q() if period == ALL_TIME else Q(period=period.key)
    return Participation.objects.filter(ledgers, when, person__in=among)
