"""The API with which staff change answers, and the rows that a form starts with."""

from functools import partial
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.actions.delegates import MAX_DELEGATES, listed_delegates, name_delegates, revision_of
from answers.actions.manage import delete_answer, edit_answer, for_each, restore_answer, set_status
from answers.actions.prefill import PrefillRows
from answers.api.serializers import (
    MAX_REMARK_LENGTH,
    ChangeSerializer,
    EditSerializer,
    FormRefSerializer,
    NamedSerializer,
)
from answers.models import Status
from formcenter.api.serializers import HexId, Integer, Serializer, Text, parse
from forms_app.api.base import PolicyView
from forms_app.fields.inputs import Items
from forms_app.permissions import Ability
from forms_app.selectors.forms import find_form
from identity.permissions import Viewer
from identity.selectors.rosters import Member

MAX_BATCH = 500
BATCH_ACTIONS: dict[str, Any] = {"status": set_status, "delete": delete_answer, "restore": restore_answer}


class AnswerStateSerializer(Serializer):
    answer_id = HexId(source="uuid")
    answer_no = Text(source="number")
    version = Integer()
    revision = Integer()
    status = serializers.ChoiceField(Status.choices)
    deleted = serializers.BooleanField()


class ManagingView(PolicyView):
    needs = (Ability.HANDLE,)


class EditView(ManagingView):
    @extend_schema(request=EditSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Replace an answer's values. They are checked against the version that it is pinned to."""
        answer = edit_answer(self.viewer, **parse(EditSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)


class StatusChangeSerializer(ChangeSerializer):
    status = serializers.ChoiceField(Status.choices)
    remark = Text(
        required=False,
        allow_blank=True,
        allow_null=True,
        max_length=MAX_REMARK_LENGTH,
        help_text="Shown to the submitter. Empty keeps the earlier one, unless a decision is reversed; null "
        "removes it.",
    )


class StatusView(ManagingView):
    @extend_schema(request=StatusChangeSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Set an answer's status."""
        answer = set_status(self.viewer, **parse(StatusChangeSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)


class DeleteView(ManagingView):
    @extend_schema(request=ChangeSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Move an answer to the bin."""
        answer = delete_answer(self.viewer, **parse(ChangeSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)


class RestoreView(ManagingView):
    @extend_schema(request=ChangeSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Take an answer out of the bin."""
        answer = restore_answer(self.viewer, **parse(ChangeSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)


class Revisions(serializers.DictField):
    child = Integer()

    def to_internal_value(self, data: Any) -> dict[UUID, int]:
        revisions = super().to_internal_value(data)
        return {HexId().to_internal_value(answer_id): revisions[answer_id] for answer_id in revisions}


class BatchSerializer(StatusChangeSerializer):
    answer_id = None  # type: ignore[assignment]
    revision = None  # type: ignore[assignment]
    revisions = Revisions(required=False, help_text="By answer id: the revision that was read.")
    answer_ids = serializers.ListField(child=HexId(), allow_empty=False, max_length=MAX_BATCH)
    action = serializers.ChoiceField(list(BATCH_ACTIONS))
    status = serializers.ChoiceField(Status.choices, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        is_status = attrs["action"] == "status"
        if is_status != ("status" in attrs) or ("remark" in attrs and not is_status):
            message = _("The action “status” needs a status, and only it takes a status or a remark.")
            raise serializers.ValidationError({"status": [message]})
        if not attrs.get("revisions", {}).keys() <= set(attrs["answer_ids"]):
            raise serializers.ValidationError({"revisions": [_("Each of these must be among answerIds.")]})
        return attrs


class OutcomeSerializer(Serializer):
    answer_id = HexId()
    ok = serializers.BooleanField()
    msg = Text()
    reason = Text(allow_null=True)


class BatchView(ManagingView):
    @extend_schema(request=BatchSerializer, responses=OutcomeSerializer(many=True))
    def post(self, request: Request) -> Response:
        """Do one action to many answers. Each succeeds or fails alone."""
        batch = parse(BatchSerializer, request.data)
        answer_ids, action = batch.pop("answer_ids"), BATCH_ACTIONS[batch.pop("action")]
        revisions = batch.pop("revisions", {})
        outcomes = for_each(answer_ids, revisions, partial(action, self.viewer, **batch))
        return Response(OutcomeSerializer(outcomes, many=True).data)


class PrefillRowsSerializer(Serializer):
    count = Integer()
    outdated = Integer(help_text="How many have a value that the current version does not take.")
    imported_at = serializers.DateTimeField(allow_null=True, help_text="Of the latest.")


class OwnSchoolView(ManagingView):
    """For what a school does to its own data, and a share across schools does not open."""

    def acting(self, viewer: Viewer, school_id: int | None) -> Viewer:
        return viewer.acting_in(school_id).in_one_school()


class PrefillRowsView(OwnSchoolView):
    @extend_schema(parameters=[FormRefSerializer], responses=PrefillRowsSerializer)
    def get(self, request: Request) -> Response:
        """How many prefilled rows a form has in my scope."""
        form = find_form(self.viewer.school_id, parse(FormRefSerializer, request.query_params)["form"])
        return Response(PrefillRowsSerializer(PrefillRows(self.viewer, form).counts()).data)


class RemovedRowsSerializer(Serializer):
    removed = Integer()


class RemovePrefillRowsView(OwnSchoolView):
    @extend_schema(request=FormRefSerializer, responses=RemovedRowsSerializer)
    def post(self, request: Request) -> Response:
        """Remove a form's prefilled rows in my scope. No answer changes."""
        form = find_form(self.viewer.school_id, parse(FormRefSerializer, request.data)["form"])
        return Response({"removed": PrefillRows(self.viewer, form).remove()})


class NamingSerializer(Serializer):
    user_ids = Items(child=Integer(min_value=1), max_length=MAX_DELEGATES)
    revision = Integer(required=False, help_text="Refuse if the list has changed since this revision.")


class DelegatesSerializer(Serializer):
    items = NamedSerializer(many=True)
    revision = Integer()


class DelegatesView(PolicyView):
    needs = (Ability.ADMINISTER,)

    def reply(self, delegates: list[Member]) -> Response:
        return Response(DelegatesSerializer({"items": delegates, "revision": revision_of(delegates)}).data)

    @extend_schema(responses=DelegatesSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """List the staff who answer a form for this school, beside its admins and leaders."""
        return self.reply(listed_delegates(self.viewer, uuid))

    @extend_schema(request=NamingSerializer, responses=DelegatesSerializer)
    def put(self, request: Request, uuid: UUID) -> Response:
        """Replace the staff who answer a form for this school."""
        return self.reply(name_delegates(self.viewer, uuid, **parse(NamingSerializer, request.data)))
