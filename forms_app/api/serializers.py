"""Forms and schemas on the wire."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from formcenter.paging import PageQuerySerializer
from formcenter.serializers import Boolean, HexName, Integer, Serializer, Text
from forms_app.authoring import may_change
from forms_app.inputs import Code, Items, Json, Name, Prose
from forms_app.models import Audience, Form, FormStatus
from forms_app.settings_checks import FormSettingsSerializer
from forms_app.versions import draft_changed


@extend_schema_field({"type": "array", "items": {"type": "object", "additionalProperties": True}})
class GroupsJson(Json):
    """Groups of fields, as docs/forms.md describes them."""


@extend_schema_field(FormSettingsSerializer)
class SettingsJson(Json):
    pass


class Audiences(Items):
    child = serializers.ChoiceField(Audience.values)

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_empty=False, max_length=len(Audience), **options)

    def to_internal_value(self, data: Any) -> list[str]:
        audiences = super().to_internal_value(data)
        if len(set(audiences)) < len(audiences):
            raise serializers.ValidationError(_("Name each audience once."))
        return audiences


class ServedSchemaSerializer(Serializer):
    form_uuid = HexName(allow_null=True, help_text="Null only for groups that are being validated.")
    app_code = Text()
    code = Text()
    name = Text()
    description = Text()
    version = Integer()
    audience = Text(help_text="The first of `audiences`.")
    audiences = serializers.ListField(child=serializers.ChoiceField(Audience.values))
    groups = GroupsJson()


class FormCopySerializer(Serializer):
    code = Code(max_length=49)
    name = Name()


class DefinitionSerializer(FormCopySerializer):
    audience = Audiences()
    groups = GroupsJson()
    app_code = Code(required=False)
    description = Prose(max_length=10_000)
    settings = SettingsJson(required=False)


class FormChangeSerializer(DefinitionSerializer):
    revision = Integer(help_text="The revision that was read.")

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for name, field in fields.items():
            field.required = name == "revision"
        return fields


class PublishSerializer(Serializer):
    revision = Integer(required=False, help_text="Refuse if the draft has changed since this revision.")


class FormSummarySerializer(Serializer):
    """Needs `viewer` in its context."""

    form_uuid = HexName(source="uuid")
    sch_id = Integer(source="school_id")
    app_code = Text()
    code = Text()
    name = Text()
    description = Text()
    audience = Audiences()
    settings = SettingsJson()
    status = serializers.ChoiceField(FormStatus.values)
    version = Integer()
    revision = Integer()
    created_at = serializers.DateTimeField()
    updated_at = serializers.DateTimeField()
    deleted = serializers.SerializerMethodField("is_deleted")
    editable = serializers.SerializerMethodField("is_editable")

    def is_deleted(self, form: Form) -> bool:
        return not form.live

    def is_editable(self, form: Form) -> bool:
        return may_change(self.context["viewer"], form.school_id)


class FormSerializer(FormSummarySerializer):
    groups = GroupsJson()
    draft_changed = serializers.SerializerMethodField("is_changed")

    def is_changed(self, form: Form) -> bool:
        return draft_changed(form)


class FormListSerializer(Serializer):
    items = FormSummarySerializer(many=True)
    total = Integer()


class FormQuerySerializer(PageQuerySerializer):
    keyword = Prose(max_length=200, help_text="Part of the name or code, in any case.")
    status = serializers.ChoiceField(FormStatus.values, required=False)
    app_code = Prose(max_length=64)
    deleted = Boolean(default=False, help_text="List the bin instead.")


class DraftSerializer(Serializer):
    groups = GroupsJson()
