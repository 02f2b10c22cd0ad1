"""The API for a person's own answers."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.actions.own import (
    correct_answer,
    is_changeable,
    is_returned,
    is_withdrawable,
    note_looks,
    withdraw_answer,
)
from answers.api.managing import AnswerStateSerializer
from answers.api.serializers import (
    AnswerRefSerializer,
    CursorSerializer,
    EditSerializer,
    OriginSerializer,
    PageDetailSerializer,
    ResultSerializer,
    ScopedPageSerializer,
    ShownItemSerializer,
)
from answers.models import ReviewState
from answers.models.items import Item, item_of
from answers.permissions.changing import require_unsigned
from answers.permissions.relations import Relations
from answers.reports.gate import gate_page
from answers.selectors.detail import opened_answer, own_answer
from answers.selectors.idempotency import State, outcome_of_answer, outcome_of_request
from answers.selectors.masking import with_school_names
from answers.selectors.own import own_page
from answers.submission.quiz_results import answered_rightly, shown_correct
from answers.submission.validation import subject_problems
from formcenter.api.serializers import HexId, Integer, Serializer, Text, parse
from formcenter.errors import Forbidden
from forms_app.schema.settings import settings_of
from forms_app.selectors.forms import form_by_uuid
from identity.api.base import PersonView


class OwnQuerySerializer(CursorSerializer):
    form_uuid = HexId(required=False, help_text="By default, every form.")


class OwnItemSerializer(ShownItemSerializer):
    """Needs the viewer's `relations` in its context."""

    form_uuid = HexId(source="form.uuid")
    form_name = Text(source="schema.name")
    editable = serializers.SerializerMethodField("is_editable")
    lookup = serializers.SerializerMethodField("is_lookup", help_text="Whether it is a lookup form's row.")
    per_school = serializers.SerializerMethodField("is_schools", help_text="Whether it is my school's.")
    returned = serializers.SerializerMethodField("waits", help_text="Whether it waits for a correction.")

    def is_schools(self, item: Item) -> bool:
        return settings_of(item.form).per_school

    def waits(self, item: Item) -> bool:
        return is_returned(self.context["relations"].viewer, item.form, item)

    def is_lookup(self, item: Item) -> bool:
        return settings_of(item.form).lookup

    def is_editable(self, item: Item) -> bool:
        return is_changeable(self.context["relations"], item)


class OwnPageSerializer(ScopedPageSerializer):
    items = OwnItemSerializer(many=True)


class OwnDetailSerializer(OwnItemSerializer, PageDetailSerializer, OriginSerializer):
    right_answers = serializers.SerializerMethodField("correct", help_text="By key, once they may be shown.")
    answered_rightly = serializers.SerializerMethodField(
        "right_keys", help_text="The keys among `rightAnswers` that this answer has right."
    )
    why_not_editable = serializers.SerializerMethodField(
        "subject_problem", help_text="Why an editable answer can only be withdrawn."
    )
    withdrawable = serializers.SerializerMethodField("may_withdraw")
    own = serializers.SerializerMethodField(
        "is_own", help_text="False if I read it only by one of its steps."
    )
    has_gate_page = serializers.SerializerMethodField(
        "is_for_gate", help_text="Whether it is an approved request that `answer/gate` shows me."
    )

    def is_for_gate(self, item: Item) -> bool:
        page = gate_page(item) if self.is_own(item) else None
        return bool(page and page.is_approved)

    def may_withdraw(self, item: Item) -> bool:
        return is_withdrawable(self.context["relations"], item)

    def is_own(self, item: Item) -> bool:
        return bool(self.context["own"])

    def correct(self, item: Item) -> dict[str, Any]:
        return shown_correct(item.form, item.schema)

    def right_keys(self, item: Item) -> list[str]:
        return answered_rightly(item.form, item.schema, item.values)

    def subject_problem(self, item: Item) -> str | None:
        viewer, answer = self.context["relations"].viewer, self.context["reviewer"].answer
        if not self.is_editable(item):
            return None
        try:
            require_unsigned(viewer, answer, answer.values)
        except Forbidden as refusal:
            return refusal.message
        problems = subject_problems(viewer, item)
        return problems[0].msg if problems else None


class OwnListView(PersonView):
    @extend_schema(parameters=[OwnQuerySerializer], responses=OwnPageSerializer)
    def get(self, request: Request) -> Response:
        """The answers that I sent and those about me or my children that I may read, newest first."""
        query = parse(OwnQuerySerializer, request.query_params)
        form = form_by_uuid(self.viewer.school_id, query.pop("form_uuid")) if "form_uuid" in query else None
        page = own_page(self.viewer, form, **query)
        if form:  # the list of every form is fetched for its titles
            note_looks(page.items)
        return Response(OwnPageSerializer(page, context={"relations": Relations(self.viewer)}).data)


