"""A quiz's part of the report: the spread of its scores, and how each question was answered."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import pgettext

from answers.models.answers import MARKS, POINTS
from answers.reports.spread import Bin, Summary, score_bins, summary_of
from answers.selectors.answers import ScopedAnswers
from answers.storage.quiz_terms import Mark, quiz_keys, score_fields
from forms_app.fields.base import Field
from forms_app.schema.versions import all_schemas, schema_of, sensitive_keys

CountsOf = Callable[[Collection[str]], Mapping[str, Mapping[str, int]]]


@dataclass(frozen=True)
class ScoreReport:
    key: str
    label: str
    summary: Summary | None
    bins: Sequence[Bin]


@dataclass(frozen=True)
class QuestionReport:
    field: Field
    right: int
    wrong: int
    blank: int

    @property
    def asked(self) -> int:
        return self.right + self.wrong + self.blank


@dataclass(frozen=True)
class QuizReport:
    ready: bool
    scores: Sequence[ScoreReport] = ()
    questions: Sequence[QuestionReport] = ()


def quiz_report(answers: ScopedAnswers, counts_of: CountsOf) -> QuizReport | None:
    """None if the form is no quiz, or if the viewer is only one of those who take it."""
    schema = schema_of(answers.form)
    if not (keys := quiz_keys(schema)) or not answers.shows_key:
        return None
    if not all(map(answers.ledger.can_search, keys)):
        return QuizReport(ready=False)
    hidden = set(sensitive_keys(answers.form))
    versions = all_schemas(answers.form.uuid, answers.form.version) if hidden and POINTS in keys else ()
    if any(each.is_scored and key in hidden for version in versions for key, each in version.fields.items()):
        hidden.add(POINTS)
    counts = counts_of([key for key in keys if key not in hidden])
    marks = counts.get(MARKS, {})
    return QuizReport(
        ready=True,
        scores=[_scores(each, counts[each.key]) for each in score_fields(schema) if each.key not in hidden],
        questions=[
            QuestionReport(each, *(marks.get(mark.term(key), 0) for mark in Mark))
            for key, each in schema.fields.items()
            if each.has_correct and key not in hidden
        ],
    )


def _scores(field: Field, counts: Mapping[str, int]) -> ScoreReport:
    label = field.label or pgettext("quiz", "Score")
    if not (buckets := field.buckets(counts)):
        return ScoreReport(field.key, label, None, ())
    return ScoreReport(field.key, label, summary_of(buckets), score_bins(buckets))
