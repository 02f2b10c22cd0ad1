"""Queries whose SQL is compiled once.

The ORM takes several times longer to compile a small query than the database takes to run it. This is for
the few that every request, submit or delivery makes; all others stay plain querysets.
"""

import dis
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from inspect import signature
from typing import Any, NoReturn, ParamSpec, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, Model, QuerySet
from django.db.models.query import ModelIterable, ValuesListIterable

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

FIELDS = {
    int: models.BigIntegerField,
    str: models.TextField,
    UUID: models.UUIDField,
    datetime: models.DateTimeField,
}


class NotPreparable(TypeError):
    """SQL that is compiled once would not do what the function says. Use a plain queryset."""


def prepared(
    *constants: int | str,
) -> Callable[[Callable[Arguments, QuerySet[Any, Row]]], Callable[Arguments, list[Row]]]:
    """For a function that only passes its positional arguments to lookups, and returns models or tuples.

    The function runs once for each connection, so whatever it computes would be frozen. Therefore it may not
    branch, it cannot look at its arguments, and any other value in its SQL must be among `constants`.
    If it calls a function that reads a setting or the clock, that is detected only when it adds a value.
    """

    def prepare(query: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
        if any(step.opcode in dis.hasjrel for step in dis.get_instructions(query)):
            raise NotPreparable(f"{query.__name__} has a branch or a loop, which would run only once.")

        @wraps(query)
        def run(*arguments: Any) -> list[Row]:
            if None in arguments:
                raise NotPreparable(f"{query.__name__} got None, which needs IS NULL and so other SQL.")
            connection = connections[DEFAULT_DB_ALIAS]
            # A compiler belongs to its connection, so it is stored there.
            statements: dict[object, _Statement] = vars(connection).setdefault("prepared", {})
            if query not in statements:
                statements[query] = _Statement.of(query, constants)
            return statements[query].run(connection, arguments)

        return run  # type: ignore[return-value]

    return prepare


class _Slot(Expression):
    """The placeholder for an argument, first in the query and then among its parameters."""

    def __init__(self, position: int, kind: type) -> None:
        super().__init__(FIELDS[kind]())
        self.position = position

    def as_sql(self, compiler: Any, connection: BaseDatabaseWrapper) -> tuple[str, Any]:
        return "%s", [self]


class _Argument:
    """Passed to the function. The ORM compares and hashes expressions, so it resolves this to a slot."""

    def __init__(self, slot: _Slot) -> None:
        self._slot = slot

    def resolve_expression(self, *args: Any, **kwargs: Any) -> _Slot:
        return self._slot

    def _refuse(self, *other: object) -> NoReturn:
        raise NotPreparable("An argument has no value yet, and can only be passed to a lookup.")

    # Python itself refuses the rest, such as ordering and arithmetic.
    __bool__ = __eq__ = __hash__ = __str__ = _refuse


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
    def of(cls, query: Callable[..., QuerySet[Any, Any]], constants: Collection[object]) -> "_Statement":
        kinds = [parameter.annotation for parameter in signature(query).parameters.values()]
        rows = query(*(_Argument(_Slot(*each)) for each in enumerate(kinds)))
        _require_plain_rows(rows)
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        _require_known_values([*parameters, *_inline_values(rows)], len(kinds), constants)
        columns: list[Any] = [column for column, _sql, _alias in compiler.select]
        model = rows.model if rows._iterable_class is ModelIterable else None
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


def _require_plain_rows(rows: Any) -> None:
    gives_tuples = rows._iterable_class is ValuesListIterable
    has_more = rows.query.select_related or rows.query.annotation_select or rows._prefetch_related_lookups
    if not gives_tuples and (has_more or rows._iterable_class is not ModelIterable):
        raise NotPreparable("Only the columns of one model, or tuples of columns, can be read.")


def _inline_values(rows: Any) -> list[int]:
    """Booleans and a slice's bounds may be written into the SQL itself, and not be among its parameters."""
    values = (getattr(lookup, "rhs", None) for lookup in rows.query.where.leaves())
    bounds = filter(None, (rows.query.low_mark, rows.query.high_mark))
    return [*(value for value in values if isinstance(value, bool)), *bounds]


def _require_known_values(values: Sequence[object], arguments: int, constants: Collection[object]) -> None:
    declared = [(each, isinstance(each, bool)) for each in constants]  # or 0 would pass for False
    for value in values:
        if not isinstance(value, _Slot) and (value, isinstance(value, bool)) not in declared:
            raise NotPreparable(f"{value!r} is neither an argument nor a declared constant.")
    if len({value.position for value in values if isinstance(value, _Slot)}) < arguments:
        raise NotPreparable("An argument does not reach the SQL.")