class OwnDetailView(PersonView):
    @extend_schema(parameters=[AnswerRefSerializer], responses=OwnDetailSerializer)
    def get(self, request: Request) -> Response:
        """One of my answers, or a request that waits for me or that I have decided on, with its version."""
        opened = opened_answer(self.viewer, **parse(AnswerRefSerializer, request.query_params))
        note_looks([item := with_school_names(self.viewer, [opened.item()])[0]])
        context = {"relations": Relations(self.viewer), "reviewer": opened.reviewer, "own": opened.is_own}
        return Response(OwnDetailSerializer(item, context=context).data)


class GateDateSerializer(Serializer):
    label = Text()  # type: ignore[assignment]
    value = Text()


class GateApprovalSerializer(Serializer):
    step_name = Text()
    user_name = Text(allow_null=True, allow_blank=True)
    time = serializers.DateTimeField()


class GatePageSerializer(Serializer):
    form_name = Text(source="item.schema.name")
    answer_no = Text(source="item.answer_no")
    subject_name = Text(source="item.subject_name", allow_null=True, allow_blank=True)
    subject_class = Text(source="item.subject_class", allow_null=True)
    state = serializers.ChoiceField(ReviewState.choices, source="review.state")
    restarted = serializers.BooleanField(help_text="Whether a correction has undone an approval.")
    approvals = GateApprovalSerializer(many=True, help_text="None unless it is approved now.")
    dates = GateDateSerializer(many=True, help_text="Its dates and times that are not sensitive.")
    first_day = serializers.DateField(
        allow_null=True, help_text="Null if it is unclear which date starts it."
    )
    last_day = serializers.DateField(allow_null=True)
    now = serializers.DateTimeField(help_text="The school's time, as a phone's clock can be set.")


class GateView(PersonView):
    @extend_schema(parameters=[AnswerRefSerializer], responses=GatePageSerializer(allow_null=True))
    def get(self, request: Request) -> Response:
        """What one of my requests shows at the gate. Null if it has no steps or names no day."""
        page = gate_page(item_of(own_answer(self.viewer, **parse(AnswerRefSerializer, request.query_params))))
        return Response(page and GatePageSerializer(page).data)


class CorrectView(PersonView):
    @extend_schema(request=EditSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Correct an answer that I sent, if it was returned, or is pending on an open form that allows it."""
        answer = correct_answer(self.viewer, **parse(EditSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)


class WithdrawView(PersonView):
    @extend_schema(request=AnswerRefSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Withdraw an answer that I could correct. It goes to the bin, and its seats are free."""
        answer = withdraw_answer(self.viewer, **parse(AnswerRefSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)


class OutcomeQuerySerializer(Serializer):
    answer_id = HexId(required=False)
    form_uuid = HexId(required=False)
    request_id = Text(required=False, max_length=200)
    values = serializers.DictField(required=False, help_text="To compare with those of the request.")
    subject_id = Integer(required=False, allow_null=True)
    target_id = Integer(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        names_request = "answer_id" not in attrs and {"form_uuid", "request_id"} <= attrs.keys()
        if not names_request and attrs.keys() != {"answer_id"}:
            message = _("Give either answerId alone, or formUuid and requestId.")
            raise serializers.ValidationError({"answerId": [message]})
        return attrs


class OwnOutcomeSerializer(Serializer):
    state = serializers.ChoiceField([state.value for state in State])
    same_values = serializers.BooleanField(allow_null=True, help_text="Null if no values were given.")
    answer_id = HexId(allow_null=True, help_text="Null on an anonymous form, as are the number and the time.")
    answer_no = Text(allow_null=True)
    submit_time = serializers.DateTimeField(allow_null=True)
    results = ResultSerializer(many=True, help_text="As on the receipt; none on an anonymous form.")


class OutcomeView(PersonView):
    # A POST, so that no proxy logs the requestId of an anonymous answer.
    @extend_schema(request=OutcomeQuerySerializer, responses=OwnOutcomeSerializer(allow_null=True))
    def post(self, request: Request) -> Response:
        """What became of an answer that I sent, or null if there is none. It changes nothing."""
        query = parse(OutcomeQuerySerializer, request.data)
        if "answer_id" in query:
            outcome = outcome_of_answer(self.viewer, **query)
        else:
            form = form_by_uuid(self.viewer.school_id, query.pop("form_uuid"))
            outcome = outcome_of_request(self.viewer, form, **query)
        return Response(outcome and OwnOutcomeSerializer(outcome).data)
