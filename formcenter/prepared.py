"""Queries whose SQL is written once.

The ORM takes several times longer to write a small query than the database takes to run it. This is for the
few that every request or every submit makes; all others stay plain querysets.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, Model, QuerySet

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

FIELDS = {int: models.BigIntegerField, str: models.TextField, UUID: models.UUIDField}


class _Slot(Expression):
    """Stands for an argument, in the query and then among its parameters."""

    def __init__(self, position: int, kind: type) -> None:
        super().__init__(FIELDS[kind]())
        self.position = position

    def as_sql(self, compiler: Any, connection: BaseDatabaseWrapper) -> tuple[str, Any]:
        return "%s", [self]


@dataclass(frozen=True)
class _Statement:
    sql: str
    parameters: Sequence[Any]
    compiler: Any
    converters: Any
    model: type[Model] | None
    """None for a `values_list`."""
    names: Sequence[str]

    @classmethod
    def of(cls, rows: QuerySet[Any, Any]) -> "_Statement":
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        columns: list[Any] = [column for column, _sql, _alias in compiler.select]
        model = None if rows.query.values_select else rows.model
        names = [column.target.attname for column in columns] if model else []
        return cls(sql, parameters, compiler, compiler.get_converters(columns), model, names)

    def run(self, connection: BaseDatabaseWrapper, arguments: Sequence[object]) -> list[Any]:
        parameters = [
            each.output_field.get_db_prep_value(arguments[each.position], connection)
            if isinstance(each, _Slot)
            else each
            for each in self.parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, parameters)
            rows = self.compiler.apply_converters(cursor.fetchall(), self.converters)
        if self.model is None:
            return list(map(tuple, rows))
        return [self.model.from_db(DEFAULT_DB_ALIAS, self.names, row) for row in rows]


def prepared(query: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """For a function that only passes its positional arguments to lookups, and gives models or tuples."""
    kinds = [parameter.annotation for parameter in signature(query).parameters.values()]

    @wraps(query)
    def run(*arguments: Any) -> list[Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        # A compiler belongs to its connection, so it is kept there.
        statements: dict[object, _Statement] = vars(connection).setdefault("prepared", {})
        if query not in statements:
            slots = (_Slot(*each) for each in enumerate(kinds))
            statements[query] = _Statement.of(query(*slots))  # type: ignore[call-arg, arg-type]
        return statements[query].run(connection, arguments)

    return run  # type: ignore[return-value]
