from typing import Any

from rest_framework import serializers

from answers.api.progress import PeriodQuerySerializer
from answers.api.serializers import QuerySerializer, RevealSerializer
from answers.export.downloads import ExportRequest
from formcenter.api.serializers import Boolean, HexId, Serializer, Text
from spreadsheets.writing.downloads import SheetFormat

MAX_KEYS = 5000
MAX_NAME_PARTS = 3


def keys(help_text: str, most: int = MAX_KEYS, allow_empty: bool = False) -> serializers.ListField:
    return serializers.ListField(
        child=Text(max_length=100),
        required=False,
        allow_empty=allow_empty,
        max_length=most,
        help_text=help_text,
    )


class SheetFormatSerializer(Serializer):
    wire_names = {"sheet_format": "format"}

    sheet_format = serializers.ChoiceField(
        [each.value for each in SheetFormat], default=SheetFormat.XLSX.value
    )


class AllSchoolsSerializer(Serializer):
    all_schools = Boolean(default=False, help_text="For the super admin, on a platform form.")


class ExportRequestSerializer(QuerySerializer, RevealSerializer, AllSchoolsSerializer):
    """Validated data has all of this as `wanted`."""

    columns = keys("The keys of the columns, in order; by default the standard ones.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs = super().validate(attrs)
        names = attrs.keys() & {"form", "criteria", "columns", "reveal", "all_schools"}
        wanted = ExportRequest(**{name: attrs.pop(name) for name in names})
        return attrs | {"wanted": wanted}


class AnswerExportSerializer(ExportRequestSerializer, SheetFormatSerializer):
    pass


class AttachmentExportSerializer(ExportRequestSerializer):
    folder_by = keys("The columns that name the folders, outermost first.", MAX_NAME_PARTS, allow_empty=True)
    name_by = keys("The columns that name the files; by default the answer number.", MAX_NAME_PARTS)


class ReportExportSerializer(QuerySerializer, SheetFormatSerializer):
    pass


class MissingExportSerializer(PeriodQuerySerializer, AllSchoolsSerializer, SheetFormatSerializer):
    class_id = HexId(required=False, allow_null=True)


class ExportColumnSerializer(Serializer):
    key = Text()
    name = Text()
    standard = serializers.BooleanField(help_text="It is there when no columns are chosen.")
    files = serializers.BooleanField()
    sensitive = serializers.BooleanField()
    removed = serializers.BooleanField(help_text="Only older versions have its field.")
