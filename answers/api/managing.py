"""Calls for staff to change answers."""

from functools import partial
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.actions.manage import delete_answer, edit_answer, for_each, restore_answer, set_status
from answers.api.serializers import AnswerRefSerializer, EditSerializer
from answers.models import Status
from formcenter.serializers import HexName, Integer, Serializer, Text, parse
from identity.roles import Module
from identity.views import AdminView

MAX_BATCH = 500
BATCH_ACTIONS: dict[str, Any] = {"status": set_status, "delete": delete_answer, "restore": restore_answer}


class AnswerStateSerializer(Serializer):
    answer_id = HexName(source="uuid")
    answer_no = Text(source="number")
    version = Integer()
    revision = Integer()
    status = serializers.ChoiceField(Status.choices)
    deleted = serializers.BooleanField()


class ManagingView(AdminView):
    modules = (Module.DATA,)


class EditView(ManagingView):
    @extend_schema(request=EditSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Replace an answer's values. They are checked against the version that it is pinned to."""
        answer = edit_answer(self.viewer, **parse(EditSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)


class StatusChangeSerializer(AnswerRefSerializer):
    status = serializers.ChoiceField(Status.choices)
    remark = Text(required=False, allow_blank=True, max_length=2000, help_text="Shown to the submitter.")


class StatusView(ManagingView):
    @extend_schema(request=StatusChangeSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Set an answer's status."""
        answer = set_status(self.viewer, **parse(StatusChangeSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)


class DeleteView(ManagingView):
    @extend_schema(request=AnswerRefSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Move an answer to the bin."""
        answer = delete_answer(self.viewer, **parse(AnswerRefSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)


class RestoreView(ManagingView):
    @extend_schema(request=AnswerRefSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Take an answer out of the bin."""
        answer = restore_answer(self.viewer, **parse(AnswerRefSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)


class BatchSerializer(StatusChangeSerializer):
    answer_id = None  # type: ignore[assignment]
    answer_ids = serializers.ListField(child=HexName(), allow_empty=False, max_length=MAX_BATCH)
    action = serializers.ChoiceField(list(BATCH_ACTIONS))
    status = serializers.ChoiceField(Status.choices, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        is_status = attrs["action"] == "status"
        if is_status != ("status" in attrs) or ("remark" in attrs and not is_status):
            message = _("The action “status” needs a status, and only it takes a status or a remark.")
            raise serializers.ValidationError({"status": [message]})
        return attrs


class OutcomeSerializer(Serializer):
    answer_id = HexName()
    ok = serializers.BooleanField()
    msg = Text()
    reason = Text(allow_null=True)


class BatchView(ManagingView):
    @extend_schema(request=BatchSerializer, responses=OutcomeSerializer(many=True))
    def post(self, request: Request) -> Response:
        """Do one action to many answers. Each succeeds or fails alone."""
        batch = parse(BatchSerializer, request.data)
        answer_ids, action = batch.pop("answer_ids"), BATCH_ACTIONS[batch.pop("action")]
        outcomes = for_each(answer_ids, partial(action, self.viewer, **batch))
        return Response(OutcomeSerializer(outcomes, many=True).data)
