"""The statistics report as one table, so that it fits CSV and a pivot table alike."""

from collections.abc import Iterator, Mapping, Sequence

from django.utils.translation import pgettext

from answers.export.downloads import criteria_for_log, dated_name, log_export
from answers.models import Status
from answers.models.answers import NO_STEPS
from answers.reports.quiz import QuizReport
from answers.reports.ratings.ranking import Ranking
from answers.reports.report import FieldReport, Report, report
from answers.reports.spread import Bin, Summary
from answers.search.filters import Criteria, index_not_ready, searchable_field
from answers.selectors.answers import ScopedAnswers
from answers.selectors.headings import MetaColumn, field_headings
from forms_app.fields.base import Cell
from forms_app.schema.versions import fields_ever
from forms_app.selectors.forms import FormRef, find_form
from identity.permissions import Viewer
from spreadsheets.writing.book import Book, Row, Sheet
from spreadsheets.writing.downloads import Download, SheetFormat, sheet_download


def export_report(
    viewer: Viewer,
    form: FormRef,
    criteria: Criteria,
    sheet_format: SheetFormat,
    without_rejected: bool = False,
    rank_by: str | None = None,
) -> Download:
    answers = ScopedAnswers.for_viewer(viewer, find_form(viewer.school_id, form)).where(criteria)
    counted = report(answers, without_rejected, rank_by)
    for each in counted.field_reports:
        if not each.ready:  # a file cannot be refreshed as a page is, so it is refused rather than partial
            searchable_field(answers.ledger, each.field.key)
    if counted.quiz and not counted.quiz.ready:
        raise index_not_ready(pgettext("quiz", "Score"))
    headings = field_headings(fields_ever(answers.form).values())
    scores = {each.key for each in counted.quiz.scores} if counted.quiz else set()
    rows = [
        *(_of_ranking(counted.ranking, headings, counted.total) if counted.ranking else ()),
        *_overview(counted),
        *_by_class(counted),
        *(
            row
            for each in counted.field_reports
            if each.field.key not in scores
            for row in _of_field(headings[each.field.key], each, counted.total)
        ),
    ]
    header = _header()
    if counted.quiz:
        header += [pgettext("column", "Median"), pgettext("column", "Per cent right")]
        rows += _of_quiz(counted.quiz, headings, counted.total)
        rows = [(*row, *[None] * (len(header) - len(row))) for row in rows]
    log_export(
        viewer,
        answers.schools_to_log,
        "report.exported",
        answers.form,
        format=sheet_format,
        **criteria_for_log(criteria),
    )
    title = pgettext("export", "Statistics")
    return sheet_download(
        dated_name(answers.form, title), Book([Sheet(title, header)], [[rows]]), sheet_format
    )


def _header() -> list[str]:
    return [
        pgettext("column", "Counted by"),
        pgettext("column", "Value"),
        pgettext("column", "Answers"),
        pgettext("column", "Per cent of all"),
        pgettext("column", "Lowest"),
        pgettext("column", "Mean"),
        pgettext("column", "Highest"),
    ]


def _overview(counted: Report) -> Iterator[Row]:
    yield _row(pgettext("export", "All answers"), None, counted.total, counted.total)
    # A request's status only repeats its approval state, in words that do not fit it.
    only_requests = any(each.value == NO_STEPS and not each.count for each in counted.by_review_state)
    for each in counted.by_status:
        if each.value == Status.REJECTED and counted.rejected_left_out:
            yield _row(pgettext("export", "Left out"), each.label, counted.rejected_left_out, total=0)
        elif not only_requests:
            yield _row(MetaColumn.STATUS.heading, each.label, each.count, counted.total)
    for each in counted.by_review_state:
        if each.count:
            yield _row(MetaColumn.REVIEW_STATE.heading, each.label, each.count, counted.total)
    yield from (
        _row(MetaColumn.SUBMIT_TIME.heading, each.day, each.count, counted.total) for each in counted.by_day
    )


def _of_ranking(ranking: Ranking, headings: Mapping[str, str], total: int) -> Iterator[Row]:
    for table in ranking.tables:
        heading = f"{MetaColumn(table.by).heading}: {headings[str(ranking.key)]}"
        for line in table.lines:
            name = f"{line.label} ({line.detail})" if line.detail else line.label
            yield _row(heading, name, line.count, total, (None, line.mean, None))
        if table.hidden:
            yield _row(heading, pgettext("export", "Left out"), table.hidden, total)


def _by_class(counted: Report) -> Iterator[Row]:
    for meta, buckets in (
        (MetaColumn.SUBJECT_GRADE, counted.by_grade),
        (MetaColumn.SUBJECT_CLASS, counted.by_class),
    ):
        if any(bucket.value for bucket in buckets):
            yield from (_row(meta.heading, each.label, each.count, counted.total) for each in buckets)


def _of_field(heading: str, counted: FieldReport, total: int) -> Iterator[Row]:
    if counted.summary:
        yield _of_summary(heading, counted.summary, total)
    yield from (_row(heading, bucket.label, bucket.count, total) for bucket in counted.buckets)
    yield from _of_bins(heading, counted.bins, total)


def _of_quiz(quiz: QuizReport, headings: Mapping[str, str], total: int) -> Iterator[Row]:
    for score in quiz.scores:
        heading = headings.get(score.key, score.label)
        if score.summary:
            yield (*_of_summary(heading, score.summary, total), score.summary.median)
        yield from _of_bins(heading, score.bins, total)
    for question in quiz.questions:
        heading, share = headings[question.field.key], _per_cent(question.right, question.asked)
        yield (*_row(heading, pgettext("quiz", "Answered right"), question.right, total), None, share)
        yield _row(heading, pgettext("quiz", "Answered wrong"), question.wrong, total)
        yield _row(heading, pgettext("quiz", "Left blank"), question.blank, total)


def _of_summary(heading: str, summary: Summary, total: int) -> Row:
    spread = (summary.min, summary.mean, summary.max)
    return _row(heading, pgettext("export", "All who answered it"), summary.count, total, spread)


def _of_bins(heading: str, bins: Sequence[Bin], total: int) -> Iterator[Row]:
    for each in bins:
        if each.count:
            yield _row(
                heading, each.to if each.from_ == each.to else f"{each.from_} ~ {each.to}", each.count, total
            )


def _row(heading: str, value: Cell, count: int, total: int, spread: Row = (None, None, None)) -> Row:
    return (heading, value, count, _per_cent(count, total), *spread)


def _per_cent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None
