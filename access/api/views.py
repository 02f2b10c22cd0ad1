from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from access.actions.grants import grant_access, revoke_access
from access.actions.owners import set_owner
from access.api.serializers import (
    FormQuerySerializer,
    GrantChangeSerializer,
    GrantKeySerializer,
    GrantSerializer,
    OwnerChangeSerializer,
    OwnerSerializer,
)
from access.selectors import grants_of, owner_of
from formcenter.api.serializers import parse
from identity.api.base import AdminView, IsSchoolAdmin


def _form_uuid(request: Request) -> UUID:
    form_uuid: UUID = parse(FormQuerySerializer, request.query_params)["form_uuid"]
    return form_uuid


class OwnerView(AdminView):
    permission_classes = [IsSchoolAdmin]

    @extend_schema(parameters=[FormQuerySerializer], responses=OwnerSerializer(allow_null=True))
    def get(self, request: Request) -> Response:
        """The app that owns a form, or null."""
        ownership = owner_of(self.viewer, _form_uuid(request))
        return Response(ownership and OwnerSerializer(ownership).data)

    @extend_schema(parameters=[FormQuerySerializer], request=OwnerChangeSerializer, responses=OwnerSerializer)
    def put(self, request: Request) -> Response:
        """Make an app the owner of a form, in place of any other."""
        app_key = parse(OwnerChangeSerializer, request.data)["owner_app_key"]
        return Response(OwnerSerializer(set_owner(self.viewer, _form_uuid(request), app_key)).data)


class GrantsView(AdminView):
    permission_classes = [IsSchoolAdmin]

    @extend_schema(parameters=[FormQuerySerializer], responses=GrantSerializer(many=True))
    def get(self, request: Request) -> Response:
        """A form's grants, revoked ones included."""
        return Response(GrantSerializer(grants_of(self.viewer, _form_uuid(request)), many=True).data)

    @extend_schema(request=GrantChangeSerializer, responses=GrantSerializer)
    def post(self, request: Request) -> Response:
        """Let an app read or subscribe to one school's answers to a form."""
        grant = grant_access(self.viewer, **parse(GrantChangeSerializer, request.data))
        return Response(GrantSerializer(grant).data)


class RevokeView(AdminView):
    permission_classes = [IsSchoolAdmin]

    @extend_schema(request=GrantKeySerializer, responses=GrantSerializer)
    def post(self, request: Request) -> Response:
        """Revoke a grant, from the app's next request."""
        grant = revoke_access(self.viewer, **parse(GrantKeySerializer, request.data))
        return Response(GrantSerializer(grant).data)
