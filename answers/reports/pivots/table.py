"""The pivot: a measure of the answers in a scope, by one or two dimensions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import product, repeat
from typing import Any

from django.utils.translation import gettext as _

from answers.models.answers import SCHOOL
from answers.permissions.scopes import Scope
from answers.reports.pivots.dimensions import Dimension, Heading, dimensions_of, measures_of
from answers.reports.pivots.slices import Amount, Measure, Op, Slice, Term, measured
from answers.reports.pivots.small_groups import GROUP_KEYS, Grouped, without_small_groups
from answers.search.filters import index_not_ready
from answers.selectors.answers import ScopedAnswers
from answers.storage.combinations import SUBJECT, Combination, Terms
from formcenter.errors import InvalidInput, Problem, refuse_any
from forms_app.formulas.arithmetic import from_json
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import fields_ever

MAX_CELLS = 200_000
COUNT, ONE = Measure(), Decimal(1)


@dataclass(frozen=True)
class Line:
    """A row or a column."""

    value: Any
    label: str
    detail: str
    total: float | None
    count: int | None


@dataclass(frozen=True)
class Pivot:
    rows: Sequence[Line]
    columns: Sequence[Line]
    cells: Sequence[Sequence[float | None]]
    counts: Sequence[Sequence[int | None]]
    total: float | None
    count: int
    hidden: int
    scopes: Sequence[Scope]


def pivot(answers: ScopedAnswers, rows: str, columns: str | None = None, measure: Measure = COUNT) -> Pivot:
    sides = _checked_sides(answers, rows, columns, measure)
    keys = [each.key for each in sides]
    answers = answers.searching([*keys, *filter(None, [measure.key])])
    is_guarded = settings_of(answers.form).anonymous and not set(keys).isdisjoint(GROUP_KEYS)
    if is_guarded and answers.selection.is_filtered:
        message = _("On an anonymous form, a pivot by class, grade or teacher takes no filter and no status.")
        raise InvalidInput(Problem("filters", message))
    slices, hidden = list[Slice](), 0
    # School by school, since each one's totals can be asked for alone.
    for school in (each for each in answers.parts if each.ledger.last_position):
        shown, groups = _slices(school, keys, measure, GROUP_KEYS if is_guarded else ())
        if is_guarded:
            found, everything = list(map(Grouped, shown, groups)), _size(shown)
            shown = without_small_groups(found, keys, measure, is_listed=school.can_group_by(SUBJECT))
            hidden += everything - _size(shown)
        slices += shown
    headings = [_headings(answers, each, slices, side) for side, each in enumerate(sides)]
    return _added_up(slices, headings, measure.op, hidden, answers.data_scope.scopes)


def usable(answers: ScopedAnswers, dimensions: Mapping[str, Dimension]) -> list[Dimension]:
    """Those that the caller may use, and that tell the answers apart."""
    allowed = (each for key, each in dimensions.items() if answers.may_search(key))
    return [each for each in allowed if each.key != SCHOOL or len(answers.ledgers) > 1]


def _checked_sides(
    answers: ScopedAnswers, rows: str, columns: str | None, measure: Measure
) -> list[Dimension]:
    dimensions, measures, fields = dimensions_of(answers), measures_of(answers), fields_ever(answers.form)
    sides = {"rows": rows} if columns is None else {"rows": rows, "columns": columns}
    # Before the key's type is judged, as for statistics: a refusal of the right comes first.
    answers.searching([*sides.values(), *filter(None, [measure.key])])

    def name(key: str) -> dict[str, str]:
        return {"key": fields[key].label if key in fields else key}

    problems = [
        Problem(path, _("A pivot of this form cannot go by “%(key)s”.") % name(key))
        for path, key in sides.items()
        if key not in dimensions
    ]
    if rows == columns:
        problems.append(Problem("columns", _("The rows and the columns must differ.")))
    if measure.key is None and measure.op is not Op.COUNT:
        problems.append(Problem("measure.field", _("Choose the number to measure.")))
    if measure.key is not None and measure.key not in measures:
        message = _("“%(key)s” is not a searchable number or rating.")
        problems.append(Problem("measure.field", message % name(measure.key)))
    refuse_any(problems)
    chosen = [dimensions[key] for key in sides.values()]
    for each in [*chosen, *([measures[measure.key]] if measure.key else [])]:
        if not each.ready:
            raise index_not_ready(each.label)
    return chosen


def _slices(
    school: ScopedAnswers, sides: Sequence[str], measure: Measure, group_keys: Sequence[str]
) -> tuple[list[Slice], Iterable[Combination]]:
    """And each one's group. They are put together a key at a time, as there may be one for each answer."""
    keys = [key for key in dict.fromkeys([*sides, measure.key, *group_keys]) if key and key != SCHOOL]
    counted = list(school.count_combinations(keys))
    terms = {key: [combination[place] for combination, _ in counted] for place, key in enumerate(keys)}
    terms[SCHOOL] = [(str(school.ledger.school_id),)] * len(counted)

    @cache
    def number(terms: Terms) -> Decimal | None:
        field = fields_ever(school.form)[str(measure.key)]
        return from_json(field.buckets_by_term(terms)[terms[0]].value) if terms else None

    rows, columns = terms[sides[0]], terms[sides[1]] if len(sides) > 1 else [()] * len(counted)
    cells = (
        tuple(product(row or [None], column or [None])) for row, column in zip(rows, columns, strict=True)
    )
    values = map(number, terms[measure.key]) if measure.key else repeat(ONE)
    slices = list(map(Slice, cells, values, [size for _, size in counted]))
    return slices, zip(*(terms[key] for key in group_keys), strict=True)


