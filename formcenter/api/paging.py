"""Numbered pages, for lists of definitions. Answers are paged by keyset instead."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet

from formcenter.api.serializers import Integer, Serializer

T = TypeVar("T")


class PageQuerySerializer(Serializer):
    page = Integer(min_value=1, max_value=1_000_000, default=1)
    page_size = Integer(min_value=1, max_value=100, default=20)


@dataclass(frozen=True)
class NumberedPage(Generic[T]):
    items: Sequence[T]
    total: int


def numbered_page(rows: QuerySet[Any, T], page: int, page_size: int) -> NumberedPage[T]:
    return NumberedPage(list(rows[(page - 1) * page_size : page * page_size]), rows.count())
