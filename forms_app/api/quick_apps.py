from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.serializers import Boolean, Integer, Serializer, parse
from forms_app.actions.quick_apps import save_quick_app
from forms_app.api.base import PolicyView
from forms_app.fields.inputs import Code, Name, OptionalText
from forms_app.permissions import Ability
from forms_app.selectors.quick_apps import quick_apps_of


class QuickAppChangeSerializer(Serializer):
    app_code = Code()
    name = Name()
    description = OptionalText(max_length=1_000)
    enabled = Boolean(required=False, help_text="Whether the designer offers it. Its forms work either way.")


class QuickAppSerializer(QuickAppChangeSerializer):
    sch_id = Integer(source="school_id")


class QuickAppListSerializer(Serializer):
    items = QuickAppSerializer(many=True)


class QuickAppsView(PolicyView):
    needs = (Ability.ADMINISTER,)

    @extend_schema(responses=QuickAppListSerializer)
    def get(self, request: Request) -> Response:
        """List the school's quick apps, and those of the platform that it does not shadow."""
        return Response(QuickAppListSerializer({"items": quick_apps_of(self.viewer.school_id)}).data)

    @extend_schema(request=QuickAppChangeSerializer, responses=QuickAppSerializer)
    def post(self, request: Request) -> Response:
        """Add a quick app, or change the one with this code."""
        app = save_quick_app(self.viewer, **parse(QuickAppChangeSerializer, request.data))
        return Response(QuickAppSerializer(app).data)
