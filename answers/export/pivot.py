"""A pivot as a workbook, under lines that say what it counts."""

from collections.abc import Iterator, Sequence
from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from answers.export.criteria_text import criteria_text
from answers.export.downloads import criteria_for_log, dated_name, log_export
from answers.permissions.scopes import Scope
from answers.reports.pivots.dimensions import dimensions_of, measures_of
from answers.reports.pivots.slices import Measure, Op
from answers.reports.pivots.table import Line, Pivot, pivot
from answers.search.filters import Criteria
from answers.selectors.answers import ScopedAnswers
from answers.selectors.headings import MetaColumn
from answers.storage.combinations import DAY
from formcenter.errors import InvalidInput, Problem
from forms_app.schema.versions import schema_of
from identity.permissions import Viewer
from spreadsheets.writing.book import Book, Highlighted, Row, Sheet
from spreadsheets.writing.downloads import Download, SheetFormat, sheet_download

MAX_COLUMNS = 16_384
"""Excel opens no wider sheet."""


def export_pivot(
    viewer: Viewer,
    answers: ScopedAnswers,
    criteria: Criteria,
    sides: Sequence[str],
    measure: Measure,
    sheet_format: SheetFormat,
    mark_from: float | None = None,
) -> Download:
    """`answers` are those that match `criteria`. `sides` are the keys of the rows and of any columns."""
    counted = pivot(answers, sides[0], sides[1] if len(sides) > 1 else None, measure)
    dimensions, measured = dimensions_of(answers), _measure_text(answers, measure)
    labels = [dimensions[key].label for key in sides]
    if sheet_format == SheetFormat.CSV:
        mark_from = None
    header, *rows = _table(counted, sides[0], labels[0], measured, measure.op, mark_from)
    if sheet_format == SheetFormat.XLSX and len(header) > MAX_COLUMNS:
        message = _("A workbook holds at most %(most)d columns. Swap the rows and the columns.")
        raise InvalidInput(Problem("columns", message % {"most": MAX_COLUMNS}))
    preface = [
        f"{schema_of(answers.form).name} · {' × '.join(labels)} · {measured}",
        *criteria_text(answers, criteria),
        *_remarks(counted, mark_from),
    ]
    keys = [*(MetaColumn.SUBMIT_TIME if key == DAY else key for key in sides), *filter(None, [measure.key])]
    detail = {"format": sheet_format, "fields": keys, **criteria_for_log(criteria)}
    log_export(viewer, answers.schools_to_log, "pivot.exported", answers.form, **detail)
    sheet = Sheet(_("Pivot"), list(map(str, header)), preface=preface)
    return sheet_download(dated_name(answers.form, *labels), Book([sheet], [[rows]]), sheet_format)


def _measure_text(answers: ScopedAnswers, measure: Measure) -> str:
    ops = {
        Op.COUNT: pgettext("column", "Answers"),
        Op.SUM: pgettext("column", "Sum"),
        Op.MEAN: pgettext("column", "Mean"),
        Op.MIN: pgettext("column", "Lowest"),
        Op.MAX: pgettext("column", "Highest"),
    }
    return f"{measures_of(answers)[measure.key].label} ({ops[measure.op]})" if measure.key else ops[Op.COUNT]


def _remarks(counted: Pivot, mark_from: float | None) -> Iterator[str]:
    if Scope.ALL not in counted.scopes:
        yield _("Only the answers that the person who exported this may see.")
    if counted.hidden:
        message = _(
            "Small groups are blank and out of the totals, to keep them anonymous. Answers: %(count)d."
        )
        yield message % {"count": counted.hidden}
    if mark_from is not None:
        yield _("Values from %(number)s are marked.") % {"number": f"{mark_from:.15g}"}
    yield _("Exported at %(time)s.") % {"time": f"{timezone.localtime():%Y-%m-%d %H:%M}"}


def _table(
    counted: Pivot, key: str, label: str, measured: str, op: Op, mark_from: float | None
) -> Iterator[Row]:
    """The header, the rows and their totals. Each mean has its count in the next column."""
    has_classes = any(row.detail for row in counted.rows)
    overall = pgettext("pivot", "Total") if op in (Op.COUNT, Op.SUM) else pgettext("pivot", "Overall")

    def named(name: str | date, detail: str | None) -> Row:
        return (detail, name) if has_classes else (name,)

    def heading(name: str) -> Row:
        return (name, _("%(name)s: answers") % {"name": name}) if op is Op.MEAN else (name,)

    def figure(number: float | None, count: int | None, may_mark: bool = False) -> Row:
        is_marked = may_mark and number is not None and mark_from is not None and number >= mark_from
        cell = Highlighted(number) if is_marked and number is not None else number
        return (cell, count) if op is Op.MEAN else (cell,)

    names = [*map(_column_name, counted.columns), overall if counted.columns else measured]
    yield (*named(label, pgettext("column", "Class")), *(cell for name in names for cell in heading(name)))
    for row, numbers, counts in zip(counted.rows, counted.cells, counted.counts, strict=True):
        yield (
            *named(date.fromisoformat(row.value) if key == DAY else row.label, row.detail),
            *(cell for each in zip(numbers, counts, strict=True) for cell in figure(*each, may_mark=True)),
            *figure(row.total, row.count, may_mark=not counted.columns),
        )
    totals = (cell for column in counted.columns for cell in figure(column.total, column.count))
    yield (*named(overall, None), *totals, *figure(counted.total, counted.count))


def _column_name(column: Line) -> str:
    return f"{column.detail} {column.label}".strip()
