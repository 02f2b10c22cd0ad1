from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection
from django.utils.translation import gettext as _

from backups.actions.backup import FILES, TABLES, Contents, Progress
from backups.archive.checksummed_tar import DamagedArchive, members, verify
from backups.archive.loading import run_in_bulk
from backups.archive.manifest import MANIFEST, FromLaterRelease, Manifest
from backups.archive.schema import Schema, migrate_to_latest
from formcenter.db.restoring import is_restore_unfinished
from formcenter.errors import Conflict
from formcenter.management.commands.migrate import migration_lock


def checked_manifest(path: Path) -> Manifest:
    """Check that the archive is intact and that this release can restore it, and return its manifest."""
    # Read first, because a later format may lay the rest out differently.
    manifest = _manifest_of(path)
    verify(path)
    if Schema(manifest.migrations).unknown():
        raise FromLaterRelease(manifest.release)
    return manifest


def restore(path: Path, progress: Progress) -> Contents:
    with migration_lock(connection):
        present = Schema.in_database()
        if not is_restore_unfinished(connection):
            _require_empty(present)
        manifest = checked_manifest(path)
        schema, contents = Schema(manifest.migrations), Contents(warnings=manifest.warnings())
        with _deleting_files_on_failure() as added, schema.built_in_place_of(present):
            _load_tables(path, schema, manifest, contents, progress)
            for key, size, content in _members_in(FILES, path):
                _store(key, size, content, added)
                contents.files += 1
                progress(1)
    migrate_to_latest()
    return contents


def _load_tables(
    path: Path, schema: Schema, manifest: Manifest, contents: Contents, progress: Progress
) -> None:
    """The rows are a consistent snapshot, so they may be loaded in any order."""

    def loads() -> Iterator[Callable[[], int]]:
        for name, _size, content in _members_in(TABLES, path):
            table = name.partition("/")[0]
            yield partial(schema.tables[table].load, manifest.columns[table], content.read())

    def count(rows: int) -> None:
        contents.rows += rows
        progress(rows)

    run_in_bulk(loads(), count)


def _members_in(folder: str, path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    for name, size, content in members(path):
        if name.startswith(f"{folder}/"):
            yield name.removeprefix(f"{folder}/"), size, content


def _manifest_of(path: Path) -> Manifest:
    with closing(members(path)) as entries:
        for name, _size, content in entries:
            if name == MANIFEST:
                return Manifest.read(content)
            break
    raise DamagedArchive(_("%(name)s cannot be read.") % {"name": MANIFEST})


def _require_empty(present: Schema) -> None:
    present.require_known()
    if table := present.table_with_data():
        message = _("The database already has data, in %(table)s. Restore into an empty one.")
        raise Conflict("not_empty", message % {"table": table})


def _store(key: str, size: int, content: IO[bytes], added: IO[str]) -> None:
    if default_storage.exists(key):
        if default_storage.size(key) == size:
            return  # a key is never reused, so the installation that is moving stored this file
        default_storage.delete(key)  # cut short when an earlier restore was killed
    added.write(f"{key}\n")
    file = File(content, key)
    file.size = size
    default_storage.save(key, file)


@contextmanager
def _deleting_files_on_failure() -> Iterator[IO[str]]:
    """Yields a file in which to list the keys of the added files."""
    with TemporaryFile("w+") as added:
        try:
            yield added
        except BaseException:
            added.seek(0)
            for key in added:
                default_storage.delete(key.rstrip("\n"))
            raise
