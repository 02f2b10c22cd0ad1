"""The tables as some release had them. They come from its migrations, never from today's models."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import Model
from django.utils.translation import gettext as _

from backups.archive.loading import tables_then_indexes
from backups.archive.tables import Table
from formcenter.db.restoring import UNFINISHED_RESTORE
from formcenter.errors import Conflict
from formcenter.management.commands.migrate import require_utf8mb4

Migrations = list[tuple[str, str]]

THIRD_PARTY_APPS = {"admin", "auth", "contenttypes", "django_cas_ng", "sessions"}
"""Not backed up: they hold only logins, and rows that `migrate` writes by itself."""
TEMPORARY_MODELS = {"imports.Import"}


@dataclass(frozen=True)
class Schema:
    migrations: Migrations

    @classmethod
    def in_database(cls) -> Self:
        """The schema of our own apps, by the migrations that are recorded as applied."""
        applied = MigrationRecorder(connection).applied_migrations()
        return cls(
            sorted(key for key in applied if key[0] not in THIRD_PARTY_APPS and key != UNFINISHED_RESTORE)
        )

    @cached_property
    def _loader(self) -> MigrationLoader:
        return MigrationLoader(None)

    def unknown(self) -> Migrations:
        return [key for key in self.migrations if key not in self._loader.graph.nodes]

    def require_known(self) -> None:
        for app, name in self.unknown():
            message = _("The database is of a later release: this one has no migration %(name)s.")
            raise Conflict("later_release", message % {"name": f"{app}.{name}"})

    @cached_property
    def _with_third_parties(self) -> Migrations:
        """Their tables are as they are today, since a backup has nothing for them."""
        graph = self._loader.graph
        theirs = [key for key in graph.leaf_nodes() if key[0] in THIRD_PARTY_APPS and self.migrations]
        return list(
            dict.fromkeys(step for key in self.migrations + theirs for step in graph.forwards_plan(key))
        )

    @cached_property
    def _state(self) -> ProjectState:
        return self._loader.project_state(self._with_third_parties)

    @cached_property
    def _models(self) -> list[type[Model]]:
        return list(filter(_is_ours, self._state.apps.get_models(include_auto_created=True)))

    @cached_property
    def tables(self) -> dict[str, Table]:
        """The tables that a backup holds."""
        tables = map(Table, filter(_is_backed_up, self._models))
        return {table.name: table for table in sorted(tables, key=lambda table: table.name)}

    def table_with_data(self) -> str | None:
        """The current models' tables are checked too, in case the record of migrations is lost."""
        current = (
            model._meta.db_table for model in apps.get_models() if _is_ours(model) and _is_backed_up(model)
        )
        with connection.cursor() as cursor:
            for table in _existing([*self.tables, *current]):
                cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
                if cursor.fetchone():
                    return table
        return None

    @contextmanager
    def built_in_place_of(self, present: "Schema") -> Iterator[None]:
        """Replaces every table with this schema's, for the block to fill. If it fails, they are empty again.

        MySQL cannot roll tables back. So the record of migrations says that they are unfinished until they
        are whole: no service starts on them, and the next restore may drop them.
        """
        try:
            with self._replacing(present):
                yield
        except BaseException:
            with suppress(DatabaseError), present._replacing(self):
                pass
            raise

    @contextmanager
    def _replacing(self, other: "Schema") -> Iterator[None]:
        if connection.vendor == "mysql":
            require_utf8mb4(connection)
        _record([UNFINISHED_RESTORE])
        _drop([*other._models, *self._models, *apps.get_models(include_auto_created=True)])
        with tables_then_indexes(self._state.apps.get_models()):
            yield
        _record(self._with_third_parties)


def migrate_to_latest() -> None:
    call_command("migrate", interactive=False, verbosity=0)


def _is_ours(model: type[Model]) -> bool:
    return not model._meta.proxy and model._meta.app_label not in THIRD_PARTY_APPS


def _is_backed_up(model: type[Model]) -> bool:
    return model._meta.label not in TEMPORARY_MODELS


def _existing(tables: Iterable[str]) -> list[str]:
    existing = connection.introspection.table_names()
    return [table for table in dict.fromkeys(tables) if table in existing]


def _drop(models: Iterable[type[Model]]) -> None:
    with connection.constraint_checks_disabled(), connection.cursor() as cursor:
        for table in _existing(model._meta.db_table for model in models):
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}")


def _record(migrations: Migrations) -> None:
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with transaction.atomic():
        recorder.flush()
        recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in migrations)
