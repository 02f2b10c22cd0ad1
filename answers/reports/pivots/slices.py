"""What a pivot is added up from."""

from collections.abc import Sequence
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


Amount = tuple[Decimal | None, int]
"""A slice's value and size."""


def measured(op: Op, amounts: Sequence[Amount]) -> tuple[float | None, int]:
    """The result, and how many answers it is of. Those without the measured value add nothing."""
    count = sum([size for value, size in amounts if value is not None])
    if op is Op.COUNT or not count:
        return count if op is Op.COUNT else None, count
    if op in (Op.MIN, Op.MAX):
        values = [value for value, _ in amounts if value is not None]
        return to_json(min(values) if op is Op.MIN else max(values)), count
    total = sum([value * size for value, size in amounts if value is not None], Decimal(0))
    return to_json(round(total / count, MEAN_DECIMALS) if op is Op.MEAN else total), count
