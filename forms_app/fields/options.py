"""Options: how they are defined, named in a cell and found again."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from decimal import Decimal
from functools import cached_property
from typing import Any, ClassVar, Self

from django.utils.translation import gettext as _

from formcenter.api.serializers import Boolean, Serializer, Text
from formcenter.errors import Problem
from forms_app.fields.base import Chart, Field, Option, Spec, duplicate_problems, text_problems
from forms_app.fields.cell_lists import SEPARATOR, quoted_name, split_names
from forms_app.fields.inputs import CODE, Items, Name
from forms_app.fields.limits import MAX_OPTIONS
from forms_app.fields.search_terms import TERM_LENGTH, Bucket, Operator, Term
from forms_app.formulas.arithmetic import from_json
from forms_app.formulas.types import Type
from spreadsheets.reading.cells import BadCell, as_text, excerpt, folded

DICTIONARY_PREFIX = "dict:"
PIECE = re.compile(f"[^{SEPARATOR},，;；|┋→\t\r\n]+")
"""The text between the separators that people and other form products use."""


class LabelSpec(Serializer):
    value = Text(max_length=TERM_LENGTH)
    label = Name(max_length=500)  # type: ignore[assignment]


class OptionSpec(LabelSpec):
    disabled = Boolean(required=False)


class OptionList(Items):
    def __init__(self, *, max_length: int = MAX_OPTIONS, **options: Any) -> None:
        options = {"child": OptionSpec(), "allow_empty": False, **options}
        super().__init__(max_length=max_length, **options)


class OptionsOrDictionary(OptionList):
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, str) and re.fullmatch(DICTIONARY_PREFIX + CODE, data):
            return data
        return super().to_internal_value(data)


def duplicate_value_problems(options: Sequence[Spec], path: str) -> Iterator[Problem]:
    return duplicate_problems([option["value"] for option in options], path + "[{}].value")


def scores_of(options: Sequence[Spec]) -> dict[str, Decimal]:
    return {option["value"]: from_json(option["score"]) for option in options if "score" in option}


def no_longer_offered(name: str) -> Problem:
    return Problem("", _("“%(label)s” can no longer be chosen.") % {"label": name})


class OptionSet:
    """Options in their order, each under a name that no other has."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        self.labels = labels
        uses = Counter(labels.values())
        self.names = {
            value: label if uses[label] == 1 else f"{label} ({value})" for value, label in labels.items()
        }

    @cached_property
    def quoted_names(self) -> dict[str, str]:
        """As they stand in a list."""
        return {value: quoted_name(name) for value, name in self.names.items()}

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {value: position for position, value in enumerate(self.labels)}

    def in_order(self, values: Iterable[str]) -> list[str]:
        return sorted(values, key=self._positions.__getitem__)

    @cached_property
    def _lookups(self) -> tuple[dict[str, set[str]], ...]:
        """From the strictest to the loosest: by name, by value, and by folded name, value or label."""
        names, values, loose = (defaultdict[str, set[str]](set) for _each in range(3))
        for value, name in self.names.items():
            names[name].add(value)
            values[value].add(value)
            for text in (name, value, self.labels[value]):
                loose[folded(text)].add(value)
        return names, values, loose

    def _candidates(self, text: str) -> set[str]:
        names, values, loose = self._lookups
        trimmed = text.strip()
        return (
            names.get(text)
            or values.get(text)
            or names.get(trimmed)
            or values.get(trimmed)
            or loose.get(folded(text), set())
        )

    def find(self, cell: object) -> str:
        text = cell if isinstance(cell, str) else as_text(cell)
        match list(self._candidates(text)):
            case [value]:
                return value
            case []:
                raise BadCell(_("“%(cell)s” is not one of the options.") % excerpt(text))
            case _:
                raise BadCell(_("“%(cell)s” fits more than one option.") % excerpt(text))

    def find_all(self, cell: object) -> list[str]:
        """Tries three readings in order: as `join_names` wrote it, as one name, and with other separators."""
        text = cell if isinstance(cell, str) else as_text(cell)
        names = split_names(text)
        if not names or not all(map(self._candidates, names)):
            names = [text] if self._candidates(text) else list(self._loose_names(text)) or [text]
        return [self.find(name) for name in names]

    def _loose_names(self, text: str) -> Iterator[str]:
        """A name may hold separators itself, so each is the longest run of pieces that names an option."""
        pieces, start = [piece for piece in PIECE.finditer(text) if piece[0].strip()], 0
        while start < len(pieces):
            ends = pieces[start : start + self._most_pieces]
            runs = [text[pieces[start].start() : end.end()] for end in ends]
            taken = max((count for count, run in enumerate(runs, 1) if self._candidates(run)), default=1)
            yield runs[taken - 1]
            start += taken

    @cached_property
    def _most_pieces(self) -> int:
        return max([1, *(len(PIECE.findall(name)) for name in self.names.values())])


