"""The API that reads pasted cells for a filling page, so that no page repeats a parser."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.serializers import FormRefSerializer
from formcenter.api.serializers import Integer, Serializer, Text, parse
from forms_app.fields.inputs import Items
from forms_app.selectors.forms import find_form
from identity.api.base import PersonView
from imports.actions.pasting import MAX_PASTED_COLUMNS, Skipped, pasted_rows

MAX_PASTED_LENGTH = 500_000


class CellsToReadSerializer(FormRefSerializer):
    version = Integer(required=False, help_text="By default the current one.")
    key = Text(max_length=100, help_text="Of a table question.")
    text = Text(max_length=MAX_PASTED_LENGTH, allow_blank=True)
    columns = Items(
        child=Text(max_length=100, allow_null=True),
        max_length=MAX_PASTED_COLUMNS,
        required=False,
        help_text="The table's column for each pasted one, or null. By default they are worked out.",
    )


class PastedColumnSerializer(Serializer):
    index = Integer(help_text="Counted from 0.")
    heading = Text(allow_blank=True)
    sample = Text(allow_blank=True)
    key = Text(allow_null=True, help_text="Null if it is not read.")


class PastedCellProblemSerializer(Serializer):
    key = Text()
    cell = Text(allow_blank=True)
    msg = Text()


class PastedRowSerializer(Serializer):
    line = Integer(help_text="Among the pasted rows, counted from 1.")
    values = serializers.DictField()
    problems = PastedCellProblemSerializer(many=True)


class SkippedLineSerializer(Serializer):
    line = Integer()
    reason = serializers.ChoiceField([each.value for each in Skipped])
    text = Text()


class PasteSerializer(Serializer):
    has_header = serializers.BooleanField()
    columns = PastedColumnSerializer(many=True)
    rows = PastedRowSerializer(many=True)
    skipped = SkippedLineSerializer(many=True)


class PasteView(PersonView):
    @extend_schema(request=CellsToReadSerializer, responses=PasteSerializer)
    def post(self, request: Request) -> Response:
        """Read a table question's rows from tab-separated cells. It stores nothing."""
        sent = parse(CellsToReadSerializer, request.data)
        form = find_form(self.viewer.school_id, sent.pop("form"))
        return Response(PasteSerializer(pasted_rows(self.viewer, form, **sent)).data)
