"""The API that turns a sheet of marks into a lookup form."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.progress import MissingPersonSerializer
from formcenter.api.serializers import HexId, Integer, Serializer, Text, parse
from forms_app.api.forms import AuthorView
from forms_app.api.serializers import FormSerializer
from forms_app.fields.inputs import Name
from forms_app.fields.limits import MAX_ROSTER
from forms_app.permissions import rights_on
from forms_app.schema.settings_validation import Moment
from identity.models.roles import platform_id
from imports.actions.marks import MarksFile, propose_marks, publish_marks
from imports.form_import.marks.columns import cell_at
from imports.jobs.sheets import sample


@extend_schema_field({"type": "string", "example": "5=1042,9="})
class PupilPicks(Text):
    def to_internal_value(self, data: Any) -> Any:
        picks = {}
        for pair in super().to_internal_value(data).split(","):
            row, equals, user_id = (part.strip() for part in pair.partition("="))
            if not (equals and platform_id(row) and (not user_id or platform_id(user_id))):
                raise serializers.ValidationError(_("Write it like %(example)s.") % {"example": "5=1042,9="})
            picks[platform_id(row)] = platform_id(user_id) if user_id else None
        return picks


@extend_schema_field({"type": "string", "example": "D,E,F"})
class Letters(Text):
    def to_internal_value(self, data: Any) -> Any:
        return {each.strip().upper() for each in super().to_internal_value(data).split(",")}


class MarksFileSerializer(Serializer):
    file = serializers.FileField(allow_empty_file=True, help_text=".xlsx, .xls or CSV.")
    sheet = Text(required=False, max_length=200)
    header_row = Integer(required=False, min_value=1)
    classes = serializers.ListField(
        child=HexId(), required=False, max_length=MAX_ROSTER, help_text="By default those that the rows fit."
    )
    columns = Letters(required=False, max_length=1_000, help_text="The columns that families are shown.")
    pupils = PupilPicks(
        required=False, max_length=100_000, help_text="By row number, a user id, or none to leave it out."
    )


class NewMarksSerializer(MarksFileSerializer):
    name = Name(required=False, help_text="By default the sheet's title, or the file's name.")
    opens_at = Moment(required=False)
    closes_at = Moment(required=False)
    request_id = Text(required=False, max_length=200, help_text="A repeat with it gets the first one's form.")


class MarksClassSerializer(Serializer):
    class_id = HexId(source="id")
    name = Text()


class MarksColumnSerializer(Serializer):
    letter = Text()
    heading = Text(allow_blank=True)
    type = Text(source="field.type")
    shown = serializers.BooleanField()
    caution = Text(allow_blank=True, help_text="Why it is not shown unless `columns` names it.")


class MarksRowSerializer(Serializer):
    """Needs the `columns` in its context."""

    row = Integer(source="line.number")
    about = Text(source="label", help_text="What the sheet says of whose it is.")
    user_id = Integer(allow_null=True)
    left_out = Text(allow_blank=True, help_text="Why it is not imported.")
    problem = Text(allow_blank=True, help_text="Nothing is published until `pupils` settles it.")
    cells = serializers.SerializerMethodField("cells_of", help_text="One for each of `columns`, cut short.")

    def cells_of(self, row: Any) -> list[str]:
        cells = (cell_at(row.line, column.position) for column in self.context["columns"])
        return ["" if cell is None else sample(cell) for cell in cells]


class MarksSerializer(Serializer):
    name = Text()
    sheets = serializers.ListField(child=Text(allow_blank=True), source="table.sheets")
    sheet = Text(allow_blank=True, source="table.title")
    header_row = Integer(source="table.header_row")
    offered_classes = MarksClassSerializer(many=True)
    classes = serializers.ListField(child=HexId())
    pupils = MissingPersonSerializer(many=True, help_text="Those of `classes`.")
    columns = MarksColumnSerializer(many=True)
    rows = MarksRowSerializer(many=True)


class MarksPreviewView(AuthorView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=MarksFileSerializer, responses=MarksSerializer)
    def post(self, request: Request) -> Response:
        """Show whose each row of a sheet of marks is, and what families would see. Nothing is saved."""
        marks = propose_marks(self.viewer, MarksFile(**parse(MarksFileSerializer, request.data)))
        return Response(MarksSerializer(marks, context={"columns": marks.columns}).data)


class MarksView(AuthorView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=NewMarksSerializer, responses=FormSerializer)
    def post(self, request: Request) -> Response:
        """Publish a lookup form with the columns and rows of a sheet of marks, all of it or nothing."""
        form = publish_marks(self.viewer, MarksFile(**parse(NewMarksSerializer, request.data)))
        return Response(FormSerializer(rights_on(self.viewer, form)).data)
