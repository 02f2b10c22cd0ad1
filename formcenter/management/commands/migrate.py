import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.core.management.commands import migrate
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper

from formcenter.db.restoring import RESTORE_AGAIN, is_restore_unfinished


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        connection = connections[options["database"]]
        with migration_lock(connection):
            if connection.vendor == "mysql":
                require_utf8mb4(connection)
            if is_restore_unfinished(connection):
                raise CommandError(RESTORE_AGAIN)
            super().handle(*args, **options)


@contextmanager
def migration_lock(connection: BaseDatabaseWrapper) -> Iterator[None]:
    """Services often start at the same moment. Both kinds of lock are released when their process ends."""
    if connection.vendor != "mysql":
        with (settings.DATA_DIR / "migrate.lock").open("wb") as lock_file:
            fcntl.flock(lock_file, fcntl.LOCK_EX)
            yield
        return
    lock = "CONCAT('migrate ', LEFT(DATABASE(), 56))"
    with connection.cursor() as cursor:
        cursor.execute(f"DO GET_LOCK({lock}, -1)")
        try:
            yield
        finally:
            cursor.execute(f"DO RELEASE_LOCK({lock})")


def require_utf8mb4(connection: BaseDatabaseWrapper) -> None:
    """Tables take the database's character set, and MySQL's `utf8` cannot hold 𠮷 or an emoji."""
    with connection.cursor() as cursor:
        # Not @@character_set_database: that was read when we connected, before we waited for the lock.
        cursor.execute(
            "SELECT default_character_set_name FROM information_schema.schemata "
            "WHERE schema_name = DATABASE()"
        )
        [(character_set,)] = cursor.fetchall()
        if character_set == "utf8mb4":
            return
        if connection.introspection.table_names(cursor):
            raise CommandError(
                f"The database's character set is {character_set}, which cannot hold every name. "
                "Convert it and its tables to utf8mb4, or start with an empty database."
            )
        cursor.execute("ALTER DATABASE CHARACTER SET utf8mb4")
