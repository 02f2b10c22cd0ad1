"""The first member of an archive: what wrote it, and how to read the rest."""

from dataclasses import dataclass
from typing import IO, Self

import orjson
from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from backups.archive.checksummed_tar import DamagedArchive
from backups.archive.schema import Migrations, Schema
from formcenter import __version__
from formcenter.errors import Conflict

MANIFEST = "manifest.json"
FORMAT = 1


class FromLaterRelease(Conflict):
    def __init__(self, release: str) -> None:
        message = _("This backup is from a later release (%(release)s). Upgrade Form Center first.")
        super().__init__("later_release", message % {"release": release})


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format: int
    release: str
    made_at: str
    time_zone: str
    key_check: str
    """Shows whether the secret key is the same, without revealing it."""
    migrations: Migrations
    columns: dict[str, list[str]]
    """By table, in the order of a row's values."""

    @classmethod
    def of(cls, schema: Schema) -> Self:
        now = timezone.localtime().isoformat(timespec="seconds")
        columns = {name: list(table.fields) for name, table in schema.tables.items()}
        return cls(
            format=FORMAT,
            release=__version__,
            made_at=now,
            time_zone=settings.TIME_ZONE,
            key_check=_key_check(),
            migrations=schema.migrations,
            columns=columns,
        )

    @classmethod
    def read(cls, content: IO[bytes]) -> Self:
        try:
            data = orjson.loads(content.read())
            if data["format"] > FORMAT:
                raise FromLaterRelease(data["release"])
            manifest = cls(**data | {"migrations": [(app, name) for app, name in data["migrations"]]})
        except (ValueError, TypeError, KeyError):
            raise DamagedArchive(_("%(name)s cannot be read.") % {"name": MANIFEST}) from None
        return manifest

    def warnings(self) -> list[str]:
        found = []
        if self.key_check != _key_check():
            found.append(_("The secret key is not the backup's: a retried submit may count twice."))
        if self.time_zone != settings.TIME_ZONE:
            found.append(_("The backup's TIME_ZONE was %(zone)s.") % {"zone": self.time_zone})
        return found


def _key_check() -> str:
    return salted_hmac("backup", "key check", algorithm="sha256").hexdigest()[:16]
