"""The pivot: a measure of the answers in a scope, by one or two dimensions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import product
from typing import Any

from django.utils.translation import gettext as _

from answers.models.answers import SCHOOL
from answers.permissions.scopes import Scope
from answers.reports.pivots.dimensions import Dimension, Heading, dimensions_of, measures_of
from answers.reports.pivots.slices import Aggregate, Cell, Measure, Op, Slice, Term
from answers.reports.pivots.small_groups import GROUP_KEYS, Grouped, without_small_groups
from answers.search.filters import index_not_ready
from answers.selectors.answers import ScopedAnswers
from answers.storage.combinations import SUBJECT, Terms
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
        found = _slices(school, keys, measure, GROUP_KEYS if is_guarded else ())
        shown = everything = [each.answers for each in found]
        if is_guarded:
            shown = without_small_groups(found, keys, measure, is_listed=school.can_group_by(SUBJECT))
            hidden += Aggregate(everything).count - Aggregate(shown).count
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
) -> list[Grouped]:
    keys = [key for key in dict.fromkeys([*sides, measure.key, *group_keys]) if key and key != SCHOOL]
    this_school = {SCHOOL: (str(school.ledger.school_id),)}

    @cache
    def number(terms: Terms) -> Decimal | None:
        field = fields_ever(school.form)[str(measure.key)]
        return from_json(field.buckets_by_term(terms)[terms[0]].value) if terms else None

    slices = []
    for combination, size in school.count_combinations(keys):
        terms = dict(zip(keys, combination, strict=True), **this_school)
        rows, columns = terms[sides[0]], terms[sides[1]] if len(sides) > 1 else ()
        cells: tuple[Cell, ...] = tuple(product(rows or [None], columns or [None]))
        value = number(terms[measure.key]) if measure.key else ONE
        slices.append(Grouped(Slice(cells, value, size), tuple(terms[key] for key in group_keys)))
    return slices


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
    by_cell = defaultdict[Cell, Aggregate](Aggregate)
    by_line = [defaultdict[Term, Aggregate](Aggregate) for _side in headings]
    for each in slices:
        for cell in each.cells:
            by_cell[cell].add(each)
        # An answer with several options is in several cells of a line, but once in its total.
        for side, totals in enumerate(by_line):
            for term in {cell[side] for cell in each.cells}:
                totals[term].add(each)

    def line(heading: Heading, total: Aggregate | None) -> Line:
        numbers = (total.result(op), total.count) if total else (None, None)
        return Line(heading.value, heading.label, heading.detail, *numbers)

    grid = [[by_cell.get((row.term, column.term)) for column in columns] for row in rows]
    total = Aggregate(slices)
    return Pivot(
        rows=[line(each, by_line[0].get(each.term)) for each in rows],
        columns=[line(each, by_line[1].get(each.term)) for each in columns],
        cells=[[cell.result(op) if cell else None for cell in row] for row in grid],
        counts=[[cell.count if cell else None for cell in row] for row in grid],
        total=total.result(op),
        count=total.count,
        hidden=hidden,
        scopes=scopes,
    )
