"""Long lists of keys go to the database in pieces, below every limit on a query's size."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db.models import QuerySet

T = TypeVar("T")

BATCH = 500


def chunks(items: Sequence[T], size: int = BATCH) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def delete_in(rows: QuerySet[Any], column: str, values: Sequence[object]) -> None:
    for batch in chunks(values):
        rows.filter(**{f"{column}__in": batch}).delete()
