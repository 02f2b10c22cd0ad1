"""Dumps and loads a table's rows, encoded so that both databases take them. No model instance is built."""

import gzip
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import orjson
from django.db import connection
from django.db.models import BinaryField, Field, FileField, Model

from formcenter.db.chunks import chunks

JSON_LINE_OPTIONS = orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_APPEND_NEWLINE
CHUNK_BYTES = 1024 * 1024
FETCH_SIZE = 100
VALUES_PER_INSERT = 5000
FILE_KEYS = {("answers.Upload", "key"), ("answers.Upload", "preview_key"), ("forms_app.FormFile", "key")}

BEGIN_SNAPSHOT = {
    # Django's own transactions would take SQLite's write lock, and on MySQL see each later commit.
    "sqlite": ["BEGIN DEFERRED"],
    "mysql": [
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
        "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY",
    ],
}


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the same moment, and no writer waits."""
    with connection.cursor() as cursor:
        for statement in BEGIN_SNAPSHOT[connection.vendor]:
            cursor.execute(statement)
    try:
        yield
    finally:
        connection.close()


@dataclass(frozen=True)
class Table:
    model: type[Model]

    @property
    def name(self) -> str:
        return self.model._meta.db_table

    @cached_property
    def fields(self) -> dict[str, Field]:
        """By column."""
        fields = self.model._meta.local_concrete_fields
        return {str(field.column): field for field in fields if not field.generated}

    def chunks(self) -> Iterator[tuple[int, bytes]]:
        """Yields gzipped chunks with their row counts, in key order, so that the order of arrival is lost."""
        # Copied into one buffer: each result of orjson holds on to kilobytes, however short it is.
        lines = bytearray()
        for row in self._rows(list(self.fields)):
            lines += orjson.dumps(row, _encoded, JSON_LINE_OPTIONS)
            if len(lines) >= CHUNK_BYTES:
                yield _gzipped(lines)
                lines.clear()
        if lines:
            yield _gzipped(lines)

    def file_keys(self) -> Iterator[str]:
        for column, field in self.fields.items():
            if isinstance(field, FileField) or (self.model._meta.label, field.name) in FILE_KEYS:
                yield from (key for (key,) in self._rows([column]) if key)

    def load(self, columns: Sequence[str], chunk: bytes) -> int:
        # One list of all the rows' values. JSON escapes a line break, so this matches only between rows.
        values, width = orjson.loads(gzip.decompress(chunk).replace(b"]\n[", b",")), len(columns)
        for index, column in enumerate(columns):
            if isinstance(self.fields[column], BinaryField):
                values[index::width] = [
                    each if each is None else b64decode(each) for each in values[index::width]
                ]
        insert = f"INSERT INTO {_quoted([self.name])} ({_quoted(columns)}) VALUES "
        row, step = f"({','.join(['%s'] * width)})", VALUES_PER_INSERT // width * width
        with connection.cursor() as cursor:
            for some in chunks(values, step):
                cursor.execute(insert + ",".join([row] * (len(some) // width)), some)
        return len(values) // width

    def _rows(self, columns: Sequence[str]) -> Iterator[Sequence[Any]]:
        key = _quoted([str(field.column) for field in self.model._meta.pk_fields])
        with closing(_streaming_cursor()) as cursor, connection.wrap_database_errors:
            cursor.execute(f"SELECT {_quoted(columns)} FROM {_quoted([self.name])} ORDER BY {key}")
            while rows := cursor.fetchmany(FETCH_SIZE):
                yield from rows


def _streaming_cursor() -> Any:
    if connection.vendor != "mysql":
        return connection.connection.cursor()
    from MySQLdb.cursors import SSCursor  # the driver's usual one fetches the whole table first

    return connection.connection.cursor(SSCursor)


def _encoded(value: object) -> str:
    """Bytes as base64, and a date or time as Django writes it to SQLite, which compares them as text."""
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)


def _gzipped(lines: bytearray) -> tuple[int, bytes]:
    return lines.count(b"\n"), gzip.compress(lines, compresslevel=1)


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, names))
