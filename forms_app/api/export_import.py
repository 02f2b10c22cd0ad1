"""The API for exporting and importing a form's definition, and the file's format."""

from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.serializers import Integer, Serializer, Text, parse
from forms_app.actions.drafting import FormOptions
from forms_app.actions.export_import import (
    DictionaryOutcome,
    Package,
    PackedDictionary,
    export_form,
    import_form,
)
from forms_app.api.dictionaries import ItemsJson
from forms_app.api.forms import AuthorView
from forms_app.api.serializers import DefinitionSerializer, FormOptionsSerializer, FormSerializer
from forms_app.fields.inputs import Code, Items, Name
from forms_app.fields.limits import MAX_FIELDS
from forms_app.markdown import TextFormat
from forms_app.permissions import rights_on
from forms_app.schema.drafts import Definition

FORMAT = "form-center/form"
FORMAT_VERSION = 1


class PackedDictionarySerializer(Serializer):
    code = Code()
    name = Name()
    items = ItemsJson()


class FormPackageSerializer(Serializer):
    format = serializers.ChoiceField([FORMAT])
    format_version = Integer(min_value=1)
    form = DefinitionSerializer()
    dicts = Items(child=PackedDictionarySerializer(), max_length=MAX_FIELDS, default=list)

    def to_internal_value(self, data: Any) -> Any:
        """Checks the format first, because another kind of file would fail on every key."""
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise serializers.ValidationError({"format": _("This is not a form exported from Form Center.")})
        if isinstance(version := data.get("formatVersion"), int) and version > FORMAT_VERSION:
            message = _("This file comes from a newer Form Center. Upgrade this one first.")
            raise serializers.ValidationError({"formatVersion": message})
        return super().to_internal_value(data)


class FormImportQuerySerializer(FormOptionsSerializer):
    code = Code(max_length=49, required=False, help_text="Instead of the file's.")
    name = Name(required=False, help_text="Instead of the file's.")


class ArrivalSerializer(Serializer):
    code = Text()
    outcome = serializers.ChoiceField([each.value for each in DictionaryOutcome])


class ImportedFormSerializer(Serializer):
    form = FormSerializer()
    dicts = ArrivalSerializer(many=True)


def serialize_package(package: Package) -> Any:
    file = FormPackageSerializer({"format": FORMAT, "format_version": FORMAT_VERSION} | vars(package)).data
    if package.form.format == TextFormat.PLAIN:
        del file["form"]["format"]  # a server of an older release would refuse the key
    return file


def parse_package(document: Any, replaced: dict[str, Any]) -> Package:
    """`replaced` has parts of the definition to use instead of the file's."""
    file = parse(FormPackageSerializer, document)
    return Package(
        Definition(**file["form"] | replaced), [PackedDictionary(**each) for each in file["dicts"]]
    )


class ExportFormView(AuthorView):
    compressed_keys = ("form", "dicts")

    @extend_schema(responses=FormPackageSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """Give a form's draft and settings, with its dictionaries, for importing elsewhere."""
        return Response(serialize_package(export_form(self.viewer, uuid)))


class ImportFormView(AuthorView):
    @extend_schema(
        parameters=[FormImportQuerySerializer],
        request=FormPackageSerializer,
        responses=ImportedFormSerializer,
    )
    def post(self, request: Request) -> Response:
        """Make a draft from an exported definition."""
        renaming = parse(FormImportQuerySerializer, request.query_params)
        options = FormOptions.pop_from(renaming)
        imported = import_form(self.viewer, parse_package(request.data, renaming), options)
        outcomes = [{"code": code, "outcome": outcome} for code, outcome in imported.dicts.items()]
        reply = {"form": rights_on(self.viewer, imported.form), "dicts": outcomes}
        return Response(ImportedFormSerializer(reply).data)
