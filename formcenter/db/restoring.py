"""The mark on a database whose tables a restore has begun to fill."""

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.recorder import MigrationRecorder

UNFINISHED_RESTORE = ("backups", "unfinished_restore")
"""Recorded in place of all migrations while a restore fills the tables."""
RESTORE_AGAIN = "A restore did not finish. Run it again, or start with an empty database."


def is_restore_unfinished(connection: BaseDatabaseWrapper) -> bool:
    return list(MigrationRecorder(connection).applied_migrations()) == [UNFINISHED_RESTORE]
