"""What the writers take: sheets known in advance, and rows that come a batch at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time


@dataclass(frozen=True)
class Link:
    """Text that opens a file or folder, by its path from the workbook."""

    text: str
    path: str


@dataclass(frozen=True)
class Marked:
    """A cell that needs correcting."""

    content: str | float


@dataclass(frozen=True)
class Highlighted:
    """A number that should catch the eye."""

    number: float


Row = Sequence[str | int | float | date | datetime | time | Link | Marked | Highlighted | None]
"""Times are wall-clock: a sheet knows no zone."""

Batch = Sequence[Sequence[Row]]
"""More rows for each sheet, in the order of the sheets."""


@dataclass(frozen=True)
class Sheet:
    title: str
    header: Sequence[str]
    to_fill_in: bool = False
    """Its empty cells are formatted as text, so that what is typed there stays as typed."""
    preface: Sequence[str] = ()
    """Lines above a workbook's header, such as a title. CSV has none."""


@dataclass(frozen=True)
class Book:
    sheets: Sequence[Sheet]
    batches: Iterable[Batch]
