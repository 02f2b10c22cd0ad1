"""The totals of the progress tab, for many forms in one query.

Each form adds the querysets of its own `Collection` to a union, so no rule of who counts is repeated here.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q, QuerySet, Value

from answers.selectors.missing_people import Collection
from answers.submission.active_answers import active_answers
from forms_app.schema.settings import settings_of

MOST_IDS = 15_000
"""In one query, which names each at most twice. SQLite may take no more than 32,766 parameters."""


@dataclass(frozen=True)
class Counts:
    expected: int | None
    """None if the form does not ask everyone."""
    answered: int
    """Of those expected; else how many answers are neither deleted nor rejected."""


def counts_of(collections: Sequence[Collection]) -> list[Counts]:
    expected, answered = Counter[int](), Counter[int]()
    parts = []
    for place, each in enumerate(collections):
        if settings_of(each.ledger.form).expects_everyone:
            parts.append((_totals(place, each.expected, each.has_answered(with_held=False)), _ids(each)))
        elif each.data_scope.holds_all:
            answered[place] = each.ledger.active - each.ledger.held
        else:
            in_scope = active_answers(each.ledger).filter(each.data_scope.condition)
            parts.append((_totals(place, in_scope, Q()), _ids(each)))
    for first, *rest in _batches(parts):
        for place, total, done in first.union(*rest, all=True) if rest else first:
            expected[place], answered[place] = total, done
    return [
        Counts(expected[place] if settings_of(each.ledger.form).expects_everyone else None, answered[place])
        for place, each in enumerate(collections)
    ]


def _totals(place: int, rows: QuerySet[Any], done: Q) -> QuerySet[Any, Any]:
    return rows.values_list(Value(place)).annotate(total=Count("pk"), done=Count("pk", filter=done or None))


def _ids(collection: Collection) -> int:
    roster = settings_of(collection.ledger.form).roster
    listed = len(roster.classes) + len(roster.people) if roster else 0
    return listed + sum(map(len, collection.data_scope.people.values()))


def _batches(parts: Sequence[tuple[QuerySet[Any, Any], int]]) -> Iterator[list[QuerySet[Any, Any]]]:
    """One, unless the rosters name thousands of people each."""
    batch: list[QuerySet[Any, Any]] = []
    size = 0
    for part, ids in parts:
        if batch and size + ids > MOST_IDS:
            yield batch
            batch, size = [], 0
        batch.append(part)
        size += ids
    if batch:
        yield batch
