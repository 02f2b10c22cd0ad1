"""The base class of field types, and the checks that several types share."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Any, ClassVar, Self
from uuid import UUID

from django.utils.translation import gettext as _

from formcenter.errors import Problem, refuse_any
from forms_app.fields.search_terms import AnyOf, Bucket, Filter, Match, Operator, Term
from forms_app.fields.served import served_settings
from forms_app.fields.spec import BlockSpec, Comparison, FieldSpec
from forms_app.formulas.arithmetic import ZERO, from_json
from forms_app.formulas.checking import Formula
from forms_app.formulas.types import Operand, Type
from spreadsheets.reading.cells import BadCell, is_blank

Cell = str | int | float | date | datetime | time | None
Spec = Mapping[str, Any]
FieldType = type["Field"]
SpecType = type[BlockSpec]

MASK = "****"
BLANK = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*")


class Chart(StrEnum):
    """How a report shows a field's buckets."""

    BARS = "bars"
    HISTOGRAM = "histogram"
    NONE = "none"


@dataclass(frozen=True)
class Option:
    value: Any
    label: str


@dataclass(frozen=True)
class Attachment:
    """An upload as a value names it. It has yet to be compared with the stored one."""

    id: UUID
    key: str
    file_name: str


@dataclass(frozen=True)
class StoredFile:
    """The stored facts about an upload."""

    file_name: str
    size: int
    image_type: str
    """Its media type if it really is an image, else empty."""


@dataclass(frozen=True)
class Logic:
    """A field's checked formulas."""

    show_if: Formula | None = None
    start: Formula | None = None
    """Its `formula` or its `prefill`."""
    check: Formula | None = None
    options: Mapping[str, Formula] = field(default_factory=dict)
    """When each is offered, for those that are not always."""

    def formulas(self) -> list[Formula]:
        return [each for each in (self.show_if, self.start, self.check, *self.options.values()) if each]


NO_LOGIC = Logic()


def is_empty(value: object) -> bool:
    return value is None or value == "" or value == []


def says_nothing(value: object) -> bool:
    """Empty, or text of only white space, which is stored as sent but does not answer a required field."""
    return is_empty(value) or (isinstance(value, str) and BLANK.fullmatch(value) is not None)


