"""A malformed id is refused for its format alone, which reveals nothing about what exists."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from answers.selectors.paging import MAX_PAGE_SIZE, PAGE_SIZE
from formcenter.api.paging import PageQuerySerializer
from formcenter.api.serializers import HexId, Integer, Serializer, Text
from forms_app.models import DEFAULT_APP_CODE, Audience

MAX_NAME_LENGTH = 200


class TenantSerializer(Serializer):
    sch_id = Integer(min_value=1, help_text="The school whose forms and answers are meant.")


class CatalogueQuerySerializer(TenantSerializer, PageQuerySerializer):
    app_code = Text(required=False, max_length=MAX_NAME_LENGTH, help_text="Exact.")
    keyword = Text(required=False, max_length=MAX_NAME_LENGTH, help_text="In the name or code, in any case.")


class CatalogueEntrySerializer(Serializer):
    form_uuid = HexId(source="form.uuid")
    code = Text(source="form.code")
    name = Text()
    app_code = Text(source="form.app_code")
    version = Integer(source="number")
    audience = serializers.ListField(child=serializers.ChoiceField(Audience.values))


class CatalogueSerializer(Serializer):
    items = CatalogueEntrySerializer(many=True)
    total = Integer()


class SchemaQuerySerializer(TenantSerializer):
    uuid = HexId(required=False, help_text="Give this or `code`.")
    version = Integer(required=False, help_text="By default the current one.")
    code = Text(required=False, max_length=MAX_NAME_LENGTH)
    app_code = Text(default=DEFAULT_APP_CODE, max_length=MAX_NAME_LENGTH, help_text="Goes with `code`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("uuid" in attrs) == ("code" in attrs):
            raise serializers.ValidationError({"uuid": [_("Give either uuid or code.")]})
        return attrs


class AppAnswerQuerySerializer(TenantSerializer):
    answer_id = HexId()


class AppFileQuerySerializer(AppAnswerQuerySerializer):
    file_id = HexId()


class AppFormQuerySerializer(TenantSerializer):
    wire_names = {"form_uuid": "form_uuid"}

    form_uuid = HexId()


class FeedPositionSerializer(Serializer):
    after = Integer(default=0, help_text="The last reply's `next`.")
    size = Integer(min_value=1, default=PAGE_SIZE, help_text=f"Cut to {MAX_PAGE_SIZE}.")
