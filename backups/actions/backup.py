import io
from collections.abc import Callable
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import IO

import orjson
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from backups.archive.checksummed_tar import Writer, writer
from backups.archive.manifest import MANIFEST, Manifest
from backups.archive.schema import Schema
from backups.archive.tables import snapshot
from formcenter.errors import Conflict

TABLES, FILES = "tables", "files"

Progress = Callable[[int], object]
"""Called with the number of rows or files that have just been done."""


@dataclass
class Contents:
    rows: int = 0
    files: int = 0
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return _("Rows: %(rows)d. Files: %(files)d.") % vars(self)


def back_up(output: IO[bytes], progress: Progress) -> Contents:
    contents = Contents()
    with writer(output) as archive, TemporaryFile("w+") as keys:
        with snapshot():
            schema = _installed_schema()
            archive.add(MANIFEST, io.BytesIO(orjson.dumps(Manifest.of(schema), option=orjson.OPT_INDENT_2)))
            for table in schema.tables.values():
                for number, (rows, chunk) in enumerate(table.chunks(), 1):
                    archive.add(f"{TABLES}/{table.name}/{number:06d}.jsonl.gz", io.BytesIO(chunk))
                    contents.rows += rows
                    progress(rows)
                keys.writelines(f"{key}\n" for key in table.file_keys())
        # A file is stored before its row and never changes, so files can be copied after the snapshot ends.
        keys.seek(0)
        for key in keys:
            _add_file(archive, key.rstrip("\n"), contents)
            progress(1)
    return contents


def _installed_schema() -> Schema:
    schema = Schema.in_database()
    if not schema.migrations:
        raise Conflict("no_database", _("The database is empty. Check FORMCENTER_DATA_DIR and DATABASE_URL."))
    schema.require_known()
    return schema


def _add_file(archive: Writer, key: str, contents: Contents) -> None:
    try:
        file = default_storage.open(key)
    except FileNotFoundError:
        # Erased since the snapshot, or lost. One lost file must not stop every backup.
        contents.warnings.append(_("The upload %(key)s is missing from the storage.") % {"key": key})
        return
    with file:
        archive.add(f"{FILES}/{key}", file)
    contents.files += 1
