"""The API for the saved views of a form's table and pivot."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from answers.actions.saved_views import change_view, delete_view, save_view
from answers.api.saved_views.serializers import (
    NewViewSerializer,
    SavedViewSerializer,
    SavedViewsSerializer,
    ViewChangeSerializer,
    ViewsQuerySerializer,
)
from answers.search.saved_views import listed_views, view_rights
from formcenter.api.serializers import parse
from forms_app.api.base import PolicyView
from forms_app.permissions import Ability


class SavedViewsView(PolicyView):
    needs = (Ability.COUNT,)

    @extend_schema(parameters=[ViewsQuerySerializer], responses=SavedViewsSerializer)
    def get(self, request: Request) -> Response:
        """My saved views of a form's table or pivot, and those that colleagues share with me."""
        allowed = view_rights(self.viewer, **parse(ViewsQuerySerializer, request.query_params))
        listed = {"items": listed_views(allowed), "may_share": allowed.shares}
        return Response(SavedViewsSerializer(listed).data)

    @extend_schema(request=NewViewSerializer, responses=SavedViewSerializer)
    def post(self, request: Request) -> Response:
        """Save a view under a name."""
        view = save_view(self.viewer, **parse(NewViewSerializer, request.data))
        return Response(SavedViewSerializer(view).data)


class OneSavedViewView(PolicyView):
    needs = (Ability.COUNT,)

    @extend_schema(request=ViewChangeSerializer, responses=SavedViewSerializer)
    def patch(self, request: Request, uuid: UUID) -> Response:
        """Rename, share or replace a view of mine."""
        view = change_view(self.viewer, uuid, **parse(ViewChangeSerializer, request.data))
        return Response(SavedViewSerializer(view).data)

    @extend_schema(responses={200: None})
    def delete(self, request: Request, uuid: UUID) -> Response:
        """Delete a saved view."""
        delete_view(self.viewer, uuid)
        return Response(None)