class Field(ABC):
    """A field of one version, made from a checked spec whose options are inline.

    Methods that take a value never get an empty one. Except for `problems`, they get only valid ones.
    """

    type: ClassVar[str]
    kind: ClassVar[str]
    """Types of one kind store the same values and terms, so a key may move between them."""
    spec_serializer: ClassVar[SpecType] = FieldSpec
    operators: ClassVar[tuple[Operator, ...]] = ()
    comparisons: ClassVar[tuple[Comparison, ...]] = (Comparison.FILLED,)
    chart: ClassVar[Chart] = Chart.NONE
    numeric: ClassVar[bool] = False
    """Its buckets' values are numbers, so they have a mean."""
    is_dimension: ClassVar[bool] = False
    """Its buckets can be the rows or columns of a pivot."""
    takes_value: ClassVar[bool] = True
    fits_cell: ClassVar[bool] = True
    """One cell holds the whole value, so `parse` can read it back."""
    holds_files: ClassVar[bool] = False
    identifies: ClassVar[bool] = False
    """Its values refer to people or their uploads, so it has no default and no anonymous form may use it."""
    names_people: ClassVar[bool] = False
    can_be_unique: ClassVar[bool] = False
    singles_out: bool = False
    """Its values can name a person, so counting by them is as good as reading answers."""
    signs: ClassVar[bool] = False
    is_moment: ClassVar[bool] = False
    """Its values are dates or times."""
    has_levels: ClassVar[bool] = False
    """Its options may have children."""
    column_types: ClassVar[Mapping[str, FieldType]] = {}
    is_computed: ClassVar[bool] = False
    formula_type: ClassVar[Type] = Type.OPAQUE
    """What a formula takes its value for; or its items, if it `is_list`."""
    is_list: ClassVar[bool] = False
    reading: ClassVar[str] = "opaque"
    """A key of `forms_app.formulas.evaluation.READINGS`."""

    def __init__(self, spec: Spec, group_title: str = "") -> None:
        self.spec = spec
        self.group_title = group_title
        self.key: str = spec["key"]
        self.label: str = spec["label"]
        self.required: bool = spec.get("required", False)
        self.searchable: bool = spec.get("searchable", False) and bool(self.operators)
        self.sensitive: bool = spec.get("sensitive", False)
        self.read_only: bool = spec.get("readOnly", False)
        self.is_fixed = self.is_computed or self.read_only
        """The server sets its value, whatever is sent."""
        self.staff_only: bool = spec.get("staffOnly", False)
        self.is_secret = self.staff_only
        """Whoever fills the form may not learn its value before they send it, if at all."""
        self.has_correct = not is_empty(spec.get("correct"))
        self.logic = NO_LOGIC
        """Set by `forms_app.schema.logic`, which also adds to `sensitive`, `is_secret` and `singles_out`."""
        self.columns: Mapping[str, Field] = {}
        """The fields of each of `rows`, which an export gives a sheet of their own."""

    # The definition

    def spec_problems(self) -> Iterator[Problem]:
        """Problems that involve several settings, such as a minimum above the maximum."""
        yield from ()

    def option_count(self) -> int:
        return 0

    def served(self) -> dict[str, Any]:
        sensitive = {"sensitive": True} if self.sensitive else {}
        return served_settings(self.spec) | sensitive | {"valueSchema": self.stored_schema()}

    def stored_schema(self) -> dict[str, Any]:
        """JSON Schema for any stored value. An optional field's empty value is stored as it was sent."""
        schema = self.value_schema()
        return (
            schema if self.required and not self.is_fixed else {"anyOf": [schema, {"enum": [None, "", []]}]}
        )

    def with_history(self, earlier: Sequence["Field"]) -> Self:
        """This field, plus what its earlier versions (newest first) offered, such as removed options."""
        return self

    # Values

    @abstractmethod
    def problems(self, value: Any) -> Iterator[Problem]:
        """What is wrong with a value, by paths relative to the field."""

    @abstractmethod
    def value_schema(self) -> dict[str, Any]: ...

    def answer_problems(self, value: Any) -> list[Problem]:
        """As `problems`, for a value that may be empty."""
        if self.required and says_nothing(value):
            return [Problem("", _("This must be answered."))]
        return [] if is_empty(value) else list(self.problems(value))

    def disabled_in(self, value: Any) -> set[str]:
        """The names of this version's disabled options that a value of any version has chosen."""
        return set()

    def masked(self, value: Any) -> str:
        """The text that replaces a sensitive value, in a list and in a cell."""
        return MASK

    def plain(self, value: Any) -> str:
        """The same for all ways to type one value, if the field `can_be_unique`."""
        return self._term(value)

    def attachments(self, value: Any) -> list[Attachment]:
        return []

    def file_problems(self, file: StoredFile) -> Iterator[Problem]:
        """Why this field does not take an upload."""
        yield from ()

    def people(self, value: Any) -> list[int]:
        """The user ids that a value names."""
        return []

    def day(self, value: Any) -> date | None:
        """The calendar day that a value falls on."""
        return None

    @property
    def can_be_prefilled(self) -> bool:
        """From a sheet. A value that names people is left out, as it is from defaults."""
        return self.fits_cell and not (self.is_computed or self.identifies)

    def quotas(self) -> Mapping[str, int]:
        """Seats by option value, for the options that have a quota."""
        return {}

    def seats(self, value: Any) -> list[str]:
        """The options that a value takes a seat of, quota or not: a later version may set one."""
        return []

    # Scores

    @cached_property
    def is_scored(self) -> bool:
        return self.has_correct or bool(self.option_scores)

    @cached_property
    def option_scores(self) -> Mapping[str, Decimal]:
        """By the `parts` of a value."""
        return {}

    def is_correct(self, value: Any) -> bool:
        return self.has_correct and value == self.spec["correct"]

    def score(self, value: Any) -> Decimal:
        points = from_json(self.spec.get("points", 1) if self.is_correct(value) else 0)
        return sum((self.option_scores.get(part, ZERO) for part in self.parts(value)), points)

    def correct_text(self) -> str:
        return str(self.cell(self.spec["correct"]))

    def correct_problems(self) -> Iterable[Problem]:
        return self.problems(self.spec["correct"])

    # Formulas and conditions

    @cached_property
    def operand(self) -> Operand:
        return Operand(
            self.label,
            self.formula_type,
            self.reading,
            is_list=self.is_list,
            options=self.option_values(),
            columns={key: column.operand for key, column in self.columns.items()},
            is_scored=self.is_scored,
            is_secret=self.is_secret,
        )

    def option_values(self) -> Collection[str] | None:
        """All the `parts` that a value can have, if they can be listed."""
        return None

    def for_result(self, result: Type) -> "Field":
        """The field that holds a formula's result of that type."""
        return self

    def from_result(self, result: Any) -> Any:
        """The value to store for a formula's result, or None if it is too large."""
        return result

    def parts(self, value: Any) -> list[Any]:
        """The options that a value holds, or else just the value."""
        return [value]

    def operand_problems(self, operand: Any) -> Iterator[Problem]:
        """Why a condition cannot compare the field with this."""
        raise NotImplementedError

    # Sheets

    @abstractmethod
    def cell(self, value: Any) -> Cell: ...

    def cell_with_names(self, value: Any, names: Mapping[Any, str]) -> Cell:
        """As `cell`, given the names of the value's `people`."""
        return self.cell(value)

    def rows(self, value: Any) -> list[Mapping[str, Any]]:
        return []

    def parse(self, cell: object) -> Any:
        """The value in a cell, not yet validated, or None for a blank one. Raises BadCell."""
        return None if is_blank(cell) else self._read(cell)

    def _read(self, cell: object) -> Any:
        raise BadCell(_("“%(label)s” cannot be filled in from a cell.") % {"label": self.label})

    # Search

    def terms(self, value: Any) -> list[Term]:
        """The value's distinct index terms."""
        return []

    def filter_options(self) -> list[Option]:
        """The values that `eq` and `in` can ask for, where they can be listed."""
        return []

    def match(self, wanted: Filter) -> Match:
        """The terms that pass a filter with one of `operators`. Raises InvalidInput for a malformed value."""
        asked = {"value": wanted.value}
        if wanted.op is Operator.IN:
            asked = {f"values[{index}]": value for index, value in enumerate(wanted.values)}
        self._refuse_malformed(asked)
        return AnyOf(tuple(dict.fromkeys(map(self._term, asked.values()))))

    def buckets(self, counts: Mapping[str, int]) -> list[Bucket]:
        """Statistics in their natural order, from counts by verbatim value, else by term."""
        raise NotImplementedError

    def buckets_with_names(self, counts: Mapping[str, int], names: Mapping[Any, str]) -> list[Bucket]:
        """As `buckets`, given the names of the people whose ids are its terms, if it `names_people`."""
        return self.buckets(counts)

    def buckets_by_term(self, terms: Iterable[str]) -> dict[str, Bucket]:
        """For a number or a dimension: the buckets of these terms and of its options, without counts."""
        return {self._term(bucket.value): bucket for bucket in self.buckets(dict.fromkeys(terms, 0))}

    def _term(self, value: Any) -> str:
        """The term of one value that a filter asks for."""
        return str(value)

    def _filter_problems(self, value: Any) -> Iterator[Problem]:
        return self.operand_problems(value)

    def _refuse_malformed(self, asked: Mapping[str, Any]) -> None:
        refuse_any(
            problem.under(path) for path, value in asked.items() for problem in self._filter_problems(value)
        )


