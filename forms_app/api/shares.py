from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.serializers import Integer, Serializer, parse
from forms_app.actions.sharing import revision_of, share_form
from forms_app.api.base import PolicyView
from forms_app.api.serializers import Shares
from forms_app.models import Access
from forms_app.permissions import Ability, FormRights, share_levels
from forms_app.selectors.authoring import form_for


class SharesSerializer(Serializer):
    items = Shares()
    revision = Integer(required=False, help_text="Refuse if the shares have changed since this revision.")
    levels = serializers.ListField(
        child=serializers.ChoiceField(Access.values), read_only=True, help_text="Those that this form takes."
    )


class SharesView(PolicyView):
    needs = (Ability.SHARE,)

    def reply(self, rights: FormRights) -> Response:
        holders = rights.holders
        shares = {"items": holders, "revision": revision_of(holders), "levels": share_levels(rights.form)}
        return Response(SharesSerializer(shares).data)

    @extend_schema(responses=SharesSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """List the staff of this school with whom a form is shared."""
        return self.reply(form_for(self.viewer, uuid, Ability.SHARE))

    @extend_schema(request=SharesSerializer, responses=SharesSerializer)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Replace a form's shares in this school."""
        return self.reply(share_form(self.viewer, uuid, **parse(SharesSerializer, request.data)))
