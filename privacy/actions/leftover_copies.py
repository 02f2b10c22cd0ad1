"""Removing the copies that outlive a deleted row: its files, cached counts, and SQLite's own files."""

import logging
import time
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.cache import caches
from django.core.cache.backends.filebased import FileBasedCache
from django.db import connection

from answers.actions.files import sweep_unattached
from formcenter.db.transactions import sqlite_write_lock

logger = logging.getLogger(__name__)

TRIES, WAIT_MS = 10, 100
MAX_NIGHTLY_COMPACT_BYTES = 1024 * settings.MB


def remove_leftovers() -> None:
    """Call it after anything was erased."""
    if connection.vendor == "sqlite":
        _compact_flag().touch()  # first, because the storage may be down
    sweep_unattached()
    # Redis drops an entry when it expires, within a minute. A cache file stays until it is read again.
    if isinstance(cache := caches["default"], FileBasedCache):
        cache.clear()
    if connection.vendor == "sqlite":
        _truncate_wal()


def compact(force: bool = False) -> None:
    """Rewrites SQLite's file, while writers wait.

    `secure_delete` zeroes a deleted row, but not the odd copy that an earlier move between pages left behind.
    """
    if connection.vendor != "sqlite" or not (force or _compact_flag().exists()):
        return
    if not force and Path(connection.settings_dict["NAME"]).stat().st_size > MAX_NIGHTLY_COMPACT_BYTES:
        logger.warning("The database is too large to compact unasked. Run `erase_expired --compact`.")
        return
    with sqlite_write_lock(), connection.cursor() as cursor:
        cursor.execute("VACUUM")
        if _truncate_wal():
            _compact_flag().unlink(missing_ok=True)


def _compact_flag() -> Path:
    return Path(settings.DATA_DIR, "compact-tonight")


def _truncate_wal() -> bool:
    """Writers wait while the checkpoint waits for readers, so each try is short."""
    with closing(connection.copy()) as own, own.cursor() as cursor:
        cursor.execute(f"PRAGMA busy_timeout={WAIT_MS}")
        for _ in range(TRIES):
            busy, *_pages = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if not busy:
                return True
            time.sleep(WAIT_MS / 1000)
    logger.warning("A long read keeps erased data in SQLite's log. The nightly job will try again.")
    return False
