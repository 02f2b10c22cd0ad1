from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from formcenter.errors import Problem
from forms_app.fields.base import Chart, Field, Option
from forms_app.fields.search_terms import Bucket, Operator, Term
from forms_app.fields.spec import Comparison
from forms_app.formulas.types import Type
from spreadsheets.reading.cells import as_bool


class SwitchField(Field):
    type = kind = "switch"
    operators = (Operator.EQ,)
    comparisons = (Comparison.EQ, Comparison.NE, Comparison.FILLED)
    chart = Chart.BARS
    is_dimension = True
    formula_type, reading = Type.BOOL, "plain"

    def problems(self, value: Any) -> Iterator[Problem]:
        if not isinstance(value, bool):
            yield Problem("", _("Must be true or false."))

    def operand_problems(self, operand: Any) -> Iterator[Problem]:
        return self.problems(operand)

    def value_schema(self) -> dict[str, Any]:
        return {"type": "boolean"}

    def cell(self, value: bool) -> str:
        return pgettext("switch", "Yes") if value else pgettext("switch", "No")

    def _read(self, cell: object) -> bool:
        return as_bool(cell)

    def _term(self, value: bool) -> str:
        return "true" if value else "false"

    def terms(self, value: bool) -> list[Term]:
        return [Term(self._term(value))]

    def filter_options(self) -> list[Option]:
        return [Option(value, self.cell(value)) for value in (True, False)]

    def buckets(self, counts: Mapping[str, int]) -> list[Bucket]:
        return [
            Bucket(option.value, option.label, counts.get(self._term(option.value), 0))
            for option in self.filter_options()
        ]
