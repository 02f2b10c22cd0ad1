"""The settings that every field has. A type adds its own in a subclass."""

from enum import StrEnum
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from formcenter.api.serializers import Boolean, Serializer, Text
from forms_app.fields.inputs import Items, Json, Key, Name, OptionalText
from forms_app.fields.limits import MAX_CONDITIONS, MAX_SCORE


class Comparison(StrEnum):
    EQ = "eq"
    NE = "ne"
    IN = "in"
    GT = "gt"
    LT = "lt"
    FILLED = "filled"


BY_EQUALITY = (Comparison.EQ, Comparison.NE, Comparison.IN, Comparison.FILLED)


class ConditionSpec(Serializer):
    field = Key()
    op = serializers.ChoiceField([comparison.value for comparison in Comparison])
    value = Json(required=False)


class FormulaText(Text):
    """The parser holds it to its length, and says where it ends."""


class Score(Json):
    def to_internal_value(self, data: Any) -> Any:
        if type(data) not in (int, float) or not abs(data) <= MAX_SCORE or round(data, 2) != data:
            message = _("Must be a number of at most %(limit)d, with at most 2 decimals.")
            raise serializers.ValidationError(message % {"limit": MAX_SCORE})
        return data


class CheckSpec(Serializer):
    formula = FormulaText()
    message = OptionalText(max_length=200)


class ShowIfSpec(Serializer):
    formula = FormulaText(required=False)
    all = Items(child=ConditionSpec(), allow_empty=False, max_length=MAX_CONDITIONS, required=False)
    any = Items(child=ConditionSpec(), allow_empty=False, max_length=MAX_CONDITIONS, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs) != 1:
            raise serializers.ValidationError(_("Give one of “formula”, “all” and “any”."))
        return attrs


class BlockSpec(Serializer):
    """Anything in a group, whether or not it takes a value."""

    key = Key()
    type = Text()
    label = Name(max_length=500)  # type: ignore[assignment]
    help = OptionalText(max_length=5_000)
    show_if = ShowIfSpec(required=False)


class FieldSpec(BlockSpec):
    required = Boolean(required=False)  # type: ignore[assignment]
    searchable = Boolean(required=False)
    sensitive = Boolean(required=False)
    placeholder = OptionalText(max_length=200)
    default = Json(required=False, allow_null=True)
    prefill = FormulaText(required=False)
    read_only = Boolean(required=False)  # type: ignore[assignment]
    check = CheckSpec(required=False)


class QuizSpec(FieldSpec):
    """A field that can have a right answer."""

    correct = Json(required=False)
    points = Score(required=False)
