"""The report: a form's counts by day, status, class and charted field."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from answers.models import Status
from answers.models.answers import CLASS, GRADE, STATE
from answers.permissions.scopes import Scope
from answers.reports.quiz import QuizReport, quiz_report
from answers.reports.ratings.ranking import Ranking, ranking_of
from answers.reports.spread import Bin, Summary, bins_of, summary_of
from answers.reports.statistics import class_buckets, state_buckets, status_buckets
from answers.search.filters import class_columns, searchable_fields
from answers.selectors.answers import ScopedAnswers
from answers.storage.combinations import DAY, STATUS
from answers.storage.lookup import uses_steps
from forms_app.fields.base import Chart, Field
from forms_app.fields.search_terms import Bucket
from forms_app.schema.settings import settings_of
from identity.selectors.names import names_of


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

    def counts_of(keys: Collection[str]) -> Mapping[str, Mapping[str, int]]:
        counts = answers.count_by_each(keys)
        if not left_out:
            return counts
        # Subtracted, since the counts of a whole form are quicker than those under a filter.
        unwanted = rejected.count_by_each(keys)
        return {key: Counter(counts[key]) - Counter(unwanted[key]) for key in keys}

    charted = [
        field
        for field in searchable_fields(answers.ledger)
        if field.chart != Chart.NONE and not field.sensitive and answers.can_group_by(field.key)
    ]
    columns = [DAY, *class_columns(answers.form), *[STATE] * uses_steps(answers.form)]
    counts = counts_of([*columns, *filter(answers.ledger.can_search, (field.key for field in charted))])
    naming = (field.key for field in charted if field.names_people)
    names = names_of(int(term) for key in naming for term in counts.get(key, ()))
    return Report(
        total=sum(by_status.values()),
        rejected_left_out=left_out,
        scopes=answers.data_scope.scopes,
        by_status=status_buckets(answers.form, by_status),
        by_review_state=state_buckets(counts[STATE]) if STATE in counts else (),
        by_day=[Day(date.fromisoformat(day), count) for day, count in sorted(counts[DAY].items())],
        by_class=class_buckets(counts.get(CLASS, {})),
        by_grade=class_buckets(counts.get(GRADE, {})),
        field_reports=[
            field_report(field, counts[field.key], names)
            if field.key in counts
            else FieldReport(field, ready=False)
            for field in charted
        ],
        quiz=quiz_report(answers, counts_of),
        ranking=ranking_of(answers, rank_by, bool(left_out))
        if settings_of(answers.form).per_teacher
        else None,
    )


def field_report(
    field: Field, counts: Mapping[str, int], names: Mapping[Any, str] | None = None
) -> FieldReport:
    buckets = field.buckets(counts) if names is None else field.buckets_with_names(counts, names)
    given = [bucket for bucket in buckets if bucket.count]
    summary = summary_of(given) if field.numeric and given else None
    if field.chart == Chart.HISTOGRAM:
        return FieldReport(field, True, summary=summary, bins=bins_of(given) if given else ())
    return FieldReport(field, True, buckets, summary)
