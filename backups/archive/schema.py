"""The tables as some release had them. They come from its migrations, never from today's models."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils.translation import gettext as _

from backups.archive.tables import Table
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
        return cls(sorted(key for key in applied if key[0] not in THIRD_PARTY_APPS))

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
    def _models(self) -> list[type[Model]]:
        models = self._loader.project_state(self.migrations).apps.get_models(include_auto_created=True)
        return list(filter(_is_ours, models))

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

    def build_in_place_of(self, present: "Schema") -> None:
        """Rebuild an empty database with this schema. It drops every table: not all migrations reverse."""
        if present == self:
            return
        _drop([MigrationRecorder.Migration, *present._models, *apps.get_models(include_auto_created=True)])
        if connection.vendor == "mysql":
            require_utf8mb4(connection)
        executor = MigrationExecutor(connection)
        graph = executor.loader.graph
        needed = dict.fromkeys(step for key in self.migrations for step in graph.forwards_plan(key))
        executor.migrate(self.migrations, plan=[(graph.nodes[step], False) for step in needed])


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
