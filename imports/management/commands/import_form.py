from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.files import File
from django.core.management.base import CommandError
from django.db import transaction
from django.utils.translation import gettext as _

from formcenter.api.parsers import StrictJSONParser
from formcenter.api.serializers import camel_case, parse
from formcenter.db.transactions import writing
from formcenter.management.base import Command as BaseCommand
from forms_app.actions.drafting import FormOptions
from forms_app.actions.export_import import Package, import_form
from forms_app.api.export_import import parse_package
from forms_app.models import Audience
from identity.management import arguments
from identity.permissions import Viewer
from imports.actions.form_import import FormFile, definition_of, propose_form
from imports.api.form_import_serializers import SheetChoicesSerializer
from imports.form_import.proposal import Proposal

AS_IN_THE_API = ("name", "code", "audience", "sheet", "header_row", "types", "language")


class Command(BaseCommand):
    help = "Make a draft form from a table, an XLSForm or an exported definition, with one person's rights."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE", help=".xlsx, .xls or CSV; or .json from export_form")
        add("--as", dest="user_id", type=arguments.user_id, required=True)
        add("--school", type=arguments.school_id_or_0, metavar="ID", help="0 for the platform")
        add("--dry-run", action="store_true", help="show the fields and remarks, and keep nothing")
        add("--name")
        add("--code")
        add("--audience", nargs="+", choices=Audience.values)
        add("--manage", action="store_true", help="make that person a manager of the form")
        add("--classes", nargs="+", type=UUID, default=(), metavar="ID", help="the classes of its roster")
        add("--sheet", metavar="TITLE", help="of a table; by default the first")
        add("--header-row", type=int, metavar="N", help="of a table; by default it is found")
        add("--types", metavar="B=text,F=", help="of a table: a column's type, or none to leave it out")
        add("--language", help="of an XLSForm")

    def handle(self, *, file: Path, user_id: int, school: int | None, dry_run: bool, **options: Any) -> None:
        viewer = arguments.named_viewer(user_id, school)
        given = {camel_case(name): options[name] for name in AS_IN_THE_API if options[name] is not None}
        try:
            with file.open("rb") as opened:
                package = self._package(viewer, File(opened, file.name), parse(SheetChoicesSerializer, given))
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror or error}") from None
        with writing():  # a dry run meets every check of a real one, a code in use too
            imported = import_form(viewer, package, FormOptions.pop_from(options))
            transaction.set_rollback(dry_run)
        for field in (field for group in imported.form.groups for field in group["fields"]):
            self.stdout.write("\t".join(_described(field)))
        for code, arrival in imported.dicts.items():
            self.stdout.write(f"dict:{code}\t{arrival}")
        made = _("Made the draft %(code)s: %(uuid)s") % {
            "code": imported.form.code,
            "uuid": imported.form.uuid.hex,
        }
        self.stdout.write(_("Nothing was written.") if dry_run else made)

    def _package(self, viewer: Viewer, file: File, choices: dict[str, Any]) -> Package:
        if str(file.name).lower().endswith(".json"):
            replaced = {name: choices[name] for name in choices.keys() & {"name", "code", "audience"}}
            return parse_package(StrictJSONParser().parse(file), replaced)
        form_file = FormFile(file, **choices)
        proposal = propose_form(viewer, form_file)
        self._remark(proposal)
        return Package(definition_of(proposal, form_file), [])

    def _remark(self, proposal: Proposal) -> None:
        for remark in proposal.remarks:
            place = " ".join(filter(None, [remark.sheet, remark.column, ",".join(map(str, remark.rows))]))
            self.stderr.write(f"{place}\t{remark.message}", str)


def _described(field: dict[str, Any]) -> Iterator[str]:
    yield from (field["key"], field["type"], " ".join(field["label"].split()))
    if isinstance(options := field.get("options"), list):
        yield "、".join(option["label"] for option in options[:20]) + "…" * (len(options) > 20)
