"""Writing rows without the ORM's compiler, which spends more on each value than the database does."""

from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model
from django.db.models.constants import OnConflict


def insert_values(
    model: type[Model], names: Sequence[str], rows: Sequence[Sequence[Any]], ignore_conflicts: bool = False
) -> None:
    """Only for values that the driver takes as they are: text, whole numbers and booleans."""
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(_insert_sql(connection.vendor, model, tuple(names), ignore_conflicts), rows)


def insert(objects: Sequence[Model]) -> None:
    """Like `bulk_create`, without `auto_now`. Only a single object gets its id: MySQL returns just one."""
    if not objects:
        return
    model = type(objects[0])
    names, rows = tuple(field.name for field in _fields(model)), list(_database_values(objects))
    if len(rows) > 1:
        insert_values(model, names, rows)
        return
    with connection.cursor() as cursor:
        cursor.execute(_insert_sql(connection.vendor, model, names, False), rows[0])
        if model._meta.auto_field:
            objects[0].pk = cursor.lastrowid


def _database_values(objects: Sequence[Model]) -> Iterator[Sequence[Any]]:
    """Converts a column at a time, so that a value which rows share is converted once."""
    database, fields, columns = connections[DEFAULT_DB_ALIAS], _fields(type(objects[0])), []
    if len(objects) == 1:
        return iter(
            [[field.get_db_prep_save(getattr(objects[0], field.attname), database) for field in fields]]
        )
    for field in fields:
        values = list(map(attrgetter(field.attname), objects))
        distinct = dict(zip(map(id, values), values, strict=True))
        prepared = {key: field.get_db_prep_save(value, database) for key, value in distinct.items()}
        columns.append(map(prepared.__getitem__, map(id, values)))
    return zip(*columns, strict=True)


@cache
def _fields(model: type[Model]) -> list[Field]:
    return [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]


@cache
def _insert_sql(vendor: str, model: type[Model], names: tuple[str, ...], ignore_conflicts: bool) -> str:
    quoted = connection.ops.quote_name
    columns = {field.name: quoted(str(field.column)) for field in _fields(model)}
    verb = connection.ops.insert_statement(OnConflict.IGNORE if ignore_conflicts else None)
    listed, slots = ", ".join(columns[name] for name in names), ", ".join(["%s"] * len(names))
    return f"{verb} {quoted(model._meta.db_table)} ({listed}) VALUES ({slots})"
