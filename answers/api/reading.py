"""Calls for staff to find answers."""

from typing import ClassVar

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.serializers import (
    AnswerRefSerializer,
    CursorSerializer,
    DetailSerializer,
    FormRefSerializer,
    QuerySerializer,
    RevealSerializer,
    ScopedPageSerializer,
    answers_asked,
)
from answers.filter_fields import filter_fields
from answers.history import history_of
from answers.masking import keys_to_mask
from answers.models import Answer, EventType
from answers.scoped import shown_item, visible_answer
from formcenter.serializers import Boolean, Integer, Serializer, Text, parse
from forms_app.fields.terms import Operator
from forms_app.lookup import find_form
from identity.roles import Module
from identity.views import AdminView


class ListQuerySerializer(QuerySerializer, CursorSerializer, RevealSerializer):
    order = serializers.ChoiceField(["desc", "asc"], default="desc")
    deleted = Boolean(required=False, help_text="Show the bin.")


class ListView(AdminView):
    modules = (Module.DATA,)

    @extend_schema(request=ListQuerySerializer, responses=ScopedPageSerializer)
    def post(self, request: Request) -> Response:
        """A page of the answers in my scope, in submission order."""
        query = parse(ListQuerySerializer, request.data)
        page = answers_asked(self.viewer, query).page(query.get("cursor"), query["size"], query["order"])
        return Response(ScopedPageSerializer(page).data)


class AnswerQuerySerializer(AnswerRefSerializer, RevealSerializer):
    pass


class OneAnswerView(AdminView):
    modules = (Module.DATA,)

    def asked(self, deleted: bool | None = False) -> tuple[Answer, frozenset[str]]:
        """The answer, and the keys to mask in it."""
        query = parse(AnswerQuerySerializer, self.request.query_params)
        answer = visible_answer(self.viewer, query["answer_id"], deleted)
        return answer, keys_to_mask(self.viewer, answer.ledger.form, query["reveal"], answer=answer.uuid.hex)


class DetailView(OneAnswerView):
    @extend_schema(parameters=[AnswerQuerySerializer], responses=DetailSerializer)
    def get(self, request: Request) -> Response:
        """One answer, with the version that it is pinned to."""
        return Response(DetailSerializer(shown_item(*self.asked())).data)


class HistoryLineSerializer(Serializer):
    action = serializers.ChoiceField(EventType.choices)
    action_label = Text(source="action.label")
    operator_id = Integer(allow_null=True)
    operator_name = Text(allow_null=True, allow_blank=True)
    time = serializers.DateTimeField()
    before = serializers.JSONField(allow_null=True)
    after = serializers.JSONField(allow_null=True)
    remark = Text(allow_blank=True)


class HistoryView(OneAnswerView):
    @extend_schema(parameters=[AnswerQuerySerializer], responses=HistoryLineSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every change of an answer, oldest first; also for one in the bin."""
        return Response(HistoryLineSerializer(history_of(*self.asked(deleted=None)), many=True).data)


class FilterOptionSerializer(Serializer):
    value = serializers.JSONField()
    label = Text()  # type: ignore[assignment]


class FilterFieldSerializer(Serializer):
    key = Text()
    label = Text()  # type: ignore[assignment]
    type = Text()
    ops = serializers.ListField(child=serializers.ChoiceField([operator.value for operator in Operator]))
    options = FilterOptionSerializer(many=True, allow_null=True)
    ready = serializers.BooleanField()


class FilterFieldsView(AdminView):
    modules: ClassVar[tuple[Module, ...]] = (Module.DATA, Module.STATS)

    @extend_schema(parameters=[FormRefSerializer], responses=FilterFieldSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The searchable fields of a form's current version."""
        form = find_form(self.viewer.school_id, parse(FormRefSerializer, request.query_params)["form"])
        return Response(FilterFieldSerializer(filter_fields(form, self.viewer.school_id), many=True).data)


class DesignersFilterFieldsView(FilterFieldsView):
    modules = (Module.FORMS,)
