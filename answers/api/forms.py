"""Forms as those who read answers need them: they may have no right to definitions."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.serializers import FormRefSerializer, ScopesField, SettingsSerializer
from answers.scoped import ScopedAnswers
from formcenter.paging import PageQuerySerializer, numbered_page
from formcenter.serializers import HexName, Integer, Serializer, Text, parse
from forms_app.api.serializers import ServedSchemaSerializer
from forms_app.form_settings import settings_of
from forms_app.keywords import mentioning
from forms_app.lookup import current_versions, find_form, live_forms
from forms_app.models import FormStatus
from forms_app.schema import fields_ever, schema_of, served_schema
from identity.roles import Module
from identity.views import AdminView


class AnsweredFormQuerySerializer(PageQuerySerializer):
    keyword = Text(default="", allow_blank=True, max_length=200)


class AnsweredFormSerializer(Serializer):
    form_uuid = HexName(source="form.uuid")
    sch_id = Integer(source="form.school_id")
    code = Text(source="form.code")
    status = serializers.ChoiceField(FormStatus.values, source="form.status")
    name = Text()
    version = Integer(source="number")


class AnsweredFormListSerializer(Serializer):
    items = AnsweredFormSerializer(many=True)
    total = Integer()


class AnsweredFormListView(AdminView):
    modules = (Module.DATA, Module.STATS)

    @extend_schema(parameters=[AnsweredFormQuerySerializer], responses=AnsweredFormListSerializer)
    def get(self, request: Request) -> Response:
        """The forms that have ever been published, newest first."""
        query = parse(AnsweredFormQuerySerializer, request.query_params)
        versions = current_versions(live_forms(self.viewer.school_id))
        versions = versions.filter(mentioning(query.pop("keyword")))
        return Response(AnsweredFormListSerializer(numbered_page(versions.order_by("-form"), **query)).data)


class VersionQuerySerializer(FormRefSerializer):
    version = Integer(required=False, min_value=1, max_value=2**31 - 1)


class ReadersFactsSerializer(Serializer):
    sch_id = Integer()
    status = serializers.ChoiceField(FormStatus.values)
    retired_fields = serializers.ListField(child=serializers.DictField())
    settings = SettingsSerializer()
    scopes = ScopesField()


class ReadersSchemaSerializer(ServedSchemaSerializer, ReadersFactsSerializer):
    pass


class ReadersSchemaView(AdminView):
    modules = (Module.DATA, Module.STATS)

    @extend_schema(parameters=[VersionQuerySerializer], responses=ReadersSchemaSerializer)
    def get(self, request: Request) -> Response:
        """A version of a form, the fields that only older versions had, and my scope on it."""
        query = parse(VersionQuerySerializer, request.query_params)
        form = find_form(self.viewer.school_id, query["form"])
        scopes = ScopedAnswers.for_viewer(self.viewer, form).reach.scopes
        current = schema_of(form).fields
        reply = vars(served_schema(form, query.get("version"))) | {
            "sch_id": form.school_id,
            "status": form.status,
            "retired_fields": [
                field.served() for key, field in fields_ever(form).items() if key not in current
            ],
            "settings": settings_of(form),
            "scopes": scopes,
        }
        return Response(ReadersSchemaSerializer(reply).data)
