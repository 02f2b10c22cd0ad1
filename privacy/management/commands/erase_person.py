from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from formcenter.management.base import Command as BaseCommand
from identity.management import arguments
from identity.models import School
from identity.selectors.names import names_of
from privacy.actions.erasure import Erasure


class Command(BaseCommand):
    help = "Erase people for good, with every answer about them. It is logged."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("user_ids", type=arguments.user_id, nargs="+", metavar="USER_ID")
        add(
            "--school",
            type=arguments.school_id,
            metavar="ID",
            help="only from this school; by default from all",
        )
        add("--with-given", action="store_true", help="also the answers that they gave about other people")
        add("--dry-run", action="store_true", help="say what would go, and change nothing")
        add("--no-input", "--noinput", action="store_true", help="do not ask for confirmation")

    def handle(self, *, user_ids: list[int], school: int | None, with_given: bool, **options: Any) -> None:
        if school is not None and not School.objects.filter(id=school).exists():
            raise CommandError(_("There is no such school."))
        erasure = Erasure.for_operator(user_ids, school, with_given)
        for user_id, name in names_of(user_ids).items():
            self.stdout.write(f"{user_id}\t{name}")
        self.stdout.write(str(erasure.counts()))
        if options["dry_run"]:
            return
        if not (options["no_input"] or _confirmed()):
            raise CommandError(_("Nothing was erased."))
        erasure.run()
        self.stdout.write(_("Erased."))


def _confirmed() -> bool:
    try:
        return input(_("This cannot be undone. Type “yes” to go on:") + " ").strip() == "yes"
    except EOFError:
        return False
