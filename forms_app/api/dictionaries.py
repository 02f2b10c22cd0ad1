from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.serializers import Boolean, HexId, Integer, Serializer, Text, parse
from formcenter.errors import InvalidInput, Problem
from forms_app.actions.dictionaries import change_dictionary, create_dictionary, delete_dictionary
from forms_app.api.base import PolicyView
from forms_app.api.filters import KeywordFilter
from forms_app.fields.inputs import Code, Json, Name, OptionalText
from forms_app.fields.options import OptionSpec
from forms_app.models import Dictionary, FormStatus
from forms_app.permissions import Ability, may_change
from forms_app.selectors.dictionaries import dictionary_usage, listed_dictionaries, visible_dictionary


class DictionaryItemSerializer(OptionSpec):
    children = serializers.ListField(
        child=serializers.DictField(), required=False, help_text="Items of this shape, to 5 levels in all."
    )


@extend_schema_field(DictionaryItemSerializer(many=True))
class ItemsJson(Json):
    pass


class NewDictionarySerializer(Serializer):
    code = Code()
    name = Name()
    items = ItemsJson()


class DictionaryChangeSerializer(Serializer):
    code = Code(required=False, help_text="If given, the one in the path.")
    name = Name(required=False)
    items = ItemsJson()
    revision = Integer(required=False, help_text="Refuse if it has changed since this revision.")


class DictionarySerializer(NewDictionarySerializer):
    sch_id = Integer(source="school_id")
    revision = Integer()
    updated_at = serializers.DateTimeField()
    editable = serializers.SerializerMethodField("is_editable")

    def is_editable(self, dictionary: Dictionary) -> bool:
        return may_change(self.context["viewer"], dictionary.school_id)


class DictionaryListSerializer(Serializer):
    items = DictionarySerializer(many=True)
    total = Integer()


class DictionaryQuerySerializer(Serializer):
    keyword = OptionalText(max_length=200, help_text="Part of the name or code, in any case.")


class UsageSerializer(Serializer):
    form_uuid = HexId(source="form.uuid")
    sch_id = Integer(source="form.school_id")
    code = Text(source="form.code")
    name = Text(source="form.name")
    status = serializers.ChoiceField(FormStatus.values, source="form.status")
    version = Integer(source="form.version")
    field_labels = serializers.ListField(child=Text())
    needs_publishing = Boolean()


class UsageListSerializer(Serializer):
    items = UsageSerializer(many=True)


class DictionaryManagerView(PolicyView):
    needs = (Ability.MANAGE_DICTIONARIES,)

    def reply(self, dictionary: Dictionary) -> Response:
        return Response(DictionarySerializer(dictionary, context={"viewer": self.viewer}).data)


class DictionariesView(DictionaryManagerView):
    @extend_schema(
        operation_id="list_dictionaries",
        parameters=[DictionaryQuerySerializer],
        responses=DictionaryListSerializer,
    )
    def get(self, request: Request) -> Response:
        """List the school's dictionaries, and those of the platform that it does not shadow."""
        query = parse(DictionaryQuerySerializer, request.query_params)
        found = list(KeywordFilter(query, listed_dictionaries(self.viewer)).qs)  # type: ignore[no-untyped-call]
        listing = {"items": found, "total": len(found)}
        return Response(DictionaryListSerializer(listing, context={"viewer": self.viewer}).data)

    @extend_schema(request=NewDictionarySerializer, responses=DictionarySerializer)
    def post(self, request: Request) -> Response:
        """Make a dictionary."""
        return self.reply(create_dictionary(self.viewer, **parse(NewDictionarySerializer, request.data)))


class DictionaryView(DictionaryManagerView):
    compressed_keys = ("items",)

    @extend_schema(responses=DictionarySerializer)
    def get(self, request: Request, code: str) -> Response:
        """Read the dictionary that the code means in this school."""
        return self.reply(visible_dictionary(self.viewer, code))

    @extend_schema(request=DictionaryChangeSerializer, responses=DictionarySerializer)
    def put(self, request: Request, code: str) -> Response:
        """Replace its items. Published versions keep the ones they have."""
        change = parse(DictionaryChangeSerializer, request.data)
        if change.pop("code", code) != code:
            raise InvalidInput(Problem("code", _("A dictionary's code cannot change.")))
        return self.reply(change_dictionary(self.viewer, code, **change))

    @extend_schema(responses={200: None})
    def delete(self, request: Request, code: str) -> Response:
        """Delete a dictionary that no live form's draft uses."""
        delete_dictionary(self.viewer, code)
        return Response(None)


class UsageView(DictionaryManagerView):
    @extend_schema(responses=UsageListSerializer)
    def get(self, request: Request, code: str) -> Response:
        """List the forms that use a dictionary, and which of them need publishing again."""
        return Response(UsageListSerializer({"items": dictionary_usage(self.viewer, code)}).data)