def _size(slices: Iterable[Slice]) -> int:
    return sum(each.size for each in slices if each.value is not None)


def _headings(
    answers: ScopedAnswers, dimension: Dimension, slices: Iterable[Slice], side: int
) -> list[Heading]:
    terms = {cell[side] for each in slices for cell in each.cells}
    headings = list(dimension.headings(answers, {term for term in terms if term is not None}))
    return [*headings, Heading(None, None, _("No value"))] if None in terms else headings


def _added_up(
    slices: Sequence[Slice],
    headings: Sequence[Sequence[Heading]],
    op: Op,
    hidden: int,
    scopes: Sequence[Scope],
) -> Pivot:
    rows, columns = headings[0], headings[1] if len(headings) > 1 else []
    if len(rows) * max(len(columns), 1) > MAX_CELLS:
        message = _(
            "This pivot has %(rows)d rows and %(columns)d columns: over %(most)d cells. Filter it first."
        )
        raise InvalidInput(
            Problem("rows", message % {"rows": len(rows), "columns": len(columns), "most": MAX_CELLS})
        )
    by_cell = defaultdict[Term, dict[Term, list[Amount]]](lambda: defaultdict(list))
    by_row, by_column = (defaultdict[Term, list[Amount]](list) for _side in range(2))
    amounts = [(each.value, each.size) for each in slices]
    for each, amount in zip(slices, amounts, strict=True):
        # An answer with several options is in several cells of a line, but once in its total.
        in_rows, in_columns = set(), set()
        for row, column in each.cells:
            by_cell[row][column].append(amount)
            if row not in in_rows:
                in_rows.add(row)
                by_row[row].append(amount)
            if column not in in_columns:
                in_columns.add(column)
                by_column[column].append(amount)

    @cache  # in a large table, most cells hold one answer, and their values repeat
    def numbers(*some: Amount) -> tuple[float | None, int | None]:
        return measured(op, some) if some else (None, None)

    def lines(side: Sequence[Heading], totals: Mapping[Term, list[Amount]]) -> list[Line]:
        return [
            Line(each.value, each.label, each.detail, *numbers(*totals.get(each.term, ()))) for each in side
        ]

    terms = [each.term for each in columns]
    grid = [
        [numbers(*line.get(term, ())) for term in terms] for line in (by_cell[each.term] for each in rows)
    ]
    total, count = measured(op, amounts)
    return Pivot(
        rows=lines(rows, by_row),
        columns=lines(columns, by_column),
        cells=[[result for result, _ in line] for line in grid],
        counts=[[size for _, size in line] for line in grid],
        total=total,
        count=count,
        hidden=hidden,
        scopes=scopes,
    )
