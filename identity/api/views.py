from django.middleware.csrf import get_token
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.serializers import parse
from identity.api.base import AdminView, PersonView, SchoolQuerySerializer
from identity.api.serializers import (
    MeSerializer,
    PeopleQuerySerializer,
    PeopleSerializer,
    SchoolChoiceSerializer,
)
from identity.api.session import switch_school
from identity.models.roles import Module
from identity.permissions import Viewer
from identity.selectors.classes import children_of
from identity.selectors.login_modes import uses_passwords
from identity.selectors.rosters import list_members, roster
from identity.selectors.search import find_people, people_by_id


class MeView(PersonView):
    @extend_schema(responses=MeSerializer)
    def get(self, request: Request) -> Response:
        """Who is logged in, and what they may open. Sets the CSRF cookie."""
        get_token(request._request)
        return _me(self.viewer)


class MySchoolView(PersonView):
    @extend_schema(request=SchoolChoiceSerializer, responses=MeSerializer)
    def post(self, request: Request) -> Response:
        """Switch this login to another of one's own schools."""
        choice = parse(SchoolChoiceSerializer, request.data)
        return _me(switch_school(request._request, choice["sch_id"]))


class PeopleView(AdminView):
    @extend_schema(parameters=[PeopleQuerySerializer, SchoolQuerySerializer], responses=PeopleSerializer)
    def get(self, request: Request) -> Response:
        """Find up to 20 people of the school, to pick from."""
        query = parse(PeopleQuerySerializer, request.query_params)
        if query["user_ids"]:
            found = people_by_id(self.viewer, query["user_ids"])
        else:
            found = find_people(self.viewer, query["keyword"], query["staff"])
        return Response(PeopleSerializer({"items": found}).data)


def _me(viewer: Viewer) -> Response:
    me = {
        "user_id": viewer.user_id,
        "name": viewer.profile.name,
        "sch_id": viewer.school_id,
        "schools": [{"id": school_id, "name": name} for school_id, name in viewer.profile.schools.items()],
        "role_ids": sorted(viewer.roles),
        "super_admin": viewer.super_admin,
        "modules": [module.value for module in Module if viewer.may_open(module)],
        "can_manage": viewer.can_manage,
        "children": list_members(roster(viewer.school_id, (), children_of(viewer.user_id, viewer.school_id))),
        "has_password": uses_passwords(),
    }
    return Response(MeSerializer(me).data)
