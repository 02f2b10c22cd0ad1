import json
from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from formcenter.management.base import Command as BaseCommand
from forms_app.actions.export_import import export_form
from forms_app.api.export_import import serialize_package
from identity.management import arguments


class Command(BaseCommand):
    help = "Print a form's draft, settings and dictionaries as the JSON that import_form reads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--form", type=UUID, required=True, metavar="UUID")
        add("--as", dest="user_id", type=arguments.user_id, required=True)
        add("--school", type=arguments.school_id_or_0, metavar="ID", help="0 for the platform")

    def handle(self, *, form: UUID, user_id: int, school: int | None, **options: Any) -> None:
        package = export_form(arguments.named_viewer(user_id, school), form)
        self.stdout.write(json.dumps(serialize_package(package), ensure_ascii=False, indent=2))
