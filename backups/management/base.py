from collections.abc import Callable
from typing import Any

from django.core.management.base import CommandError
from django.db import DatabaseError
from django.utils.translation import gettext as _
from tqdm import tqdm

from backups.actions.backup import Contents, Progress
from formcenter.management.base import Command


class ArchiveCommand(Command):
    def run_and_report(self, work: Callable[[Progress], Contents], **options: Any) -> None:
        # With `disable=None` it shows only on a terminal, so that cron has nothing to mail.
        hidden = None if options["verbosity"] else True
        try:
            with tqdm(unit="", unit_scale=True, file=self.stderr._out, disable=hidden, leave=False) as bar:
                contents = work(bar.update)
        except DatabaseError as error:
            raise CommandError(_("The database failed: %(cause)s") % {"cause": error}) from None
        for warning in contents.warnings:
            self.stderr.write(warning, self.style.WARNING)
        if options["verbosity"]:
            self.stdout.write(str(contents))
