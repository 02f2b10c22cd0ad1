from typing import Any
from uuid import UUID

from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.serializers import Boolean, Integer, Serializer, Text, parse
from forms_app.api.forms import AuthorView
from forms_app.api.serializers import DraftSerializer, PageSchemaSerializer
from forms_app.fields.inputs import Format, Json, PatternText
from forms_app.schema.diff import DRAFT, Part, Verb, diff_of
from forms_app.schema.versions import served_schema
from forms_app.selectors.authoring import version_as_draft, visible_form
from forms_app.selectors.forms import version_history


class VersionSerializer(Serializer):
    version = Integer(source="number")
    name = Text()
    published_at = serializers.DateTimeField()
    published_by_id = Integer()
    published_by_name = Text(source="published_by.name")


class VersionListSerializer(Serializer):
    items = VersionSerializer(many=True)


class VersionAsDraftSerializer(DraftSerializer):
    name = Text()
    description = Text(allow_blank=True)
    format = Format()


class VersionOrDraft(PatternText):
    pattern = f"[0-9]{{1,9}}|{DRAFT}"
    default_error_messages = {"mismatch": _("Give a version number, or “draft”.")}

    def to_internal_value(self, data: Any) -> Any:
        text = super().to_internal_value(data)
        return text if text == DRAFT else int(text)


class DiffQuerySerializer(Serializer):
    wire_names = {"old": "from", "new": "to"}

    old = VersionOrDraft(required=False, help_text="By default the current version; 0 is the empty form.")
    new = VersionOrDraft(required=False, help_text="By default `draft`.")


class DefinitionChangeSerializer(Serializer):
    part = serializers.ChoiceField([each.value for each in Part])
    change = serializers.ChoiceField([each.value for each in Verb], source="verb")
    key = Text(help_text="Of the group or field; `table.column` for a column.")
    label = Text()  # type: ignore[assignment]
    setting = Text(help_text="The setting that changed, if it is just one.")
    before = Json(allow_null=True)
    after = Json(allow_null=True)
    summary = Text()
    effect = Text(help_text="What it means for the answers already given; empty if nothing.")


class PublishingProblemSerializer(Serializer):
    field = Text()
    msg = Text()


class DiffSerializer(Serializer):
    wire_names = {"old": "from", "new": "to"}

    old = Json()
    new = Json()
    changed = Boolean()
    changes = DefinitionChangeSerializer(many=True)
    problems = PublishingProblemSerializer(many=True, help_text="What keeps the draft from being published.")


class VersionsView(AuthorView):
    @extend_schema(operation_id="list_form_versions", responses=VersionListSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """List a form's versions, the newest first."""
        return Response(
            VersionListSerializer({"items": version_history(visible_form(self.viewer, uuid))}).data
        )


class VersionView(AuthorView):
    @extend_schema(responses=PageSchemaSerializer)
    def get(self, request: Request, uuid: UUID, number: int) -> Response:
        """Read one version, as it is served."""
        return Response(PageSchemaSerializer(served_schema(visible_form(self.viewer, uuid), number)).data)


class VersionAsDraftView(AuthorView):
    @extend_schema(responses=VersionAsDraftSerializer)
    def get(self, request: Request, uuid: UUID, number: int) -> Response:
        """Read one version as it was written, with its references to dictionaries."""
        return Response(VersionAsDraftSerializer(version_as_draft(self.viewer, uuid, number)).data)


class DiffView(AuthorView):
    @extend_schema(parameters=[DiffQuerySerializer], responses=DiffSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """Compare two versions, or one with the draft, and say what each change means for old answers."""
        query = parse(DiffQuerySerializer, request.query_params)
        return Response(DiffSerializer(diff_of(visible_form(self.viewer, uuid), **query)).data)
