from argparse import ArgumentParser
from typing import Any

from identity.management import arguments
from imports.importers.dictionary import DictionaryImporter
from imports.management.base import ImportCommand


class Command(ImportCommand):
    help = "Add, relabel or disable a dictionary's items, with one person's rights."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--code", required=True, help="a code that no dictionary has yet makes one")
        add("--as", dest="user_id", type=arguments.user_id, required=True)
        add("--school", type=arguments.school_id_or_0, metavar="ID", help="0 for the platform")
        super().add_arguments(parser)

    def importer(self, **options: Any) -> DictionaryImporter:
        return DictionaryImporter(
            arguments.named_viewer(options["user_id"], options["school"]), options["code"]
        )
