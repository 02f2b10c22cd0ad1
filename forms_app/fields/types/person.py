import re
from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.translation import gettext as _

from formcenter.api.serializers import MAX_ID
from formcenter.errors import Problem
from forms_app.fields.base import MASK, Chart, Field, distinct_item_problems, list_problems
from forms_app.fields.cell_lists import join_names, split_names
from forms_app.fields.inputs import Count
from forms_app.fields.search_terms import Bucket, Operator, Term
from forms_app.fields.spec import FieldSpec
from identity.selectors.names import names_of
from spreadsheets.reading.cells import BadCell, as_text, excerpt, folded

NAMED_ID = re.compile(r".*\(([0-9]{1,19})\)")


class PersonSpec(FieldSpec):
    max_items = Count(min_value=1, max_value=50)


class PersonField(Field):
    """A list of user ids. Whoever stores the answer checks them against the directory."""

    type = kind = "person"
    spec_serializer = PersonSpec
    operators = (Operator.EQ, Operator.IN)
    chart = Chart.BARS
    identifies = singles_out = names_people = True

    def _max_items(self) -> int:
        return int(self.spec.get("maxItems", 1))

    def problems(self, value: Any) -> Iterator[Problem]:
        yield from list_problems(value, 0, self._max_items()) or distinct_item_problems(
            value, self.operand_problems
        )

    def operand_problems(self, operand: Any) -> Iterator[Problem]:
        if isinstance(operand, bool) or not isinstance(operand, int) or not 0 < operand <= MAX_ID:
            yield Problem("", _("Must be a user id."))

    def value_schema(self) -> dict[str, Any]:
        user_id = {"type": "integer", "minimum": 1}
        return {"type": "array", "items": user_id, "minItems": 1, "maxItems": self._max_items()}

    def people(self, value: list[int]) -> list[int]:
        return value

    def cell(self, value: list[int]) -> str:
        return self.cell_with_names(value, {})

    def cell_with_names(self, value: list[int], names: Mapping[Any, str]) -> str:
        """With the id beside each name, since two people may share one."""
        return join_names(f"{names.get(user_id, '')} ({user_id})".lstrip() for user_id in value)

    def _read(self, cell: object) -> list[int]:
        named = [NAMED_ID.fullmatch(folded(name)) for name in split_names(as_text(cell))]
        if not named or not all(named):
            message = _("In “%(cell)s”, give each person's user id in brackets after the name.")
            raise BadCell(message % excerpt(cell))
        return [int(found[1]) for found in named if found]

    def terms(self, value: list[int]) -> list[Term]:
        return [Term(self._term(user_id)) for user_id in value]

    def buckets(self, counts: Mapping[str, int]) -> list[Bucket]:
        return self.buckets_with_names(counts, {} if self.sensitive else names_of(map(int, counts)))

    def buckets_with_names(self, counts: Mapping[str, int], names: Mapping[Any, str]) -> list[Bucket]:
        if self.sensitive:
            return [Bucket(None, MASK, sum(counts.values()))] if counts else []
        commonest_first = sorted((-count, int(term)) for term, count in counts.items())
        return [
            Bucket(user_id, names.get(user_id, str(user_id)), -count) for count, user_id in commonest_first
        ]
