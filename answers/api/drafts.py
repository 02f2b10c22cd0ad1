"""The API for a person's half-filled answers."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.actions.drafts import discard_draft, save_draft, stored_draft
from answers.api.serializers import FormRefSerializer
from formcenter.api.serializers import Integer, Serializer, Text, parse
from forms_app.selectors.forms import find_form
from identity.api.base import PersonView


class AnswerDraftQuerySerializer(FormRefSerializer):
    subject_id = Integer(required=False)
    target_id = Integer(required=False, help_text="The teacher whom it rates: each has a draft of their own.")


class DiscardQuerySerializer(AnswerDraftQuerySerializer):
    revision = Text(required=False, max_length=32, help_text="Refuse if it has changed since this one.")


class AnswerDraftSerializer(Serializer):
    values = serializers.DictField()
    version = Integer(required=False, min_value=1, max_value=2**31 - 1)
    saved_at = serializers.DateTimeField(read_only=True)
    request_id = Text(required=False, allow_null=True, max_length=200, help_text="To submit it under.")
    revision = Text(
        required=False,
        allow_blank=True,
        max_length=32,
        help_text="Refuse if it has changed since this one. Empty if there was no draft.",
    )


@extend_schema(parameters=[AnswerDraftQuerySerializer])
class DraftView(PersonView):
    def named(self, serializer: type[Serializer] = AnswerDraftQuerySerializer) -> dict[str, Any]:
        query: dict[str, Any] = parse(serializer, self.request.query_params)
        return query | {"form": find_form(self.viewer.school_id, query["form"])}

    @extend_schema(responses=AnswerDraftSerializer(allow_null=True))
    def get(self, request: Request) -> Response:
        """My half-filled answer, or null."""
        draft = stored_draft(self.viewer, **self.named())
        return Response(draft and AnswerDraftSerializer(draft).data)

    @extend_schema(request=AnswerDraftSerializer, responses=AnswerDraftSerializer)
    def put(self, request: Request) -> Response:
        """Keep my half-filled answer. Submitting it removes the draft."""
        draft = save_draft(self.viewer, **self.named(), **parse(AnswerDraftSerializer, request.data))
        return Response(AnswerDraftSerializer(draft).data)

    @extend_schema(parameters=[DiscardQuerySerializer], responses={200: None})
    def delete(self, request: Request) -> Response:
        """Throw my half-filled answer away."""
        discard_draft(self.viewer, **self.named(DiscardQuerySerializer))
        return Response()