def with_histories(versions: Iterable[Mapping[str, Field]]) -> dict[str, Field]:
    """Every key of the versions (newest first) with its last definition, the newest version's keys first."""
    histories: dict[str, list[Field]] = defaultdict(list)
    for fields in versions:
        for key, each in fields.items():
            histories[key].append(each)
    return {key: last.with_history(earlier) for key, (last, *earlier) in histories.items()}


def text_problems(value: Any) -> Iterator[Problem]:
    if not isinstance(value, str):
        yield Problem("", _("Must be text."))


def list_problems(value: Any, fewest: int, most: int) -> list[Problem]:
    if not isinstance(value, list):
        return [Problem("", _("Must be a list."))]
    if len(value) < fewest:
        return [Problem("", _("At least %(limit)d must be given.") % {"limit": fewest})]
    if len(value) > most:
        return [Problem("", _("At most %(limit)d may be given.") % {"limit": most})]
    return []


def distinct_item_problems(items: list[Any], check: Callable[[Any], Iterator[Problem]]) -> list[Problem]:
    problems = [problem.under(f"[{index}]") for index, item in enumerate(items) for problem in check(item)]
    return problems or repeat_problems(items)


def repeat_problems(ids: Sequence[Any]) -> list[Problem]:
    """For generated values, which would tell a reader nothing."""
    return [Problem(problem.field, _("This is there twice.")) for problem in duplicate_problems(ids)]


def duplicate_problems(values: Sequence[Any], path: str = "[{}]") -> Iterator[Problem]:
    seen = set()
    for index, value in enumerate(values):
        if value in seen:
            yield Problem(path.format(index), _("“%(value)s” is there twice.") % {"value": value})
        seen.add(value)


def limit_order_problems(setting: str, low: Any, high: Any) -> Iterator[Problem]:
    if low is not None and high is not None and low > high:
        yield Problem(setting, _("The lower limit is above the upper one, %(limit)s.") % {"limit": high})
