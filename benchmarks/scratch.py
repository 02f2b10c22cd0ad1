"""A data folder and a database that exist for one run. No installation's data is ever touched."""

import os
import secrets
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import django
from django.core.management import call_command
from django.db import connection

OUTSIDE_SERVICES = (
    "REDIS_URL",
    "FORMCENTER_S3_BUCKET",
    "CAS_SERVER_URL",
    "USERBASE_URL",
    "EMAIL_URL",
    "FORMCENTER_DIRECTORY_CLASS",
)
APP_KEY, APP_SECRET = "benchmark", secrets.token_hex()


def set_up_django(folder: str, database_url: str) -> None:
    """Through the environment, so that the server and any other child process get the same settings."""
    os.environ.update(
        dict.fromkeys(OUTSIDE_SERVICES, ""),
        DJANGO_SETTINGS_MODULE="benchmarks.settings",
        DATABASE_URL=database_url,
        FORMCENTER_DATA_DIR=folder,
        FORMCENTER_TRUSTED_APPS=f"{APP_KEY}:{APP_SECRET}",
        FORMCENTER_WEBHOOK_HOSTS="127.0.0.1",
    )
    django.setup()


@contextmanager
def scratch_database(mysql_url: str | None) -> Iterator[str]:
    """Gives the database's name and version."""
    with tempfile.TemporaryDirectory(prefix="formcenter-benchmark-") as folder:
        if mysql_url is None:
            set_up_django(folder, "")
            call_command("migrate", verbosity=0)
            yield f"SQLite {sqlite3.sqlite_version}"
            return
        name = f"formcenter_benchmark_{secrets.token_hex(4)}"
        set_up_django(folder, urlsplit(mysql_url)._replace(path=f"/{name}").geturl())
        version = _on_the_server(f"CREATE DATABASE {name} CHARACTER SET utf8mb4")
        try:
            call_command("migrate", verbosity=0)
            yield f"MySQL {version}"
        finally:
            connection.close()
            _on_the_server(f"DROP DATABASE {name}")


@contextmanager
def second_database() -> Iterator[str]:
    """Gives a `DATABASE_URL` of the same kind as this run's, for a server with a data folder of its own."""
    if connection.vendor == "sqlite":
        yield ""
        return
    name = f"{connection.settings_dict['NAME']}_second"
    _on_the_server(f"CREATE DATABASE {name} CHARACTER SET utf8mb4")
    try:
        yield urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    finally:
        _on_the_server(f"DROP DATABASE {name}")


def _on_the_server(statement: str) -> str:
    """Run it outside any database, and give the server's version."""
    server = connection.copy()
    server.settings_dict["NAME"] = ""
    with closing(server), server.cursor() as cursor:
        cursor.execute(statement)
        cursor.execute("SELECT VERSION()")
        return str(cursor.fetchone()[0])
