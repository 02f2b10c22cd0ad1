"""A restore creates the tables at once, without running the migrations. They must come out the same."""

import tarfile
from collections import Counter
from pathlib import Path

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from backups.archive.manifest import MANIFEST, Manifest
from backups.archive.schema import Schema, migrate_to_latest

pytestmark = pytest.mark.django_db(transaction=True)

STORED = sorted(Path(__file__).parents[1].glob("releases/*/backup.tar"))


def layout():
    """All but the order of the columns, and the names that Django or the database makes up."""
    look, found = connection.introspection, Counter(list(MigrationRecorder(connection).applied_migrations()))
    with connection.cursor() as cursor:
        for table in look.table_names(cursor):
            for column in look.get_table_description(cursor, table):
                found[table, repr(without_default(column))] += 1
            for name, key in look.get_constraints(cursor, table).items():
                found[table, "" if is_made_up(name, table, key) else name, repr(sorted(key.items()))] += 1
        if connection.vendor == "sqlite":
            found.update(cursor.execute("SELECT name, wr, strict FROM pragma_table_list").fetchall())
    return found


def without_default(column):
    """On MySQL, an added text column keeps the old rows' default, and one size is the data's."""
    extra = getattr(column, "extra", "").replace("DEFAULT_GENERATED", "")
    return column._asdict() | {"default": None, "display_size": None, "extra": extra}


def is_made_up(name, table, key):
    return name.startswith(("__unnamed", "fk_", table[:20])) or key["columns"] == [name]


def drop_all():
    with connection.constraint_checks_disabled(), connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}")


def test_the_tables_of_each_release_end_up_as_the_migrations_make_them():
    schemas = []
    for path in STORED:
        with tarfile.open(path) as archive:
            schemas.append(Schema(Manifest.read(archive.extractfile(MANIFEST)).migrations))
    drop_all()
    migrate_to_latest()
    migrated = layout()

    for schema in [*schemas, Schema.in_database()]:
        with schema.built_in_place_of(Schema.in_database()):
            pass
        migrate_to_latest()

        built = layout()
        assert (list(built - migrated), list(migrated - built)) == ([], [])
