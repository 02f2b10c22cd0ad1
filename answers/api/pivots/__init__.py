"""The API for pivots."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.serializers import FormRefSerializer, QuerySerializer, ScopesField, queried_answers
from answers.reports.pivots.dimensions import dimensions_of, measures_of
from answers.reports.pivots.slices import Measure, Op
from answers.reports.pivots.table import Pivot, pivot, usable
from answers.search.filters import Criteria
from formcenter.api.serializers import Integer, Serializer, Text, parse
from forms_app.api.base import PolicyView
from forms_app.permissions import Ability
from identity.permissions import Viewer


class MeasureSerializer(Serializer):
    op = serializers.ChoiceField([op.value for op in Op])
    field = Text(required=False, allow_null=True, max_length=100)

    def validate(self, attrs: dict[str, Any]) -> Measure:
        return Measure(Op(attrs["op"]), attrs.get("field"))


class PivotQuerySerializer(QuerySerializer):
    rows = Text(max_length=100)
    columns = Text(required=False, allow_null=True, max_length=100)
    measure = MeasureSerializer(required=False, allow_null=True)


class LineSerializer(Serializer):
    value = serializers.JSONField(allow_null=True)
    label = Text()  # type: ignore[assignment]
    detail = Text(help_text="By `$subject`, the pupil's class.")
    total = serializers.JSONField(allow_null=True, help_text="A number.")
    count = Integer(allow_null=True)


class GridField(serializers.ListField):
    """Passed on as it is: a field's call for each of 200,000 cells would take longer than the pivot."""

    child = serializers.ListField(child=serializers.FloatField(allow_null=True))

    def to_representation(self, data: Any) -> Any:
        return data


class PivotSerializer(Serializer):
    rows = LineSerializer(many=True)
    columns = LineSerializer(many=True)
    cells = GridField()
    counts = GridField(
        help_text="How many answers each cell is made of; null where there is no answer at all."
    )
    total = serializers.JSONField(allow_null=True, help_text="A number.")
    count = Integer()
    hidden = Integer(help_text="How many answers are left out to keep them anonymous.")
    scopes = ScopesField()


def queried_pivot(viewer: Viewer, query: dict[str, Any]) -> Pivot:
    """The pivot that a parsed PivotQuerySerializer names."""
    answers = queried_answers(viewer, query)
    return pivot(answers, query["rows"], query.get("columns"), query.get("measure") or Measure())


class PivotView(PolicyView):
    needs = (Ability.COUNT,)

    @extend_schema(request=PivotQuerySerializer, responses=PivotSerializer)
    def post(self, request: Request) -> Response:
        """A count, sum, mean, minimum or maximum of the answers in my scope, by one or two dimensions."""
        return Response(
            PivotSerializer(queried_pivot(self.viewer, parse(PivotQuerySerializer, request.data))).data
        )


class DimensionSerializer(Serializer):
    key = Text()
    label = Text()  # type: ignore[assignment]
    type = Text(allow_null=True)
    ready = serializers.BooleanField()


class PivotFieldsSerializer(Serializer):
    dimensions = DimensionSerializer(many=True)
    measures = DimensionSerializer(many=True)


class PivotFieldsView(PolicyView):
    needs = (Ability.COUNT,)

    @extend_schema(parameters=[FormRefSerializer], responses=PivotFieldsSerializer)
    def get(self, request: Request) -> Response:
        """What I may pivot this form by, and what I may measure."""
        query = parse(FormRefSerializer, request.query_params)
        answers = queried_answers(self.viewer, query | {"criteria": Criteria()})
        found = {"dimensions": dimensions_of(answers), "measures": measures_of(answers)}
        return Response(
            PivotFieldsSerializer({name: usable(answers, each) for name, each in found.items()}).data
        )