class OptionField(Field):
    """A field that is searched and counted by a fixed list of terms."""

    operators = (Operator.EQ, Operator.IN)
    chart: ClassVar[Chart] = Chart.BARS
    formula_type = Type.TEXT
    reading: ClassVar[str] = "plain"

    def __init__(self, spec: Spec, group_title: str = "") -> None:
        super().__init__(spec, group_title)
        self._removed: Mapping[str, str] = {}

    @cached_property
    def option_set(self) -> OptionSet:
        return OptionSet(dict(self._labels()))

    def _labels(self) -> Iterator[tuple[str, str]]:
        return ((option["value"], option["label"]) for option in self.spec["options"])

    def option_values(self) -> Collection[str]:
        return self.option_set.labels

    def option_count(self) -> int:
        return len(self.option_set.labels)

    @cached_property
    def disabled_terms(self) -> set[str]:
        """The terms that keep their labels and counts, but cannot be chosen."""
        return {option["value"] for option in self.spec["options"] if option.get("disabled")}

    def _offered(self) -> list[str]:
        return [option["value"] for option in self.spec["options"] if not option.get("disabled")]

    def disabled_in(self, value: Any) -> set[str]:
        return {self.option_set.names[part] for part in self.disabled_terms.intersection(self.parts(value))}

    def spec_problems(self) -> Iterator[Problem]:
        yield from duplicate_value_problems(self.spec["options"], "options")
        yield from self._nothing_offered()

    def _nothing_offered(self) -> Iterator[Problem]:
        if not self._offered():
            yield Problem("options", _("Every option is disabled, so nothing can be chosen."))

    def with_history(self, earlier: Sequence[Field]) -> Self:
        removed: dict[str, str] = {}
        for field in earlier:
            for option in field.filter_options():
                if option.value not in self.option_set.labels:
                    removed.setdefault(option.value, option.label)
        known = copy(self)
        known._removed = removed
        return known

    def _option_problems(self, value: Any) -> Iterator[Problem]:
        if isinstance(value, str) and value in self.disabled_terms:
            yield no_longer_offered(self.option_set.names[value])
        yield from self.operand_problems(value)

    def operand_problems(self, operand: Any) -> Iterator[Problem]:
        if not isinstance(operand, str) or operand not in self.option_set.labels:
            yield Problem("", _("This is not one of the options."))

    def _filter_problems(self, value: Any) -> Iterator[Problem]:
        return text_problems(value)

    def terms(self, value: Any) -> list[Term]:
        return [Term(part) for part in self.parts(value)]

    def filter_options(self) -> list[Option]:
        return [Option(*pair) for pair in {**self.option_set.labels, **self._removed}.items()]

    def buckets(self, counts: Mapping[str, int]) -> list[Bucket]:
        labels = {option.value: option.label for option in self.filter_options()}
        labels |= {value: value for value in sorted(counts.keys() - labels.keys())}
        return [Bucket(value, label, counts.get(value, 0)) for value, label in labels.items()]
