from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO, Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from identity.actions.first_passwords import show_first_passwords
from identity.actions.handout import by_class
from identity.actions.records import PersonKey, SavedPerson, normalize_number
from identity.management import arguments
from identity.models import Person
from identity.selectors.login_modes import uses_passwords
from imports.actions.command_runs import run_of, write_in_run
from imports.importers.base import Importer, WriteResult
from imports.importers.people.importer import PeopleImporter
from imports.importers.preview import Choices
from imports.jobs.validation import Report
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
        person: dict[str, Any] = {"action": "append", "default": [], "type": _person, "metavar": "NUMBER"}
        add("--rename", **person, help="confirm that this person's name has changed; or #ID")
        add("--rename-all", action="store_true", help="confirm every change of name")
        add("--left", **person, help="remove this pupil, who is missing from the list; or #ID")
        super().add_arguments(parser)

    def choices(self, **options: Any) -> Choices:
        of_people = {
            "renames": options["rename"],
            "rename_all": options["rename_all"],
            "left": options["left"],
        }
        return replace(super().choices(**options), **of_people)

    def review(self, report: Report, **options: Any) -> None:
        super().review(report, **options)
        ticked = sum(entry.ticked for each in report.changes if each.key == "left" for entry in each.entries)
        if ticked < len(set(options["left"])):
            raise CommandError(
                _("Nothing was written. --left takes only pupils who are missing from the list.")
            )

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
        path, people = options["passwords"], list[SavedPerson]()
        # An earlier file may hold the only copy, so it is never overwritten.
        with open_private(path, "xb") if path else nullcontext() as file:
            try:
                people.extend(chain.from_iterable(committed))
            finally:
                self._hand_out(by_class(importer.viewer.school_id, people), file)

    def _hand_out(self, people: Sequence[SavedPerson], file: IO[bytes] | None) -> None:
        if file:
            file.writelines(csv_chunks(password_book(people)))
            return
        for person in people:
            self.stdout.write(f"{person.name}\t{person.login_name}\t{person.first_password}")


def _person(typed: str) -> PersonKey:
    return arguments.user_id(typed[1:]) if typed.startswith("#") else normalize_number(typed)
