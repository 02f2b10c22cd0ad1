"""Serializers of forms and schemas."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from formcenter.api.paging import PageQuerySerializer
from formcenter.api.serializers import Boolean, HexId, Integer, Serializer, Text
from forms_app.actions.sharing import NewShare
from forms_app.fields.inputs import Code, Format, Items, Json, Name, OptionalText
from forms_app.fields.limits import MAX_DESCRIPTION_LENGTH, MAX_ROSTER, MAX_SHARES
from forms_app.models import Access, Audience, FormStatus
from forms_app.permissions import ON_A_FORM, Ability, FormRights
from forms_app.schema.publish_checks import draft_changed
from forms_app.schema.settings import settings_of
from forms_app.schema.settings_validation import FormSettingsSerializer
from forms_app.schema.versions import schema_of


@extend_schema_field({"type": "array", "items": {"type": "object", "additionalProperties": True}})
class GroupsJson(Json):
    """Groups of fields, as docs/api/forms.md describes them."""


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
    form_uuid = HexId(allow_null=True, help_text="Null only for groups that are being validated.")
    app_code = Text()
    code = Text()
    name = Text()
    description = Text()
    format = Format(help_text="Of the description.")
    description_html = Text(allow_null=True, help_text="Safe to show as HTML. Null unless it is markdown.")
    version = Integer()
    audience = Text(help_text="The first of `audiences`.")
    audiences = serializers.ListField(child=serializers.ChoiceField(Audience.values))
    groups = GroupsJson()


class LogicJson(serializers.DictField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            help_text="The formulas as trees, for our own pages. Their format may change.", **options
        )


class PageSchemaSerializer(ServedSchemaSerializer):
    logic = LogicJson()


class SchoolNameSerializer(Serializer):
    """Takes a pair of id and name."""

    sch_id = Integer()
    name = Text(allow_blank=True)

    def to_representation(self, instance: Any) -> Any:
        return super().to_representation(dict(zip(("sch_id", "name"), instance, strict=True)))


class AbilitiesField(serializers.ListField):
    child = serializers.ChoiceField([ability.value for ability in Ability if ability in ON_A_FORM])

    def to_representation(self, data: Any) -> list[str]:
        return [ability.value for ability in Ability if ability in data]


class HolderSerializer(Serializer):
    user_id = Integer(min_value=1)
    name = Text(read_only=True, allow_blank=True)


class ShareSerializer(HolderSerializer):
    access = serializers.ChoiceField(Access.values)
    schools = Items(
        child=Integer(min_value=1),
        max_length=MAX_ROSTER,
        required=False,
        help_text="For a bureau leader on a platform form. A school is told only its own id.",
    )

    def validate(self, attrs: dict[str, Any]) -> NewShare:
        return NewShare(attrs["user_id"], attrs["access"], tuple(sorted(set(attrs.get("schools", ())))))


class Shares(Items):
    child = ShareSerializer()

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_SHARES, **options)


class FormOptionsSerializer(Serializer):
    manage = Boolean(required=False, help_text="Make me a manager of the new form, if I can be one.")
    classes = serializers.ListField(
        child=HexId(), required=False, max_length=MAX_ROSTER, help_text="These classes become its roster."
    )
    request_id = Text(required=False, max_length=200, help_text="A repeat with it gets the first one's form.")


class FormNameSerializer(Serializer):
    code = Code(max_length=49, default="", help_text="By default one is made.")
    name = Name()


class FormCopySerializer(FormNameSerializer, FormOptionsSerializer):
    pass


class DefinitionSerializer(FormNameSerializer):
    audience = Audiences()
    groups = GroupsJson()
    app_code = Code(required=False)
    description = OptionalText(max_length=MAX_DESCRIPTION_LENGTH)
    format = Format(required=False, help_text="Of the description; by default `plain`.")
    settings = SettingsJson(required=False)


class NewFormSerializer(DefinitionSerializer, FormOptionsSerializer):
    shares = Shares(required=False)


class FormChangeSerializer(DefinitionSerializer):
    code = Code(max_length=49)
    revision = Integer(help_text="The revision that was read.")

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for name, field in fields.items():
            field.required = name == "revision"
        return fields


class PublishSerializer(Serializer):
    revision = Integer(required=False, help_text="Refuse if the draft has changed since this revision.")
    notify = Boolean(default=False, help_text="Tell the form's people once it is open. Nobody is told twice.")


class RestoreSerializer(Serializer):
    code = Code(
        required=False,
        allow_blank=True,
        max_length=49,
        help_text="Its new code, if another form has taken its own. Empty to have one made.",
    )


class PublishedSerializer(Serializer):
    name = Text()
    audience = Audiences(source="audiences")


class FormSummarySerializer(Serializer):
    """Of a `FormRights`."""

    form_uuid = HexId(source="form.uuid")
    sch_id = Integer(source="form.school_id")
    app_code = Text(source="form.app_code")
    code = Text(source="form.code")
    name = Text(source="form.name")
    description = Text(source="form.description")
    format = Format(source="form.format")
    audience = Audiences(source="form.audience")
    published = serializers.SerializerMethodField("current_version")
    settings = SettingsJson(source="form.settings")
    status = serializers.ChoiceField(FormStatus.values, source="form.status")
    version = Integer(source="form.version")
    revision = Integer(source="form.revision")
    created_at = serializers.DateTimeField(source="form.created_at")
    updated_at = serializers.DateTimeField(source="form.updated_at")
    deleted = serializers.SerializerMethodField("is_deleted")
    editable = serializers.SerializerMethodField("is_editable")
    abilities = AbilitiesField(help_text="What I may do with it.")
    class_form = Boolean(source="form.class_form")
    expects_everyone = serializers.SerializerMethodField("is_owed")
    managers = HolderSerializer(many=True)
    needs_manager = serializers.SerializerMethodField("has_lost_its_managers")

    @extend_schema_field(PublishedSerializer(allow_null=True))
    def current_version(self, rights: FormRights) -> dict[str, Any] | None:
        """What people see, whereas `name` and `audience` are the draft's."""
        return PublishedSerializer(schema_of(rights.form)).data if rights.form.version else None

    def is_owed(self, rights: FormRights) -> bool:
        return settings_of(rights.form).expects_everyone

    def is_deleted(self, rights: FormRights) -> bool:
        return not rights.form.live

    def is_editable(self, rights: FormRights) -> bool:
        return Ability.DESIGN in rights.abilities

    def has_lost_its_managers(self, rights: FormRights) -> bool:
        return rights.form.had_manager and not rights.managers


class FormSerializer(FormSummarySerializer):
    groups = GroupsJson(source="form.groups")
    draft_changed = serializers.SerializerMethodField("is_changed")

    def is_changed(self, rights: FormRights) -> bool:
        return draft_changed(rights.form)


class FormListSerializer(Serializer):
    items = FormSummarySerializer(many=True)
    total = Integer()


class FormQuerySerializer(PageQuerySerializer):
    keyword = OptionalText(max_length=200, help_text="Part of the name or code, in any case.")
    status = serializers.ChoiceField(FormStatus.values, required=False)
    app_code = OptionalText(max_length=64)
    deleted = Boolean(default=False, help_text="List the bin instead.")
    needs_manager = Boolean(default=False, help_text="Only those whose managers have all gone.")


class DraftSerializer(Serializer):
    groups = GroupsJson()
