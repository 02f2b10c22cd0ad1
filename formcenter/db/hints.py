"""Makes the database read a table by one index, which the ORM has no way to say."""

from typing import Any, Self, TypeVar

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model, QuerySet
from django.db.models.sql.datastructures import BaseTable

Row = TypeVar("Row", bound=Model)


def by_index(rows: QuerySet[Row], index: str) -> QuerySet[Row]:
    """The rows must be filtered already, by that index's first column."""
    rows, table = rows.all(), rows.model._meta.db_table
    rows.query.alias_map[table] = _IndexedTable(table, table, index)
    return rows


class _IndexedTable(BaseTable):
    def __init__(self, table_name: str, alias: str, index: str) -> None:
        super().__init__(table_name, alias)
        self.index = index

    def as_sql(self, compiler: Any, connection: BaseDatabaseWrapper) -> tuple[str, Any]:
        table, parameters = super().as_sql(compiler, connection)
        hint = f"FORCE INDEX ({self.index})" if connection.vendor == "mysql" else f"INDEXED BY {self.index}"
        return f"{table} {hint}", parameters

    def relabeled_clone(self, change_map: Any) -> Self:
        return type(self)(self.table_name, change_map.get(self.table_alias, self.table_alias), self.index)
