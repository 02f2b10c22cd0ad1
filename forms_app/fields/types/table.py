from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any, Self

from django.utils.translation import gettext as _

from formcenter.errors import Problem
from forms_app.fields.base import (
    Field,
    Spec,
    is_empty,
    limit_order_problems,
    list_problems,
    says_nothing,
    with_histories,
)
from forms_app.fields.inputs import Count, Items, Json
from forms_app.fields.spec import FieldSpec
from forms_app.fields.types.cascade_and_matrix import CascadeField
from forms_app.fields.types.choices import MultiselectField, RadioField, SelectField
from forms_app.fields.types.contacts import EmailField, IdcardField, PhoneField
from forms_app.fields.types.dates import DateField, DatetimeField, TimeField
from forms_app.fields.types.numbers import NumberField, RatingField
from forms_app.fields.types.switch import SwitchField
from forms_app.fields.types.text import TextareaField, TextField

MAX_COLUMNS = 20
MAX_ROWS = 500
DEFAULT_MAX_ROWS = 100
NOT_IN_COLUMNS = ("showIf", "searchable", "sensitive", "prefill", "readOnly", "check", "correct", "points")


class TableSpec(FieldSpec):
    columns = Items(child=Json(), allow_empty=False, max_length=MAX_COLUMNS)
    min_items = Count(max_value=MAX_ROWS)
    max_items = Count(min_value=1, max_value=MAX_ROWS)


class TableField(Field):
    """Repeating rows, each an object of values by column key."""

    type = kind = "table"
    spec_serializer = TableSpec
    fits_cell = False
    column_types = {
        field_type.type: field_type
        for field_type in (
            *(TextField, TextareaField, PhoneField, EmailField, IdcardField),
            *(NumberField, RatingField, DateField, DatetimeField, TimeField),
            *(SelectField, RadioField, MultiselectField, CascadeField, SwitchField),
        )
    }

    def __init__(self, spec: Spec, group_title: str = "") -> None:
        super().__init__(spec, group_title)
        self.columns = {
            column["key"]: self.column_types[column["type"]](column, self.label) for column in spec["columns"]
        }

    def lengths(self) -> tuple[int, int]:
        return self.spec.get("minItems", 0), self.spec.get("maxItems", DEFAULT_MAX_ROWS)

    def spec_problems(self) -> Iterator[Problem]:
        yield from limit_order_problems("minItems", *self.lengths())
        message = _("A table's column cannot have this.")
        for index, column in enumerate(self.columns.values()):
            for setting in NOT_IN_COLUMNS:
                if column.spec.get(setting):
                    yield Problem(f"columns[{index}].{setting}", message)
            if column.quotas():
                yield Problem(f"columns[{index}].options", _("A table's column cannot have seats."))
            if any("showIf" in option or "score" in option for option in column.spec.get("options", ())):
                yield Problem(f"columns[{index}].options", message)

    def served(self) -> dict[str, Any]:
        return super().served() | {"columns": [column.served() for column in self.columns.values()]}

    def with_history(self, earlier: Sequence[Any]) -> Self:
        known = copy(self)
        known.columns = with_histories(table.columns for table in (self, *earlier))
        return known

    def problems(self, value: Any) -> Iterator[Problem]:
        yield from list_problems(value, *self.lengths()) or (
            problem.under(f"[{index}]")
            for index, row in enumerate(value)
            for problem in self._row_problems(row)
        )

    def _row_problems(self, row: Any) -> Iterator[Problem]:
        if not isinstance(row, dict):
            yield Problem("", _("Must be an object."))
        elif all(map(says_nothing if self.required else is_empty, row.values())):
            yield Problem("", _("Fill in this row, or remove it."))
        else:
            yield from (Problem(key[:100], _("Unknown field")) for key in row if key not in self.columns)
            for key, column in self.columns.items():
                yield from (problem.under(key) for problem in column.answer_problems(row.get(key)))

    def disabled_in(self, value: list[Mapping[str, Any]]) -> set[str]:
        cells = ((column, row.get(key)) for row in value for key, column in self.columns.items())
        return {name for column, cell in cells if not is_empty(cell) for name in column.disabled_in(cell)}

    def value_schema(self) -> dict[str, Any]:
        fewest, most = self.lengths()
        row = {
            "type": "object",
            "properties": {key: column.stored_schema() for key, column in self.columns.items()},
            "required": [key for key, column in self.columns.items() if column.required],
            "additionalProperties": False,
        }
        return {"type": "array", "items": row, "minItems": max(fewest, 1), "maxItems": most}

    def cell(self, value: list[Any]) -> int:
        """How many rows the table's own sheet has for this answer."""
        return len(value)

    def rows(self, value: list[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
        return value
