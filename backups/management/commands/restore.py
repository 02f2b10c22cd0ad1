from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from backups.actions.restore import checked_manifest, restore
from backups.management.base import ArchiveCommand


class Command(ArchiveCommand):
    help = "Load a backup of this or an earlier release into an empty database. Stop the service first."
    checks_restore_itself = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--check", action="store_true", help="only check that the archive is whole")

    def handle(self, *, file: Path, check: bool, **options: Any) -> None:
        try:
            if check:
                message = _("The backup is whole. Release %(release)s made it at %(made_at)s.")
                self.stdout.write(message % vars(checked_manifest(file)))
            else:
                self.run_and_report(partial(restore, file), **options)
        except OSError as error:
            raise CommandError(f"{error.filename or file}: {error.strerror or error}") from None
