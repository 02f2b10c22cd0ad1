"""What calamine does not tell about a sheet: what is hidden, and how its numbers are formatted."""

from collections import defaultdict
from dataclasses import dataclass, field

from spreadsheets.reading.limits import MAX_COLUMNS
from spreadsheets.reading.workbook.number_formats import NumberFormat

MIN_ROW_HEIGHT = 1
"""In points. A row that was dragged shut may keep a pixel."""
MIN_COLUMN_WIDTH = 0.5
"""In characters."""


@dataclass
class Appearance:
    """Rows and columns count from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    formats: defaultdict[int, dict[int, NumberFormat]] = field(default_factory=lambda: defaultdict(dict))
    """By row and column; only those that can change what a number means."""

    def note_columns(self, first: int, last: int, is_hidden: bool, width: float) -> None:
        if is_hidden or width < MIN_COLUMN_WIDTH:
            self.hidden_columns.update(range(first, min(last + 1, MAX_COLUMNS)))
