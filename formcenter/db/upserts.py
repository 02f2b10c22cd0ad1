from collections.abc import Sequence
from typing import TypeVar

from django.db import connection, models

M = TypeVar("M", bound=models.Model)


def upsert(model: type[M], rows: Sequence[M], *fields: str, key: Sequence[str] = ("pk",)) -> None:
    """Insert the rows, or set `fields` on those whose `key` exists. They stay locked until the commit.

    `update_or_create` deadlocks on MySQL when three callers race to make the same row.
    """
    target = key if connection.features.supports_update_conflicts_with_target else None
    model._default_manager.bulk_create(
        rows, batch_size=500, update_conflicts=True, update_fields=fields, unique_fields=target
    )
