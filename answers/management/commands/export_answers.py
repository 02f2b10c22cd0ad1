from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management.base import CommandError
from django.utils.translation import gettext as _
from tqdm import tqdm

from answers.api.export.serializers import AnswerExportSerializer, AttachmentExportSerializer
from answers.export.downloads import export_answers, export_attachments
from answers.models import Status
from formcenter.api.parsers import read_json
from formcenter.api.serializers import camel_case, parse
from formcenter.management.base import Command as BaseCommand
from formcenter.management.private_files import private_file
from identity.management import arguments

AS_IN_THE_API = ("status", "columns", "folder_by", "name_by", "reveal", "all_schools")


def _keys(text: str) -> list[str]:
    return [key.strip() for key in text.split(",")]


class Command(BaseCommand):
    help = (
        "Write a form's answers to a file, with one person's rights and scope. It is logged under their name."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE", help=".xlsx, .csv, or .zip for the attachments too")
        add("--form", type=UUID, required=True, metavar="UUID")
        add("--as", dest="user_id", type=arguments.user_id, required=True, metavar="USER_ID")
        add(
            "--school",
            type=arguments.school_id_or_0,
            metavar="ID",
            help="by default the person's current one",
        )
        add("--all-schools", action="store_true", help="for the super admin, on a platform form")
        add("--status", choices=Status.values)
        add("--filters", default="[]", metavar="JSON", help="a list of filters, as the API takes them")
        add("--columns", type=_keys, metavar="KEY,…", help="only these columns, in this order")
        add("--folder-by", type=_keys, metavar="KEY,…", help="the columns that name a zip's folders")
        add("--name-by", type=_keys, metavar="KEY,…", help="the columns that name a zip's files")
        add("--reveal", action="store_true", help="do not mask sensitive values")

    def handle(self, *, file: Path, form: UUID, user_id: int, school: int | None, **options: Any) -> None:
        viewer = arguments.named_viewer(user_id, school)
        body = {"formUuid": form.hex, "filters": read_json(options["filters"].encode())}
        body |= {camel_case(name): options[name] for name in AS_IN_THE_API if options[name]}
        match file.suffix.lower():
            case ".zip":
                download = export_attachments(viewer, **parse(AttachmentExportSerializer, body))
            case ".xlsx" | ".csv" as ending:
                download = export_answers(
                    viewer, **parse(AnswerExportSerializer, body | {"format": ending[1:]})
                )
            case _:
                raise CommandError(_("The file's name must end in .xlsx, .csv or .zip."))
        quiet = not options["verbosity"]
        progress = tqdm(desc=file.name, unit="B", unit_scale=True, file=self.stderr._out, disable=quiet)
        with progress, private_file(file) as output:
            for chunk in download.chunks:
                progress.update(output.write(chunk))
        for sentence in download.left_out:
            self.stderr.write(sentence)
