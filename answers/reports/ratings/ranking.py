"""Teachers, subjects and classes by the mean of one question. The pivot hides the small groups."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import pgettext

from answers.models import Status
from answers.models.answers import CLASS, TARGET, TARGET_SUBJECT
from answers.reports.pivots.dimensions import Dimension, measures_of
from answers.reports.pivots.slices import Measure, Op
from answers.reports.pivots.table import pivot, usable
from answers.selectors.answers import ScopedAnswers
from answers.storage.combinations import STATUS
from forms_app.fields.search_terms import Filter, Operator
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import fields_ever
from identity.selectors.classes import subjects_taught

SHOWN_DECIMALS = 2
"""Means that look the same share a rank."""


@dataclass(frozen=True)
class Ranked:
    rank: int
    value: int | str | None
    label: str
    detail: str
    mean: float
    count: int


@dataclass(frozen=True)
class RankedTable:
    by: str
    lines: Sequence[Ranked]
    hidden: int


@dataclass(frozen=True)
class Ranking:
    key: str | None
    choices: Sequence[Dimension]
    tables: Sequence[RankedTable] = ()


def ranking_of(answers: ScopedAnswers, key: str | None, without_rejected: bool) -> Ranking:
    """By default by the overall score: the last computed number, or else the last rating or number."""
    fields, anonymous = fields_ever(answers.form), settings_of(answers.form).anonymous
    choices = [each for each in usable(answers, measures_of(answers)) if not fields[each.key].sensitive]
    choices = [each for each in choices if each.ready]
    if not choices:
        return Ranking(None, choices)
    key = key or max(reversed(choices), key=lambda each: fields[each.key].is_computed).key
    if anonymous and answers.selection.is_filtered:
        return Ranking(key, choices)
    if without_rejected and not anonymous:
        kept = Filter(STATUS, Operator.IN, values=tuple(each for each in Status if each != Status.REJECTED))
        criteria = answers.selection.criteria
        answers = answers.where(replace(criteria, filters=[*criteria.filters, kept]))
    return Ranking(key, choices, [_table(answers, by, key) for by in (TARGET, TARGET_SUBJECT, CLASS)])


def _table(answers: ScopedAnswers, by: str, key: str) -> RankedTable:
    table = pivot(answers, by, measure=Measure(Op.MEAN, key))
    means = [(round(row.total, SHOWN_DECIMALS), row) for row in table.rows if row.total is not None]
    details, ranks, lines = _subjects(answers) if by == TARGET else {}, dict[float, int](), list[Ranked]()
    for place, (mean, row) in enumerate(sorted(means, key=lambda pair: -pair[0]), 1):
        detail = details.get(row.value, "")
        lines.append(
            Ranked(ranks.setdefault(mean, place), row.value, row.label, detail, mean, row.count or 0)
        )
    return RankedTable(by, lines, table.hidden)


def _subjects(answers: ScopedAnswers) -> Mapping[int, str]:
    """What each teacher teaches today, which tells namesakes apart."""
    taught = defaultdict(list)
    for teacher, subject in subjects_taught([each.school_id for each in answers.ledgers]):
        taught[teacher].append(subject)
    return {teacher: pgettext("between names", ", ").join(subjects) for teacher, subjects in taught.items()}
