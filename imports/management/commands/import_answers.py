from argparse import ArgumentParser
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from identity.management import arguments
from imports.importers.base import Importer
from imports.importers.preview import Choices
from imports.importers.registry import IMPORTERS
from imports.management.base import ImportCommand


class Command(ImportCommand):
    help = "Add answers to a form, correct them or prefill them, with one person's rights and in their name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--form", type=UUID, required=True, metavar="UUID")
        add("--as", dest="user_id", type=arguments.user_id, required=True)
        add("--school", type=arguments.school_id, metavar="ID", help="by default the person's current one")
        mode = parser.add_mutually_exclusive_group().add_argument
        mode("--update", action="store_true", help="change the answers that are there, and add the others")
        mode("--prefill", action="store_true", help="a row is what its subject's form starts with")
        add("--clear-empty", action="store_true", help="with --update, an empty cell removes the value")
        super().add_arguments(parser)

    def importer(self, **options: Any) -> Importer[Any]:
        if options["clear_empty"] and not options["update"]:
            raise CommandError(_("--clear-empty needs --update."))
        viewer = arguments.named_viewer(options["user_id"], options["school"])
        kind = next((mode for mode in ("update", "prefill") if options[mode]), "answers")
        return IMPORTERS[kind](viewer, options["form"].hex)

    def choices(self, **options: Any) -> Choices:
        return replace(super().choices(**options), empty_cells=options["clear_empty"])
