"""Subqueries that run once for each outer row, and so must use an index whatever MySQL's statistics say.

Those lag behind an import. MySQL then takes a key that is not unique for useless, and reads a whole table
for each row.
"""

from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Exists, Subquery
from django.db.models.sql.compiler import SQLCompiler


class KeyedSubquery(Subquery):
    """Starts from its own model's table, by an index."""

    def as_mysql(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper, **more: Any) -> Any:
        sql, parameters = self.as_sql(compiler, connection, **more)
        table = next(iter(self.query.alias_map))
        return sql.replace("SELECT ", f"SELECT /*+ JOIN_PREFIX({table}) INDEX({table}) */ ", 1), parameters


class KeyedExists(KeyedSubquery, Exists): ...
