"""The base classes of the API views that people call."""

from functools import cached_property
from typing import Any, cast

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from rest_framework.permissions import BasePermission, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from formcenter.api.serializers import Integer, Serializer, parse
from identity.api.authentication import SessionAuthentication
from identity.api.download_links import link_to
from identity.permissions import Viewer


class SchoolQuerySerializer(Serializer):
    sch_id = Integer(required=False, help_text="The school to act in; by default the session's.")


class PersonView(APIView):
    """For anyone who is logged in."""

    authentication_classes = [SessionAuthentication]
    permission_classes: list[type[BasePermission]] = [IsAuthenticated]

    @cached_property
    def viewer(self) -> Viewer:
        return cast(Viewer, self.request.auth)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        """With `?link=true`, a call that would give a file gives a link to it."""
        if request.GET.get("link") != "true":
            return super().dispatch(request, *args, **kwargs)
        _kept_for_the_link = request.body  # the parser would use it up
        reply = super().dispatch(request, *args, **kwargs)
        if "Content-Disposition" not in reply:
            return reply
        return self.finalize_response(self.request, Response({"url": link_to(request, reply)}))


class IsSchoolAdmin(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        assert isinstance(view, AdminView)
        view.viewer.require_admin()
        return True


class IsSuperAdmin(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        assert isinstance(view, AdminView)
        view.viewer.require_super_admin()
        return True


class AdminView(PersonView):
    """Acts in the school of `?schId=`."""

    @cached_property
    def viewer(self) -> Viewer:
        query = parse(SchoolQuerySerializer, self.request.query_params)
        return self.acting(super().viewer, query.get("sch_id"))

    def acting(self, viewer: Viewer, school_id: int | None) -> Viewer:
        return viewer.acting_in(school_id).in_one_school()
