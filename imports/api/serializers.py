from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from formcenter.api.serializers import Boolean, HexId, Integer, Serializer, Text
from formcenter.errors import Refusal
from imports.importers.registry import IMPORTERS, importer_for
from imports.jobs.column_mapping import letter, matching_problems
from imports.models import Import, State
from spreadsheets.reading.limits import MAX_COLUMNS
from spreadsheets.writing.downloads import SheetFormat


class IntoSerializer(Serializer):
    kind = serializers.ChoiceField(list(IMPORTERS))
    target = Text(
        required=False, allow_blank=True, max_length=200, help_text="A form's uuid, or a dictionary's code."
    )


class ImportTemplateSerializer(IntoSerializer):
    wire_names = {"sheet_format": "format"}

    sheet_format = serializers.ChoiceField(list(SheetFormat), default=SheetFormat.XLSX)


class NewImportSerializer(IntoSerializer):
    file = serializers.FileField(allow_empty_file=True, help_text=".xlsx, .xls or CSV.")


class ImportMatchSerializer(Serializer):
    sheet = Text(required=False, allow_blank=True, max_length=200)
    header_row = Integer(required=False, min_value=1)
    columns = serializers.ListField(
        child=Text(allow_null=True, max_length=100),
        required=False,
        max_length=MAX_COLUMNS,
        help_text="A target's key or null for each column, from A on. Without it they are matched afresh.",
    )


class ImportStartSerializer(Serializer):
    skip_bad_rows = Boolean(default=False)


class ImportColumnSerializer(Serializer):
    letter = Text()
    heading = Text(allow_blank=True)
    key = Text(allow_null=True)
    samples = serializers.ListField(child=Text())


class ImportTargetSerializer(Serializer):
    key = Text()
    label = Text()  # type: ignore[assignment]
    required = Boolean()  # type: ignore[assignment]


class ImportPreviewSerializer(Serializer):
    sheets = serializers.ListField(child=Text(allow_blank=True))
    sheet = Text(allow_blank=True)
    header_row = Integer()
    columns = ImportColumnSerializer(many=True)
    targets = ImportTargetSerializer(many=True)
    problems = serializers.ListField(child=Text(), help_text="Why it cannot be started as it is matched.")


class ImportProblemSerializer(Serializer):
    row = Integer()
    column = Text(allow_null=True)
    heading = Text(allow_blank=True)
    msg = Text()


class ListedImportSerializer(Serializer):
    id = HexId()
    kind = serializers.ChoiceField(list(IMPORTERS))
    target = Text(allow_blank=True)
    target_name = Text()
    file_name = Text()
    state = serializers.ChoiceField(State.values)
    rows = Integer()
    progress = Integer(help_text="How many rows have been through the checking, or the writing.")
    new_rows = Integer(help_text="The good rows that the last check found to be new.")
    bad_rows = Integer()
    added = Integer()
    updated = Integer()
    unchanged = Integer()
    skipped = Integer()
    problem_count = Integer()
    failure = Text(allow_blank=True)
    passwords = serializers.SerializerMethodField("newcomers", help_text="How many got a first password.")
    uploaded_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField()

    def newcomers(self, job: Import) -> int:
        return len(job.newcomers)


class ImportSerializer(ListedImportSerializer):
    problems = ImportProblemSerializer(many=True, help_text="The first 1,000.")
    preview = serializers.SerializerMethodField()

    @extend_schema_field(ImportPreviewSerializer)
    def get_preview(self, job: Import) -> Any:
        samples = job.samples or [[] for _heading in job.headings]
        columns = [
            {
                "letter": letter(column),
                "heading": heading,
                "key": job.columns[column],
                "samples": samples[column],
            }
            for column, heading in enumerate(job.headings)
        ]
        preview = {"sheets": job.sheets, "sheet": job.sheet, "header_row": job.header_row, "columns": columns}
        try:
            importer = importer_for(self.context["viewer"], job)
            preview |= {
                "targets": importer.targets,
                "problems": list(matching_problems(importer, job.columns)),
            }
        except Refusal as refusal:  # the form has closed since, say
            preview |= {"targets": [], "problems": [refusal.message]}
        return ImportPreviewSerializer(preview).data
