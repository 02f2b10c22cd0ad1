from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from backups.actions.backup import Contents, Progress, back_up
from backups.management.base import ArchiveCommand
from formcenter.management.private_files import private_file


class Command(ArchiveCommand):
    help = "Write the database and the uploads to one archive. The service may go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a new .tar file")

    def handle(self, *, file: Path, **options: Any) -> None:
        if file.exists():
            raise CommandError(_("%(file)s already exists. Choose another name.") % {"file": file})

        def work(progress: Progress) -> Contents:
            with private_file(file) as output:
                return back_up(output, progress)

        self.run_and_report(work, **options)
