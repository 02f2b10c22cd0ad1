"""Fields that choose from options: select, radio, multiselect and ranking."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any, ClassVar

from formcenter.errors import Problem
from forms_app.fields.base import SpecType, distinct_item_problems, limit_order_problems, list_problems
from forms_app.fields.cell_lists import SEPARATOR
from forms_app.fields.inputs import Count
from forms_app.fields.limits import MAX_OPTIONS
from forms_app.fields.options import OptionField, OptionsOrDictionary, OptionSpec, scores_of
from forms_app.fields.search_terms import Term
from forms_app.fields.spec import BY_EQUALITY, FieldSpec, QuizSpec, Score, ShowIfSpec


class SeatedOptionSpec(OptionSpec):
    quota = Count()
    score = Score(required=False)
    show_if = ShowIfSpec(required=False)


class ChoiceSpec(QuizSpec):
    options = OptionsOrDictionary(child=SeatedOptionSpec())


class ChoiceField(OptionField):
    """Its options may have seats."""

    spec_serializer: ClassVar[SpecType] = ChoiceSpec
    comparisons = BY_EQUALITY
    is_dimension = True

    @cached_property
    def _quotas(self) -> dict[str, int]:
        return {option["value"]: option["quota"] for option in self.spec["options"] if "quota" in option}

    def quotas(self) -> Mapping[str, int]:
        return self._quotas

    def seats(self, value: Any) -> list[str]:
        return self.parts(value)

    @cached_property
    def option_scores(self) -> Mapping[str, Decimal]:
        return scores_of(self.spec["options"])


class SelectField(ChoiceField):
    type = "select"
    kind = "choice"

    def problems(self, value: Any) -> Iterator[Problem]:
        return self._option_problems(value)

    def value_schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.option_set.labels)}

    def cell(self, value: str) -> str:
        return self.option_set.names[value]

    def _read(self, cell: object) -> str:
        return self.option_set.find(cell)


class RadioField(SelectField):
    type = "radio"


class OptionListField(OptionField):
    """Its value is a list of distinct options."""

    is_list = True

    def lengths(self) -> tuple[int, int]:
        raise NotImplementedError

    def problems(self, value: Any) -> Iterator[Problem]:
        yield from list_problems(value, *self.lengths()) or distinct_item_problems(
            value, self._option_problems
        )

    def value_schema(self) -> dict[str, Any]:
        fewest, most = self.lengths()
        items = {"type": "string", "enum": list(self.option_set.labels)}
        return {"type": "array", "items": items, "minItems": max(fewest, 1), "maxItems": most}

    def parts(self, value: list[str]) -> list[str]:
        return value

    def cell(self, value: list[str]) -> str:
        return SEPARATOR.join(map(self.option_set.quoted_names.__getitem__, value))

    def _read(self, cell: object) -> list[str]:
        return self.option_set.find_all(cell)


class MultiselectSpec(ChoiceSpec):
    min_items = Count(max_value=MAX_OPTIONS)
    max_items = Count(min_value=1, max_value=MAX_OPTIONS)


class MultiselectField(OptionListField, ChoiceField):
    type = "multiselect"
    kind = "choices"
    spec_serializer = MultiselectSpec

    def lengths(self) -> tuple[int, int]:
        return self.spec.get("minItems", 0), self.spec.get("maxItems", MAX_OPTIONS)

    def spec_problems(self) -> Iterator[Problem]:
        yield from super().spec_problems()
        fewest, most = self.lengths()
        yield from limit_order_problems("minItems", fewest, min(most, len(self._offered())))

    def cell(self, value: list[str]) -> str:
        return super().cell(self.option_set.in_order(value))

    def is_correct(self, value: list[str]) -> bool:
        return self.has_correct and set(value) == set(self.spec["correct"])


class RankingSpec(FieldSpec):
    options = OptionsOrDictionary()
    max_items = Count(min_value=1, max_value=MAX_OPTIONS)


class RankingField(OptionListField):
    """Every option, or the best `maxItems`, best first. It is searched and counted by the first."""

    type = kind = "ranking"
    spec_serializer = RankingSpec

    def lengths(self) -> tuple[int, int]:
        places = min(self.spec.get("maxItems", MAX_OPTIONS), len(self._offered()))
        return places, places

    def terms(self, value: list[str]) -> list[Term]:
        return [Term(value[0])]
