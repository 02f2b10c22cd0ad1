from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from formcenter.api.serializers import Boolean, Integer, Serializer, Text
from forms_app.api.serializers import (
    Audiences,
    FormOptionsSerializer,
    FormSerializer,
    GroupsJson,
    SettingsJson,
)
from forms_app.fields.inputs import Code, Name
from imports.actions.form_import import CODE_LENGTH
from imports.form_import.column import TYPES
from imports.form_import.templates import Source


@extend_schema_field({"type": "string", "example": "B=text,C=select,F="})
class ColumnTypes(Text):
    def to_internal_value(self, data: Any) -> Any:
        types = {}
        for pair in super().to_internal_value(data).split(","):
            letter, equals, type_name = (part.strip() for part in pair.partition("="))
            if not (equals and letter.isalpha() and len(letter) <= 3 and type_name in ("", *TYPES)):
                message = _("Write it like B=text,F=. The types are: %(types)s")
                raise serializers.ValidationError(message % {"types": ", ".join(TYPES)})
            types[letter.upper()] = type_name or None
        return types


class SheetChoicesSerializer(Serializer):
    name = Name(required=False, help_text="By default an XLSForm's title, or the file's name.")
    code = Code(max_length=CODE_LENGTH, required=False, help_text="By default an XLSForm's id, or a new one.")
    make_code = Boolean(required=False, help_text="Without `code`, make one even if an XLSForm has an id.")
    audience = Audiences(required=False, help_text="By default everyone.")
    sheet = Text(required=False, max_length=200, help_text="Of a table: by default the first.")
    header_row = Integer(required=False, min_value=1, help_text="Of a table: by default it is found.")
    types = ColumnTypes(
        required=False, max_length=20_000, help_text="Of a table: by column, a type, or none to leave it out."
    )
    language = Text(required=False, max_length=200, help_text="Of an XLSForm: by default the request's.")


class FormSheetSerializer(SheetChoicesSerializer):
    file = serializers.FileField(
        allow_empty_file=True, help_text="A table or an XLSForm: .xlsx, .xls or CSV."
    )


class NewFormSheetSerializer(FormSheetSerializer, FormOptionsSerializer):
    pass


class FormTemplateQuerySerializer(Serializer):
    kind = serializers.ChoiceField(list(Source), default=Source.TABLE)


class RemarkSerializer(Serializer):
    sheet = Text(allow_blank=True)
    rows = serializers.ListField(child=Integer())
    column = Text(allow_blank=True, help_text="A table's letter, or an XLSForm's heading.")
    msg = Text(source="message")


class ProposedColumnSerializer(Serializer):
    letter = Text()
    heading = Text(allow_blank=True)
    samples = serializers.ListField(child=Text(allow_blank=True))
    type = Text(allow_null=True, help_text="Null if it is left out.")
    fits = serializers.ListField(child=Text(), help_text="The types that take every one of its cells.")


class ProposalSerializer(Serializer):
    name = Text()
    code = Text()
    groups = GroupsJson()
    settings = SettingsJson()
    remarks = RemarkSerializer(many=True, help_text="All that is not carried over as it was.")
    sheets = serializers.ListField(child=Text(allow_blank=True))
    sheet = Text(allow_blank=True)
    header_row = Integer(allow_null=True, help_text="Null for an XLSForm.")
    columns = ProposedColumnSerializer(many=True)
    languages = serializers.ListField(child=Text())
    language = Text(allow_blank=True)


class FormFromSheetSerializer(Serializer):
    form = FormSerializer()
    remarks = RemarkSerializer(many=True)
