"""The API that describes forms to those who read answers, who may have no right to the definitions."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.serializers import FormRefSerializer, ScopesField, SettingsSerializer
from answers.permissions.filling import Filler
from answers.reports.reach import reach_of
from answers.selectors.answers import ScopedAnswers
from answers.selectors.readers_notice import disclosure_of
from answers.storage.lookup import uses_steps
from formcenter.api.paging import PageQuerySerializer, numbered_page
from formcenter.api.serializers import HexId, Integer, Serializer, Text, parse
from forms_app.api.base import PolicyView
from forms_app.api.serializers import (
    AbilitiesField,
    Audiences,
    PageSchemaSerializer,
    SchoolNameSerializer,
    SettingsJson,
)
from forms_app.models import FormStatus
from forms_app.permissions import AUTHORING, Ability, forms_open_to, rights_on, rights_on_each
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import fields_ever, schema_of, served_schema
from forms_app.selectors.forms import current_versions, find_form, live_forms
from forms_app.selectors.keywords import mentioning
from identity.selectors.names import school_names


class AnsweredFormQuerySerializer(PageQuerySerializer):
    keyword = Text(default="", allow_blank=True, max_length=200)


class AnsweredFormSerializer(Serializer):
    form_uuid = HexId(source="form.uuid")
    sch_id = Integer(source="form.school_id")
    code = Text(source="form.code")
    status = serializers.ChoiceField(FormStatus.values, source="form.status")
    name = Text()
    version = Integer(source="number")
    abilities = AbilitiesField()


class AnsweredFormListSerializer(Serializer):
    items = AnsweredFormSerializer(many=True)
    total = Integer()


class AnsweredFormListView(PolicyView):
    needs = (Ability.COUNT,)

    @extend_schema(parameters=[AnsweredFormQuerySerializer], responses=AnsweredFormListSerializer)
    def get(self, request: Request) -> Response:
        """The forms that have ever been published, newest first."""
        query = parse(AnsweredFormQuerySerializer, request.query_params)
        forms = live_forms(self.viewer.school_id).filter(forms_open_to(self.viewer, Ability.COUNT))
        versions = current_versions(forms).filter(mentioning(query.pop("keyword")))
        page = numbered_page(versions.order_by("-form"), **query)
        rights = rights_on_each(self.viewer, [version.form for version in page.items])
        items = [
            {"form": each.form, "name": version.name, "number": version.number, "abilities": each.abilities}
            for version, each in zip(page.items, rights, strict=True)
        ]
        return Response(AnsweredFormListSerializer({"items": items, "total": page.total}).data)


class VersionQuerySerializer(FormRefSerializer):
    version = Integer(required=False, min_value=1, max_value=2**31 - 1)


class ReadersFactsSerializer(Serializer):
    sch_id = Integer()
    status = serializers.ChoiceField(FormStatus.values)
    retired_fields = serializers.ListField(child=serializers.DictField())
    settings = SettingsSerializer()
    has_steps = serializers.BooleanField(help_text="It has steps, or some answer was sent when it had.")
    can_fill_for_others = serializers.BooleanField()
    scopes = ScopesField(help_text="Of the answers that I may list; or count, if I may list none.")
    schools = SchoolNameSerializer(many=True, help_text="Those that I read together; empty for one school.")
    abilities = AbilitiesField()


class ReadersSchemaSerializer(PageSchemaSerializer, ReadersFactsSerializer):
    pass


class ReadersSchemaView(PolicyView):
    compressed_keys = ("groups", "logic", "retiredFields")
    needs = (Ability.COUNT,)

    @extend_schema(parameters=[VersionQuerySerializer], responses=ReadersSchemaSerializer)
    def get(self, request: Request) -> Response:
        """A version of a form, the fields that only older versions had, and my scope on it."""
        query = parse(VersionQuerySerializer, request.query_params)
        form = find_form(self.viewer.school_id, query["form"])
        abilities = rights_on(self.viewer, form).abilities
        ability = Ability.READ if Ability.READ in abilities else Ability.COUNT
        answers = ScopedAnswers.for_viewer(self.viewer, form, ability)
        current = schema_of(form).fields
        reply = vars(served_schema(form, query.get("version"))) | {
            "sch_id": form.school_id,
            "status": form.status,
            "retired_fields": [
                field.served() for key, field in fields_ever(form).items() if key not in current
            ],
            "settings": settings_of(form),
            "has_steps": uses_steps(form),
            "can_fill_for_others": Filler(self.viewer, form).fills_for_others,
            "scopes": answers.data_scope.scopes,
            "schools": school_names(each.school_id for each in answers.covered or ()).items(),
            "abilities": abilities,
        }
        return Response(ReadersSchemaSerializer(reply).data)


class DefaultsSerializer(Serializer):
    subject_sees = serializers.BooleanField(help_text="For those whom the form asks about.")
    guardians_see = serializers.BooleanField()
    staff_fill = serializers.BooleanField()


class DisclosureSerializer(Serializer):
    readers = Text(help_text="The sentence that fillers will see.")
    guessable = serializers.BooleanField()
    has_answers = serializers.BooleanField()
    may_change_steps = serializers.BooleanField(help_text="False if that would be refused as `would_widen`.")
    defaults = DefaultsSerializer(help_text="What holds where the settings are silent.")


class DisclosureView(PolicyView):
    needs = (*AUTHORING, Ability.SHARE)

    @extend_schema(responses=DisclosureSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """Who will be able to read the answers, once the draft is published."""
        return Response(DisclosureSerializer(disclosure_of(self.viewer, uuid)).data)


class ReachQuerySerializer(Serializer):
    audience = Audiences(required=False, help_text="By default the published one, else the draft's.")
    settings = SettingsJson(required=False, help_text="By default the saved ones.")


class ReachSerializer(Serializer):
    who = serializers.ListField(child=Text())
    when = serializers.ListField(child=Text())
    shut_out = serializers.ListField(child=Text(), help_text="Whom the roster leaves no way to answer.")
    obstacle = Text(allow_blank=True, help_text="Why nobody has the form to fill just now, if so.")
    step_warnings = serializers.ListField(
        child=Text(), help_text="Steps that have nobody, or whose condition reads a sensitive question."
    )
    until_published = serializers.ListField(
        child=Text(), help_text="Steps whose condition works only once the draft is published."
    )


class ReachView(PolicyView):
    needs = AUTHORING

    @extend_schema(request=ReachQuerySerializer, responses=ReachSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Who can answer and when, in sentences. It changes nothing."""
        reach = reach_of(self.viewer, uuid, **parse(ReachQuerySerializer, request.data))
        return Response(ReachSerializer(reach).data)
