from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from identity.management import arguments
from imports.importers.answers import AnswerImporter
from imports.management.base import ImportCommand


class Command(ImportCommand):
    help = "Add answers to a form, with one person's rights and as their submits."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--form", type=UUID, required=True, metavar="UUID")
        add("--as", dest="user_id", type=arguments.user_id, required=True)
        add("--school", type=arguments.school_id, metavar="ID", help="by default the person's current one")
        super().add_arguments(parser)

    def importer(self, **options: Any) -> AnswerImporter:
        return AnswerImporter(
            arguments.named_viewer(options["user_id"], options["school"]), options["form"].hex
        )
