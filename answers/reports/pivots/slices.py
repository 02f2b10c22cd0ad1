"""What a pivot is added up from."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from forms_app.formulas.arithmetic import to_json

Term = str | None
"""Names a row or a column. None is for the answers with no value."""
Cell = tuple[Term, Term]
MEAN_DECIMALS = 6


class Op(StrEnum):
    COUNT = "count"
    SUM = "sum"
    MEAN = "mean"
    MIN = "min"
    MAX = "max"


@dataclass(frozen=True)
class Measure:
    op: Op = Op.COUNT
    key: str | None = None


class Slice(NamedTuple):
    """Answers that fall in the same cells, with the same measured value."""

    cells: tuple[Cell, ...]
    value: Decimal | None
    size: int


class Aggregate:
    """A measure over some slices. Answers without the measured value add nothing."""

    __slots__ = ("count", "max", "min", "sum")

    def __init__(self, slices: Iterable[Slice] = ()) -> None:
        self.count, self.sum = 0, Decimal(0)
        self.min, self.max = Decimal("Infinity"), Decimal("-Infinity")
        for each in slices:
            self.add(each)

    def add(self, answers: Slice) -> None:
        if (value := answers.value) is not None:
            self.count += answers.size
            self.sum += value * answers.size
            self.min, self.max = min(self.min, value), max(self.max, value)

    def result(self, op: Op) -> float | None:
        if op is Op.COUNT:
            return self.count
        if not self.count:
            return None
        return to_json(round(self.sum / self.count, MEAN_DECIMALS) if op is Op.MEAN else getattr(self, op))
