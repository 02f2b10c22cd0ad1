from collections.abc import Iterator
from typing import Any, ClassVar

from django.utils.translation import gettext as _

from formcenter.errors import Problem
from forms_app.fields.base import Field, SpecType, limit_order_problems
from forms_app.fields.inputs import Json
from forms_app.fields.search_terms import Between, Filter, Match, Operator, Term
from forms_app.fields.spec import Comparison, FieldSpec


class OrderedSpec(FieldSpec):
    min = Json(required=False)
    max = Json(required=False)


class OrderedField(Field):
    """A field whose values have an order, and so limits and ranges."""

    spec_serializer: ClassVar[SpecType] = OrderedSpec
    operators: ClassVar[tuple[Operator, ...]] = (Operator.RANGE,)
    comparisons = tuple(Comparison)

    def limits(self) -> tuple[Any, Any]:
        return self.spec.get("min"), self.spec.get("max")

    def comparable(self, value: Any) -> Any:
        """Encoded so that < compares its meaning."""
        return value

    def spec_problems(self) -> Iterator[Problem]:
        limits = {name: self.spec[name] for name in ("min", "max") if name in self.spec}
        malformed = [
            problem.under(name) for name, limit in limits.items() for problem in self.operand_problems(limit)
        ]
        yield from malformed
        if not malformed and len(limits) == 2:
            yield from limit_order_problems("min", *map(self.comparable, limits.values()))

    def problems(self, value: Any) -> Iterator[Problem]:
        low, high = self.limits()
        if malformed := list(self.operand_problems(value)):
            yield from malformed
        elif low is not None and self.comparable(value) < self.comparable(low):
            yield Problem("", self._too_low() % {"limit": low})
        elif high is not None and self.comparable(value) > self.comparable(high):
            yield Problem("", self._too_high() % {"limit": high})

    def _too_low(self) -> str:
        return _("Must be at least %(limit)s.")

    def _too_high(self) -> str:
        return _("Must be at most %(limit)s.")

    def terms(self, value: Any) -> list[Term]:
        return [Term(self._term(value))]

    def match(self, wanted: Filter) -> Match:
        if wanted.op is not Operator.RANGE:
            return super().match(wanted)
        ends = {"from": wanted.from_, "to": wanted.to}
        self._refuse_malformed({name: end for name, end in ends.items() if end is not None})
        low, high = (None if end is None else self._term(end) for end in ends.values())
        return Between(low, high)
