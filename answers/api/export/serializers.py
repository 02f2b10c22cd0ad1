from dataclasses import replace
from itertools import product
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from answers.api.counting import ReportQuerySerializer
from answers.api.pivots.serializers import PivotQuerySerializer
from answers.api.progress import PeriodQuerySerializer
from answers.api.reading import StaffItemSerializer
from answers.api.serializers import KnownSerializer, QuerySerializer, RevealSerializer
from answers.export.columns import Column
from answers.export.downloads import ExportRequest, omission
from answers.export.printing import MAX_PRINTED
from formcenter.api.serializers import Boolean, HexId, Serializer, Text
from spreadsheets.writing.downloads import SheetFormat

MAX_KEYS = 5000
MAX_NAME_PARTS = 3
FORMATS = ("xlsx", "csv", "zip")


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
    all_schools = Boolean(default=False, help_text="For the super admin, on a platform form: as in school 0.")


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


class ReportExportSerializer(ReportQuerySerializer, SheetFormatSerializer):
    pass


class PivotExportSerializer(PivotQuerySerializer, SheetFormatSerializer):
    mark_from = serializers.FloatField(
        required=False, allow_null=True, help_text="A workbook highlights the cells of at least this."
    )


class MissingExportSerializer(PeriodQuerySerializer, AllSchoolsSerializer, SheetFormatSerializer):
    class_id = HexId(required=False, allow_null=True)


class OmissionSerializer(Serializer):
    format = serializers.ChoiceField(FORMATS)
    reveal = serializers.BooleanField()
    msg = Text()


class ExportColumnSerializer(Serializer):
    key = Text()
    name = Text()
    standard = serializers.BooleanField(help_text="It is there when no columns are chosen.")
    files = serializers.BooleanField()
    sensitive = serializers.BooleanField()
    removed = serializers.BooleanField(help_text="Only older versions have its field.")
    left_out = serializers.SerializerMethodField(
        "omissions", help_text="What an export lacks of it, and when."
    )

    @extend_schema_field(OmissionSerializer(many=True))
    def omissions(self, column: Column) -> list[dict[str, object]]:
        return [
            {"format": file_format, "reveal": reveal, "msg": said}
            for file_format, reveal in product(FORMATS, (False, True))
            if (said := omission(replace(column, masked=column.sensitive and not reveal), file_format))
        ]


class PrintQuerySerializer(QuerySerializer, RevealSerializer):
    answer_ids = serializers.ListField(
        child=HexId(), required=False, allow_empty=False, max_length=MAX_PRINTED, help_text="Only these."
    )


class PrintedItemSerializer(StaffItemSerializer, KnownSerializer):
    pass


class PrintRunSerializer(Serializer):
    items = PrintedItemSerializer(many=True)
