from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.serializers import Integer, Serializer, parse
from forms_app.actions.sharing import replaceable_shares, revision_of, share_form
from forms_app.api.base import PolicyView
from forms_app.api.serializers import SchoolNameSerializer, Shares
from forms_app.models import Access
from forms_app.permissions import Ability, FormRights, leaders_of, share_levels
from forms_app.selectors.authoring import form_for
from identity.selectors.names import school_names


class SharesSerializer(Serializer):
    items = Shares()
    revision = Integer(required=False, help_text="Refuse if the shares have changed since this revision.")
    levels = serializers.ListField(
        child=serializers.ChoiceField(Access.values), read_only=True, help_text="Those that this form takes."
    )
    schools = SchoolNameSerializer(
        many=True, read_only=True, help_text="In school 0: those that a share can name."
    )


class SharesView(PolicyView):
    needs = (Ability.SHARE,)

    def reply(self, rights: FormRights) -> Response:
        leaders, schools = leaders_of(rights.form, self.viewer.school_id), rights.schools_covered
        named = () if schools is None else sorted({*schools}.union(*(each.schools for each in leaders)))
        shares = {
            "items": [*rights.holders, *leaders],
            "revision": revision_of(replaceable_shares(rights)),
            "levels": share_levels(rights.form),
            "schools": school_names(named).items(),
        }
        return Response(SharesSerializer(shares).data)

    @extend_schema(responses=SharesSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """List the staff of this school, and the bureau leaders, with whom a form is shared."""
        return self.reply(form_for(self.viewer, uuid, Ability.SHARE))

    @extend_schema(request=SharesSerializer, responses=SharesSerializer)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Replace a form's shares in this school; in school 0, those of bureau leaders."""
        return self.reply(share_form(self.viewer, uuid, **parse(SharesSerializer, request.data)))
