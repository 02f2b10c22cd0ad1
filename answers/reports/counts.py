"""The totals of the progress tab, for many forms and schools in one query.

Each adds the querysets of its own `Collection` to a union, so no rule of who counts is repeated here.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet, Value

from answers.selectors.missing_people import Collection, school_progress_of_each
from formcenter.db.chunks import chunks
from forms_app.models import Form
from forms_app.schema.settings import settings_of

MOST_SELECTS = 200
"""In one query. SQLite joins at most 500."""


@dataclass(frozen=True)
class Counts:
    expected: int | None
    """People or schools. None if the form does not ask everyone."""
    answered: int
    """Of those expected; else how many answers are neither deleted nor rejected."""


def counts_of(collections: Sequence[Collection]) -> list[Counts]:
    """Of different forms."""
    of_answers, of_schools, of_people = list[Collection](), list[Collection](), list[Collection]()
    for each in collections:
        settings = settings_of(each.ledger.form)
        if not settings.expects_everyone:
            of_answers += each.parts
        elif settings.per_school:
            of_schools.append(each)
        else:
            of_people += each.parts
    expected, answered = Counter[Form](), Counter[Form]()
    for part, count in zip(of_answers, count_answers(of_answers), strict=True):
        answered[part.ledger.form] += count
    for part, (people, done) in zip(of_people, count_people(of_people), strict=True):
        expected[part.ledger.form] += people
        answered[part.ledger.form] += done
    for form, schools in school_progress_of_each(of_schools).items():
        expected[form], answered[form] = len(schools), sum(school.answered for school in schools)
    return [
        Counts(expected[form] if settings_of(form).expects_everyone else None, answered[form])
        for form in (each.ledger.form for each in collections)
    ]


def count_people(parts: Sequence[Collection]) -> list[tuple[int, int]]:
    """How many are expected in each, and how many of them have answered. Each is about one school."""
    selects = [
        _totals(place, part.expected).annotate(done=Count("pk", filter=part.has_answered(with_held=False)))
        for place, part in enumerate(parts)
    ]
    found = {place: (expected, answered) for place, expected, answered in _rows(selects)}
    return [found.get(place, (0, 0)) for place in range(len(parts))]


def count_answers(parts: Sequence[Collection]) -> list[int]:
    """Those that are neither deleted, rejected nor held. For a whole school, the ledger has the number."""
    narrow = {place: part for place, part in enumerate(parts) if not part.data_scope.holds_all}
    found = dict(_rows([_totals(place, part.active_answers) for place, part in narrow.items()]))
    return [
        found.get(place, 0) if place in narrow else part.ledger.active - part.ledger.held
        for place, part in enumerate(parts)
    ]


def _totals(place: int, rows: QuerySet[Any]) -> QuerySet[Any, Any]:
    totals: QuerySet[Any, Any] = rows.values_list(Value(place)).annotate(total=Count("pk"))
    return totals


def _rows(selects: Sequence[QuerySet[Any, Any]]) -> Iterator[Any]:
    for first, *rest in chunks(selects, MOST_SELECTS):
        yield from first.union(*rest, all=True)
