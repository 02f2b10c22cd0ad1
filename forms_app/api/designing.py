"""The API for what an author picks from: dictionaries, quick apps, templates and classes."""

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.serializers import Boolean, HexId, Integer, Serializer, Text
from forms_app.api.base import PolicyView
from forms_app.api.forms import AuthorView
from forms_app.api.serializers import DefinitionSerializer, SchoolNameSerializer
from forms_app.dictionaries.items import has_levels, item_count
from forms_app.dictionaries.references import dictionaries_of
from forms_app.fields.limits import MAX_FILE_SIZE
from forms_app.models import Dictionary
from forms_app.permissions import AUTHORING, Ability, is_limited_to_classes, may, own_classes
from forms_app.selectors.presets import class_templates, preset_templates
from forms_app.selectors.quick_apps import quick_apps_of
from identity.models import School
from identity.models.roles import PLATFORM
from identity.selectors.classes import classes_in, pupil_counts
from identity.selectors.names import school_names


class DictionaryChoiceSerializer(Serializer):
    code = Text()
    name = Text()
    sch_id = Integer(source="school_id")
    item_count = serializers.SerializerMethodField("count_items")
    has_levels = serializers.SerializerMethodField("is_nested")

    def is_nested(self, dictionary: Dictionary) -> bool:
        return has_levels(dictionary.items)

    def count_items(self, dictionary: Dictionary) -> int:
        return item_count(dictionary.items)


class QuickAppChoiceSerializer(Serializer):
    app_code = Text()
    name = Text()


class AuthorChoicesSerializer(Serializer):
    dicts = DictionaryChoiceSerializer(many=True)
    apps = QuickAppChoiceSerializer(many=True)
    schools = SchoolNameSerializer(many=True, help_text="For the super admin: those that a form can pick.")
    max_file_size = Integer(help_text="In bytes, of a picture or file in its texts.")


class TemplateListSerializer(Serializer):
    items = DefinitionSerializer(many=True)


class ChoicesView(AuthorView):
    @extend_schema(responses=AuthorChoicesSerializer)
    def get(self, request: Request) -> Response:
        """Name the dictionaries and quick apps that a form can use."""
        schools = (
            School.objects.order_by("id")
            if may(self.viewer, Ability.CROSS_SCHOOLS)
            else School.objects.none()
        )
        choices = {
            "schools": school_names(schools.values_list("id", flat=True)).items(),
            "dicts": dictionaries_of(self.viewer.school_id).order_by("code"),
            "apps": quick_apps_of(self.viewer.school_id).filter(enabled=True),
            "max_file_size": min(MAX_FILE_SIZE, settings.MAX_UPLOAD_SIZE),
        }
        return Response(AuthorChoicesSerializer(choices).data)


class TemplatesView(AuthorView):
    compressed_keys = ("items",)

    @extend_schema(responses=TemplateListSerializer)
    def get(self, request: Request) -> Response:
        """List the ready templates in the request's language. Each is a body for making a form."""
        on_platform = self.viewer.school_id == PLATFORM
        templates = class_templates() if is_limited_to_classes(self.viewer) else preset_templates(on_platform)
        return Response(TemplateListSerializer({"items": templates}).data)


class ClassSerializer(Serializer):
    class_id = HexId(source="id")
    name = Text()
    grade = Text(allow_blank=True)
    pupils = Integer()
    mine = Boolean(help_text="Whether I teach it.")


class ClassesSerializer(Serializer):
    items = ClassSerializer(many=True)


class ClassesView(PolicyView):
    needs = (*AUTHORING, Ability.COUNT)

    @extend_schema(responses=ClassesSerializer)
    def get(self, request: Request) -> Response:
        """The school's classes."""
        mine, listed = own_classes(self.viewer), classes_in(self.viewer.school_id)
        counts = pupil_counts(self.viewer.school_id, listed)
        classes = [vars(each) | {"pupils": counts[each.id], "mine": each.id in mine} for each in listed]
        return Response(ClassesSerializer({"items": classes}).data)
