"""The API for a person's own answers."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.actions.own import correct_answer, is_changeable, withdraw_answer
from answers.api.managing import AnswerStateSerializer
from answers.api.serializers import (
    AnswerRefSerializer,
    CursorSerializer,
    DetailSerializer,
    EditSerializer,
    ScopedPageSerializer,
    ShownItemSerializer,
)
from answers.models.items import Item
from answers.permissions.relations import Relations
from answers.selectors.detail import own_answer, shown_item
from answers.selectors.own import own_page
from formcenter.api.serializers import HexId, Text, parse
from forms_app.selectors.forms import form_by_uuid
from identity.api.base import PersonView


class OwnQuerySerializer(CursorSerializer):
    form_uuid = HexId(required=False, help_text="By default, every form.")


class OwnItemSerializer(ShownItemSerializer):
    """Needs the viewer's `relations` in its context."""

    form_uuid = HexId(source="form.uuid")
    form_name = Text(source="schema.name")
    editable = serializers.SerializerMethodField("is_editable")

    def is_editable(self, item: Item) -> bool:
        return is_changeable(self.context["relations"], item)


class OwnPageSerializer(ScopedPageSerializer):
    items = OwnItemSerializer(many=True)


class OwnDetailSerializer(OwnItemSerializer, DetailSerializer):
    pass


class OwnListView(PersonView):
    @extend_schema(parameters=[OwnQuerySerializer], responses=OwnPageSerializer)
    def get(self, request: Request) -> Response:
        """The answers that I sent and those about me or my children that I may read, newest first."""
        query = parse(OwnQuerySerializer, request.query_params)
        form = form_by_uuid(self.viewer.school_id, query.pop("form_uuid")) if "form_uuid" in query else None
        page = own_page(self.viewer, form, **query)
        return Response(OwnPageSerializer(page, context={"relations": Relations(self.viewer)}).data)


class OwnDetailView(PersonView):
    @extend_schema(parameters=[AnswerRefSerializer], responses=OwnDetailSerializer)
    def get(self, request: Request) -> Response:
        """One of my answers, with the version that it is pinned to."""
        answer = own_answer(self.viewer, **parse(AnswerRefSerializer, request.query_params))
        return Response(
            OwnDetailSerializer(shown_item(answer), context={"relations": Relations(self.viewer)}).data
        )


class CorrectView(PersonView):
    @extend_schema(request=EditSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Correct an answer that I sent, while it is pending and its form is open and allows it."""
        answer = correct_answer(self.viewer, **parse(EditSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)


class WithdrawView(PersonView):
    @extend_schema(request=AnswerRefSerializer, responses=AnswerStateSerializer)
    def post(self, request: Request) -> Response:
        """Withdraw an answer that I could correct. It goes to the bin, and its seats are free."""
        answer = withdraw_answer(self.viewer, **parse(AnswerRefSerializer, request.data))
        return Response(AnswerStateSerializer(answer).data)
