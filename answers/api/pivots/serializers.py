from typing import Any

from rest_framework import serializers

from answers.api.serializers import QuerySerializer, ScopesField
from answers.reports.pivots.slices import Measure, Op
from formcenter.api.serializers import Integer, Serializer, Text


class MeasureSerializer(Serializer):
    op = serializers.ChoiceField([op.value for op in Op])
    field = Text(required=False, allow_null=True, max_length=100)

    def validate(self, attrs: dict[str, Any]) -> Measure:
        return Measure(Op(attrs["op"]), attrs.get("field"))


class PivotQuerySerializer(QuerySerializer):
    rows = Text(max_length=100)
    columns = Text(required=False, allow_null=True, max_length=100)
    measure = MeasureSerializer(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return super().validate(attrs) | {"measure": attrs.get("measure") or Measure()}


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


class DimensionSerializer(Serializer):
    key = Text()
    label = Text()  # type: ignore[assignment]
    type = Text(allow_null=True)
    ready = serializers.BooleanField()


class PivotFieldsSerializer(Serializer):
    dimensions = DimensionSerializer(many=True)
    measures = DimensionSerializer(many=True)
