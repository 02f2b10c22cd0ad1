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
from forms_app.fields.limits import MAX_LEVELS, MAX_OPTIONS
from forms_app.fields.options import (
    LabelSpec,
    OptionField,
    OptionList,
    OptionsOrDictionary,
    OptionSpec,
    duplicate_value_problems,
    no_longer_offered,
    scores_of,
)
from forms_app.fields.search_terms import TERM_LENGTH
from forms_app.fields.spec import FieldSpec, Score
from spreadsheets.reading.cells import BadCell, excerpt

SLASH = "/"
MAX_MATRIX_ROWS = 50


def path_too_long() -> str:
    return _("Values that are chosen together may have %(limit)d characters in all.") % {"limit": TERM_LENGTH}


def too_many_levels() -> str:
    return _("Options may have at most %(limit)d levels.") % {"limit": MAX_LEVELS}


def _step_problems(options: Sequence[Spec], path: str, room: int) -> Iterator[Problem]:
    yield from duplicate_value_problems(options, path)
    for index, option in enumerate(options):
        if SLASH in option["value"]:
            yield Problem(f"{path}[{index}].value", _("This value cannot hold a slash."))
        elif len(option["value"]) > room:
            yield Problem(f"{path}[{index}].value", path_too_long())


def level_problems(options: Sequence[Spec], path: str, room: int = TERM_LENGTH) -> Iterator[Problem]:
    yield from _step_problems(options, path, room)
    for index, option in enumerate(options):
        left = room - len(option["value"]) - len(SLASH)
        yield from level_problems(option.get("children", ()), f"{path}[{index}].children", left)


def branches(options: Sequence[Spec], above: tuple[Spec, ...] = ()) -> Iterator[tuple[Spec, ...]]:
    """Each option of a tree, after those above it."""
    for option in options:
        yield (*above, option)
        yield from branches(option.get("children", ()), (*above, option))


def _too_many(count: int) -> Iterator[Problem]:
    if count > MAX_OPTIONS:
        yield Problem("options", _("A field may have at most %(limit)d options.") % {"limit": MAX_OPTIONS})


class BranchSpec(OptionSpec):
    def __init__(self, *, level: int, **options: Any) -> None:
        super().__init__(**options)
        self.level = level

    def get_fields(self) -> dict[str, serializers.Field]:
        if self.level > MAX_LEVELS:
            raise serializers.ValidationError(too_many_levels())
        children = OptionList(child=BranchSpec(level=self.level + 1), required=False, allow_empty=True)
        return super().get_fields() | {"children": children}


class CascadeSpec(FieldSpec):
    options = OptionsOrDictionary(child=BranchSpec(level=1))


class CascadeField(OptionField):
    """A tree of options, chosen from the top to a leaf. An answer counts at each level of its path."""

    type = kind = "cascade"
    spec_serializer = CascadeSpec
    is_list, reading = True, "paths"
    has_levels = True

    def _labels(self) -> Iterator[tuple[str, str]]:
        for branch in branches(self.spec["options"]):
            yield SLASH.join(each["value"] for each in branch), " / ".join(each["label"] for each in branch)

    @cached_property
    def _leaves(self) -> set[tuple[str, ...]]:
        return {
            tuple(option["value"] for option in branch)
            for branch in branches(self.spec["options"])
            if not branch[-1].get("children")
        }

    @cached_property
    def disabled_terms(self) -> set[str]:
        return {
            SLASH.join(option["value"] for option in branch)
            for branch in branches(self.spec["options"])
            if any(option.get("disabled") for option in branch)
        }

    def spec_problems(self) -> Iterator[Problem]:
        yield from list(level_problems(self.spec["options"], "options")) or _too_many(self.option_count())
        yield from self._nothing_offered()
        for branch in branches(self.spec["options"]):
            children = branch[-1].get("children")
            is_offered = not any(option.get("disabled") for option in branch)
            if is_offered and children and all(child.get("disabled") for child in children):
                message = _("Everything under “%(label)s” is disabled. Disable it too.")
                yield Problem("options", message % {"label": branch[-1]["label"]})

    def problems(self, value: Any) -> Iterator[Problem]:
        is_path = isinstance(value, list) and all(isinstance(step, str) for step in value)
        if not is_path or tuple(value) not in self._leaves:
            yield Problem("", _("Choose one option at each level, down to the last."))
        elif (term := SLASH.join(value)) in self.disabled_terms:
            yield no_longer_offered(self.option_set.names[term])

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

    def disabled_in(self, value: list[str]) -> set[str]:
        is_disabled = super().disabled_in(value)
        return {self.option_set.names.get(SLASH.join(value)) or min(is_disabled)} if is_disabled else set()

    def cell(self, value: list[str]) -> str:
        return self.option_set.names[SLASH.join(value)]

    def _read(self, cell: object) -> list[str]:
        return self.option_set.find(cell).split(SLASH)


class ScoredOptionSpec(OptionSpec):
    score = Score(required=False)


class MatrixSpec(FieldSpec):
    rows = OptionList(child=LabelSpec(), max_length=MAX_MATRIX_ROWS)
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
        scores = scores_of(self.spec["options"])
        return {f"{row}{SLASH}{option}": score for row in self._rows() for option, score in scores.items()}

    @cached_property
    def disabled_terms(self) -> set[str]:
        disabled = [option["value"] for option in self.spec["options"] if option.get("disabled")]
        return {f"{row}{SLASH}{value}" for row in self._rows() for value in disabled}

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
