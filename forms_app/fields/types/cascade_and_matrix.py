"""Fields whose terms are paths of option values, such as `g1/c3` or `pace/good`."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from formcenter.errors import Problem
from forms_app.fields.base import Spec
from forms_app.fields.cell_lists import join_names
from forms_app.fields.limits import MAX_OPTIONS
from forms_app.fields.options import (
    OptionField,
    OptionList,
    OptionsOrDictionary,
    OptionSpec,
    duplicate_value_problems,
)
from forms_app.fields.search_terms import TERM_LENGTH
from forms_app.fields.spec import FieldSpec, Score
from forms_app.formulas.arithmetic import from_json
from spreadsheets.reading.cells import BadCell, excerpt

SLASH = "/"
MAX_LEVELS = 5
MAX_MATRIX_ROWS = 50


def _step_problems(options: Sequence[Spec], path: str, room: int) -> Iterator[Problem]:
    yield from duplicate_value_problems(options, path)
    for index, option in enumerate(options):
        if SLASH in option["value"]:
            yield Problem(f"{path}[{index}].value", _("This value cannot hold a slash."))
        elif len(option["value"]) > room:
            message = _("Values that are chosen together may have %(limit)d characters in all.")
            yield Problem(f"{path}[{index}].value", message % {"limit": TERM_LENGTH})


def _too_many(count: int) -> Iterator[Problem]:
    if count > MAX_OPTIONS:
        yield Problem("options", _("A field may have at most %(limit)d options.") % {"limit": MAX_OPTIONS})


class BranchSpec(OptionSpec):
    def __init__(self, *, level: int, **options: Any) -> None:
        super().__init__(**options)
        self.level = level

    def get_fields(self) -> dict[str, serializers.Field]:
        if self.level > MAX_LEVELS:
            message = _("A cascade may have at most %(limit)d levels.")
            raise serializers.ValidationError(message % {"limit": MAX_LEVELS})
        children = OptionList(child=BranchSpec(level=self.level + 1), required=False, allow_empty=True)
        return super().get_fields() | {"children": children}


class CascadeSpec(FieldSpec):
    options = OptionList(child=BranchSpec(level=1))


class CascadeField(OptionField):
    """A tree of options, chosen from the top to a leaf. An answer counts at each level of its path."""

    type = kind = "cascade"
    spec_serializer = CascadeSpec
    is_list, reading = True, "paths"

    def _branches(self, options: Sequence[Spec], above: tuple[Spec, ...] = ()) -> Iterator[tuple[Spec, ...]]:
        for option in options:
            yield (*above, option)
            yield from self._branches(option.get("children", ()), (*above, option))

    def _labels(self) -> Iterator[tuple[str, str]]:
        for branch in self._branches(self.spec["options"]):
            yield SLASH.join(each["value"] for each in branch), " / ".join(each["label"] for each in branch)

    @cached_property
    def _leaves(self) -> set[tuple[str, ...]]:
        return {
            tuple(option["value"] for option in branch)
            for branch in self._branches(self.spec["options"])
            if not branch[-1].get("children")
        }

    def spec_problems(self) -> Iterator[Problem]:
        yield from list(self._level_problems(self.spec["options"], "options", TERM_LENGTH)) or _too_many(
            self.option_count()
        )

    def _level_problems(self, options: Sequence[Spec], path: str, room: int) -> Iterator[Problem]:
        yield from _step_problems(options, path, room)
        for index, option in enumerate(options):
            left = room - len(option["value"]) - len(SLASH)
            yield from self._level_problems(option.get("children", ()), f"{path}[{index}].children", left)

    def problems(self, value: Any) -> Iterator[Problem]:
        is_path = isinstance(value, list) and all(isinstance(step, str) for step in value)
        if not is_path or tuple(value) not in self._leaves:
            yield Problem("", _("Choose one option at each level, down to the last."))

    def value_schema(self) -> dict[str, Any]:
        depths = {len(leaf) for leaf in self._leaves}
        return {
            "type": "array",
            "items": {"type": "string"},
            "minItems": min(depths),
            "maxItems": max(depths),
        }

    def parts(self, value: list[str]) -> list[str]:
        return [SLASH.join(value[: level + 1]) for level in range(len(value))]

    def cell(self, value: list[str]) -> str:
        return self.option_set.names[SLASH.join(value)]

    def _read(self, cell: object) -> list[str]:
        return self.option_set.find(cell).split(SLASH)


class ScoredOptionSpec(OptionSpec):
    score = Score(required=False)


class MatrixSpec(FieldSpec):
    rows = OptionList(max_length=MAX_MATRIX_ROWS)
    options = OptionsOrDictionary(child=ScoredOptionSpec())


class MatrixField(OptionField):
    """One choice in each row, all rows from the same options. `required` means every row."""

    type = kind = "matrix"
    spec_serializer = MatrixSpec
    is_list, reading = True, "pairs"

    def _labels(self) -> Iterator[tuple[str, str]]:
        for row in self.spec["rows"]:
            for option in self.spec["options"]:
                yield f"{row['value']}{SLASH}{option['value']}", f"{row['label']}：{option['label']}"

    @cached_property
    def option_scores(self) -> Mapping[str, Decimal]:
        scores = {each["value"]: from_json(each["score"]) for each in self.spec["options"] if "score" in each}
        return {f"{row}{SLASH}{option}": score for row in self._rows() for option, score in scores.items()}

    def _rows(self) -> list[str]:
        return [row["value"] for row in self.spec["rows"]]

    def spec_problems(self) -> Iterator[Problem]:
        rows, options = self.spec["rows"], self.spec["options"]
        yield from super().spec_problems()
        longest = max(len(option["value"]) for option in options)
        yield from _step_problems(rows, "rows", TERM_LENGTH - len(SLASH) - longest)
        yield from _too_many(len(rows) * len(options))

    def problems(self, value: Any) -> Iterator[Problem]:
        if not isinstance(value, dict) or not value:
            yield Problem("", _("Must be an object that gives an option for at least one row."))
            return
        rows = self._rows()
        yield from (Problem(row[:100], _("Unknown field")) for row in value if row not in rows)
        for row in rows:
            if row in value:
                term = f"{row}{SLASH}{value[row]}" if isinstance(value[row], str) else None
                yield from (problem.under(row) for problem in self._option_problems(term))
            elif self.required:
                yield Problem(row, _("This must be answered."))

    def value_schema(self) -> dict[str, Any]:
        choice = {"type": "string", "enum": [option["value"] for option in self.spec["options"]]}
        return {
            "type": "object",
            "properties": dict.fromkeys(self._rows(), choice),
            "required": self._rows() if self.required else [],
            "minProperties": 1,
            "additionalProperties": False,
        }

    def parts(self, value: Mapping[str, str]) -> list[str]:
        return [f"{row}{SLASH}{option}" for row, option in value.items()]

    def cell(self, value: Mapping[str, str]) -> str:
        return join_names(self.option_set.names[term] for term in self.option_set.in_order(self.parts(value)))

    def _read(self, cell: object) -> dict[str, str]:
        terms = self.option_set.find_all(cell)
        value = dict(term.split(SLASH, 1) for term in terms)
        if len(value) < len(terms):
            raise BadCell(_("“%(cell)s” answers one row twice.") % excerpt(cell))
        return value
