"""A value that the server works out. By the type of its formula, it acts as a number, a text or a switch."""

from typing import Any, ClassVar

from formcenter.api.serializers import Boolean
from forms_app.fields.base import Field, FieldType, SpecType
from forms_app.fields.inputs import Count, OptionalText
from forms_app.fields.spec import BlockSpec, CheckSpec, FormulaText
from forms_app.fields.types.numbers import MAX_DECIMALS, NumberField
from forms_app.fields.types.switch import SwitchField
from forms_app.fields.types.text import TextareaField
from forms_app.formulas.types import Type

DEFAULT_DECIMALS = 2


class ComputedSpec(BlockSpec):
    formula = FormulaText()
    decimals = Count(max_value=MAX_DECIMALS)
    unit = OptionalText(max_length=20)
    staff_only = Boolean(required=False)
    searchable = Boolean(required=False)
    sensitive = Boolean(required=False)
    check = CheckSpec(required=False)


class Computed(Field):
    type = "computed"
    spec_serializer: ClassVar[SpecType] = ComputedSpec
    is_computed = True

    def for_result(self, result: Type) -> Field:
        return BY_RESULT.get(result, ComputedText)(self.spec, self.group_title)

    def served(self) -> dict[str, Any]:
        return super().served() | {"resultType": self.kind, "afterSending": self.is_secret}


class ComputedNumber(Computed, NumberField):
    spec_serializer: ClassVar[SpecType] = ComputedSpec

    def decimals(self) -> int:
        return int(self.spec.get("decimals", DEFAULT_DECIMALS))

    def served(self) -> dict[str, Any]:
        return super().served() | {"decimals": self.decimals()}


class ComputedText(Computed, TextareaField):
    spec_serializer: ClassVar[SpecType] = ComputedSpec


class ComputedSwitch(Computed, SwitchField):
    pass


BY_RESULT: dict[Type, FieldType] = {Type.NUMBER: ComputedNumber, Type.BOOL: ComputedSwitch}
