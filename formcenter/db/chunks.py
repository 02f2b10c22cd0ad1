"""Splits long lists of keys into chunks, so that no query exceeds the database's size limits."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db.models import QuerySet

T = TypeVar("T")

CHUNK_SIZE = 500


def chunks(items: Sequence[T], size: int = CHUNK_SIZE) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def delete_in(rows: QuerySet[Any], column: str, values: Sequence[object]) -> None:
    for chunk in chunks(values):
        rows.filter(**{f"{column}__in": chunk}).delete()
