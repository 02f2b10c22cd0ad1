"""Rows held as columns. The writers encode a whole column at once, which keeps the loop over cells in C."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from types import NoneType
from typing import Any, TypeVar

from spreadsheets.writing.book import Row

Encoded = TypeVar("Encoded")


@dataclass(frozen=True)
class Repeating(Sequence[Any]):
    """A column with few distinct cells, so that each is made and encoded once."""

    keys: Sequence[Any]
    """One for each row."""
    cells: Mapping[Any, Any]
    """By key."""

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, index: Any) -> Any:
        keys = self.keys[index]
        return Repeating(keys, self.cells) if isinstance(index, slice) else self.cells[keys]


@dataclass(frozen=True)
class ByColumn(Sequence[Row]):
    """Stands for rows wherever a batch has them."""

    columns: Sequence[Row]

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, index: Any) -> Any:
        picked = [column[index] for column in self.columns]
        return ByColumn(picked) if isinstance(index, slice) else picked


def columns_in(rows: Sequence[Row]) -> Sequence[Row]:
    return rows.columns if isinstance(rows, ByColumn) else list(zip(*rows, strict=True))


def encoded_column(
    cells: Sequence[Any], encode: Callable[[type, Sequence[Any]], Sequence[Encoded]], blank: Encoded
) -> Sequence[Encoded]:
    """`encode` gets one or more cells of one type, and never None. Whole numbers may be among floats."""
    if isinstance(cells, Repeating):
        distinct = encoded_column(list(cells.cells.values()), encode, blank)
        by_key = dict(zip(cells.cells, distinct, strict=True))
        return itemgetter(*cells.keys)(by_key) if len(cells) > 1 else [by_key[key] for key in cells.keys]
    kinds = set(map(type, cells))
    if kinds == {int, float}:
        return encode(float, cells)
    if len(kinds) == 1 and NoneType not in kinds:
        return encode(kinds.pop(), cells)
    by_kind: dict[type, Iterator[Encoded]] = {
        kind: iter(encode(kind, [cell for cell in cells if type(cell) is kind]))
        for kind in kinds - {NoneType}
    }
    return [blank if cell is None else next(by_kind[type(cell)]) for cell in cells]
