from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from formcenter.management.base import Command as BaseCommand
from privacy.actions.leftover_copies import compact
from privacy.actions.retention import erase_expired


class Command(BaseCommand):
    help = "Erase the answers that are past their form's retention period, as the nightly job does."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--compact", action="store_true", help="then rewrite SQLite's file; submits wait meanwhile"
        )

    def handle(self, **options: Any) -> None:
        self.stdout.write(_("Answers erased: %(count)d.") % {"count": erase_expired()})
        if options["compact"]:
            compact(force=True)
