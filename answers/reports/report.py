"""The report: a form's counts by day, status, class and charted field."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import TypeVar

from answers.models import Status
from answers.models.answers import CLASS, GRADE, STATE
from answers.permissions.scopes import Scope
from answers.reports.quiz import QuizReport, quiz_report
from answers.reports.ratings.ranking import Ranking, ranking_of
from answers.reports.spread import Bin, Summary, bins_of, summary_of
from answers.reports.statistics import class_buckets, state_buckets, status_buckets
from answers.search.filters import class_columns, searchable_fields
from answers.selectors.answers import ScopedAnswers
from answers.storage.combinations import STATUS
from answers.storage.lookup import uses_steps
from forms_app.fields.base import Chart, Field
from forms_app.fields.search_terms import Bucket
from forms_app.schema.settings import settings_of

Key = TypeVar("Key")


@dataclass(frozen=True)
class Day:
    day: date
    count: int


@dataclass(frozen=True)
class FieldReport:
    field: Field
    ready: bool
    buckets: Sequence[Bucket] = ()
    summary: Summary | None = None
    bins: Sequence[Bin] = ()


@dataclass(frozen=True)
class Report:
    total: int
    rejected_left_out: int
    scopes: Sequence[Scope]
    by_status: Sequence[Bucket]
    by_review_state: Sequence[Bucket]
    by_day: Sequence[Day]
    by_class: Sequence[Bucket]
    by_grade: Sequence[Bucket]
    field_reports: Sequence[FieldReport]
    quiz: QuizReport | None
    ranking: Ranking | None


def report(answers: ScopedAnswers, without_rejected: bool = False, rank_by: str | None = None) -> Report:
    by_status = answers.count_by_column(STATUS)
    left_out = by_status.pop(Status.REJECTED, 0) if without_rejected else 0
    rejected = answers.with_status(Status.REJECTED)

    def counts(of: Callable[[ScopedAnswers], Mapping[Key, int]]) -> Mapping[Key, int]:
        # Subtracted, since a filter would give up a large form's stored counts.
        return Counter(of(answers)) - Counter(of(rejected)) if left_out else of(answers)

    def by_column(key: str) -> Sequence[Bucket]:
        is_known = key in class_columns(answers.form)
        return class_buckets(counts(lambda some: some.count_by_column(key))) if is_known else ()

    def by_state() -> Sequence[Bucket]:
        has_steps = uses_steps(answers.form)
        return state_buckets(counts(lambda some: some.count_by_column(STATE))) if has_steps else ()

    @cache
    def by_term(key: str) -> Mapping[str, int]:
        return counts(lambda some: some.count_by_term(key))

    def by_field(field: Field) -> FieldReport:
        if not answers.ledger.can_search(field.key):
            return FieldReport(field, ready=False)
        return field_report(field, by_term(field.key))

    charted = [field for field in searchable_fields(answers.ledger) if field.chart != Chart.NONE]
    return Report(
        total=sum(by_status.values()),
        rejected_left_out=left_out,
        scopes=answers.data_scope.scopes,
        by_status=status_buckets(answers.form, by_status),
        by_review_state=by_state(),
        by_day=[Day(*each) for each in sorted(counts(ScopedAnswers.count_by_day).items())],
        by_class=by_column(CLASS),
        by_grade=by_column(GRADE),
        field_reports=[
            by_field(field) for field in charted if not field.sensitive and answers.can_group_by(field.key)
        ],
        quiz=quiz_report(answers, by_term),
        ranking=ranking_of(answers, rank_by, bool(left_out))
        if settings_of(answers.form).per_teacher
        else None,
    )


def field_report(field: Field, counts: Mapping[str, int]) -> FieldReport:
    buckets = field.buckets(counts)
    given = [bucket for bucket in buckets if bucket.count]
    summary = summary_of(given) if field.numeric and given else None
    if field.chart == Chart.HISTOGRAM:
        return FieldReport(field, True, summary=summary, bins=bins_of(given) if given else ())
    return FieldReport(field, True, buckets, summary)
