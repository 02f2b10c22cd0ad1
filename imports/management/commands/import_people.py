from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from identity.actions.first_passwords import show_first_passwords
from identity.actions.records import SavedPerson
from identity.management import arguments
from identity.models import Person
from identity.selectors.login_modes import uses_passwords
from imports.actions.command_runs import run_of, write_in_run
from imports.importers.base import Importer, WriteResult
from imports.importers.people import PeopleImporter
from imports.jobs.workbooks import password_book
from imports.management.base import ImportCommand, open_private
from spreadsheets.writing.csv_text import csv_chunks


class Command(ImportCommand):
    help = "Add and update a school's people, with their roles, classes and guardians."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--school", type=arguments.school_id, required=True, metavar="ID")
        add("--as", dest="user_id", type=arguments.user_id, help="by default the first super admin")
        add("--passwords", type=Path, metavar="FILE.csv", help="a new file for first passwords; else printed")
        super().add_arguments(parser)

    def importer(self, **options: Any) -> PeopleImporter:
        super_admins = Person.objects.filter(super_admin=True, is_active=True).order_by("id")
        user_id = options["user_id"] or super_admins.values_list("id", flat=True).first()
        if user_id is None:
            raise CommandError(_("There is no super admin yet. Run create_super_admin, or give --as."))
        return PeopleImporter(arguments.named_viewer(user_id, options["school"]), "")

    def write_chunk(self, importer: Importer[Any], chunk: Sequence[Any]) -> WriteResult:
        return write_in_run(self.run, importer, chunk) if self.run else importer.write(chunk)

    def report_passwords(
        self, importer: Importer[Any], committed: Iterator[Sequence[SavedPerson]], **options: Any
    ) -> None:
        """Starts with those of an earlier run, whose output may have been lost."""
        self.run = run_of(importer, options["file"]) if uses_passwords() else None
        if self.run:
            importer.password_seed = self.run.password_seed
            earlier = show_first_passwords(importer.viewer, self.run.newcomers, self.run.password_seed)
            committed = chain([earlier], committed)
        if options["passwords"] is None:
            for people in committed:
                for person in people:
                    self.stdout.write(f"{person.name}\t{person.login_name}\t{person.first_password}")
            return
        with open_private(options["passwords"], "xb") as file:  # an earlier one may hold the only copy
            for chunk in csv_chunks(password_book(committed)):
                file.write(chunk)
                file.flush()
