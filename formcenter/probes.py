"""The probes of `check_connections` for the database, the data folder, storage, Redis and mail."""

import secrets
from collections.abc import Iterator
from tempfile import TemporaryFile

from django.conf import settings
from django.core import mail
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from formcenter.db.restoring import RESTORE_AGAIN, is_restore_unfinished
from formcenter.errors import ProbeFailed
from formcenter.monitoring.probe_runner import Probe


def probes() -> Iterator[Probe]:
    yield Probe("database", "DATABASE_URL", _database)
    yield Probe("data folder", "FORMCENTER_DATA_DIR", _data_folder)
    yield Probe("storage", "FORMCENTER_S3_*" if settings.S3_BUCKET else "FORMCENTER_DATA_DIR", _storage)
    if settings.REDIS_URL:
        yield Probe("Redis", "REDIS_URL", _redis)
    if settings.EMAIL_URL:
        yield Probe("mail", "EMAIL_URL", _mail)


def _database() -> str | None:
    executor = MigrationExecutor(connection)
    if not executor.recorder.has_table():
        return "It is empty: serve will make the tables."
    if is_restore_unfinished(connection):
        raise ProbeFailed(RESTORE_AGAIN)
    with connection.cursor() as cursor:  # changes nothing, but a replica refuses it
        cursor.execute("UPDATE django_migrations SET app = app WHERE id < 0")
    is_behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return "It is behind: serve will migrate it." if is_behind else None


def _data_folder() -> None:
    with TemporaryFile(dir=settings.DATA_DIR, buffering=0) as file:
        file.write(b"check")


def _storage() -> None:
    if settings.S3_BUCKET:  # on a write, some services would create a bucket whose name was mistyped
        default_storage.listdir(_random_name())
    content = secrets.token_bytes()
    name = default_storage.save(_random_name(), ContentFile(content))
    try:
        with default_storage.open(name) as file:
            if file.read() != content:
                raise ProbeFailed("A file comes back changed.")
    finally:
        default_storage.delete(name)


def _redis() -> None:
    """Not through the cache, which hides an outage."""
    import redis  # an extra

    with redis.Redis.from_url(settings.REDIS_URL) as store:
        store.set(_random_name(), "", ex=1)


def _mail() -> None:
    """Connects and logs in, and sends nothing."""
    with mail.get_connection():
        pass


def _random_name() -> str:
    return f"connection-check-{secrets.token_hex(8)}"
