"""Writing rows without the ORM's compiler, which spends more on each value than the database does."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field, Model
from django.db.models.constants import OnConflict

from formcenter.db.chunks import chunks

MAX_PARAMETERS = 999
"""In one statement, for the oldest SQLite that Django supports."""
STATEMENT_LENGTH = 2**20
"""Far below MySQL's `max_allowed_packet`, even with one more row."""
PLAIN_FIELDS = (models.CharField, models.TextField, models.IntegerField, models.BooleanField)


def insert_values(
    model: type[Model], names: Sequence[str], rows: Sequence[Sequence[Any]], ignore_conflicts: bool = False
) -> None:
    """Only for values that the driver takes as they are: text, whole numbers and booleans."""
    if rows:
        _insert(model, tuple(names), rows, ignore_conflicts)


def insert_later(
    model: type[Model], names: Sequence[str], rows: Sequence[Sequence[Any]], ignore_conflicts: bool = False
) -> Callable[[], None]:
    """`insert_values` as a call for any thread. MySQL's driver quotes now, which is a fifth of the work."""
    if connection.vendor != "mysql":
        return partial(insert_values, model, names, rows, ignore_conflicts)
    start, slots = _insert_sql(model, tuple(names), ignore_conflicts)
    groups, size = defaultdict[int, list[str]](list), 0
    with connection.cursor() as quoting:
        for quoted in map(partial(quoting.mogrify, slots), rows):
            size += len(quoted)
            groups[size // STATEMENT_LENGTH].append(quoted)

    def send() -> None:
        with connection.cursor() as cursor:
            for group in groups.values():
                cursor.execute(start + ", ".join(group))

    return send


def insert(objects: Sequence[Model]) -> None:
    """Like `bulk_create`, without `auto_now`. Only a single object gets its id: MySQL returns just one."""
    if not objects:
        return
    model = type(objects[0])
    row_id = _insert(model, _names(model), list(_database_values(objects)), ignore_conflicts=False)
    if len(objects) == 1 and model._meta.auto_field:
        objects[0].pk = row_id


def update(stored: Model) -> None:
    """Like `save`, without `auto_now` and signals, for a row that is locked and has an automatic id."""
    [row] = _database_values([stored])
    with connection.cursor() as cursor:
        cursor.execute(_update_sql(type(stored)), [*row, stored.pk])


def delete_matching(model: type[Model], names: tuple[str, ...], keys: Sequence[Sequence[int]]) -> None:
    """Deletes the rows that have any of a few keys in these fields. Nothing cascades."""
    if keys:
        table, matches = _quoted(model._meta.db_table), " AND ".join(_assignments(model, names))
        with connection.cursor() as cursor:
            for some in chunks(keys, MAX_PARAMETERS // len(names)):
                any_of = " OR ".join([f"({matches})"] * len(some))
                cursor.execute(f"DELETE FROM {table} WHERE {any_of}", list(chain.from_iterable(some)))


def _insert(
    model: type[Model], names: tuple[str, ...], rows: Sequence[Sequence[Any]], ignore_conflicts: bool
) -> int:
    start, slots = _insert_sql(model, names, ignore_conflicts)
    # MySQL's driver joins the rows itself, and only up to a size that the server takes.
    most_rows = MAX_PARAMETERS // len(names) if connection.vendor == "sqlite" else 1
    with connection.cursor() as cursor:
        if len(rows) > most_rows:
            cursor.executemany(start + slots, rows)
        else:  # SQLite's `executemany` would give up the GIL at each row, while others wait for our locks
            cursor.execute(start + ", ".join([slots] * len(rows)), list(chain.from_iterable(rows)))
        row_id: int = cursor.lastrowid
    return row_id


def _database_values(objects: Sequence[Model]) -> Iterator[Sequence[Any]]:
    model, database = type(objects[0]), connections[DEFAULT_DB_ALIAS]
    columns: list[Sequence[Any]] = list(zip(*map(attrgetter(*_attributes(model)), objects), strict=True))
    for position, field in _converted_fields(model):
        columns[position] = _converted(field, columns[position], database)
    return zip(*columns, strict=True)


def _converted(field: Field, values: Sequence[Any], database: BaseDatabaseWrapper) -> list[Any]:
    """A value which rows share is converted once."""
    done: dict[int, Any] = {id(None): None}
    for value in values:
        if id(value) not in done:
            done[id(value)] = field.get_db_prep_save(value, database)
    return [done[id(value)] for value in values]


@cache
def _converted_fields(model: type[Model]) -> list[tuple[int, Field]]:
    """Those whose values the driver does not take as they are, with their positions."""
    return [
        (position, field)
        for position, field in enumerate(_fields(model))
        if not isinstance(getattr(field, "target_field", field), PLAIN_FIELDS)
    ]


@cache
def _fields(model: type[Model]) -> list[Field]:
    return [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]


@cache
def _names(model: type[Model]) -> tuple[str, ...]:
    return tuple(field.name for field in _fields(model))


@cache
def _attributes(model: type[Model]) -> list[str]:
    return [field.attname for field in _fields(model)]


@cache
def _insert_sql(model: type[Model], names: tuple[str, ...], ignore_conflicts: bool) -> tuple[str, str]:
    """Up to the values, and those of one row."""
    verb = connection.ops.insert_statement(OnConflict.IGNORE if ignore_conflicts else None)
    if connection.vendor == "sqlite" and not ignore_conflicts:
        # The transaction undoes a failure. To undo the statement alone, SQLite would journal it in a file.
        verb = "INSERT OR FAIL INTO"
    listed, slots = ", ".join(_columns(model, names)), ", ".join(["%s"] * len(names))
    return f"{verb} {_quoted(model._meta.db_table)} ({listed}) VALUES ", f"({slots})"


@cache
def _update_sql(model: type[Model]) -> str:
    assigned, [found] = ", ".join(_assignments(model, _names(model))), _assignments(model, ("id",))
    return f"UPDATE {_quoted(model._meta.db_table)} SET {assigned} WHERE {found}"


@cache
def _assignments(model: type[Model], names: tuple[str, ...]) -> list[str]:
    return [f"{column} = %s" for column in _columns(model, names)]


def _columns(model: type[Model], names: Sequence[str]) -> list[str]:
    columns = {field.name: str(field.column) for field in model._meta.concrete_fields}
    return [_quoted(columns[name]) for name in names]


def _quoted(name: str) -> str:
    return connection.ops.quote_name(name)
