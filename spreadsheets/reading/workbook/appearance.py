"""What calamine does not tell about a sheet: which rows are hidden, and how its numbers are formatted."""

from collections import defaultdict
from dataclasses import dataclass, field

from spreadsheets.reading.workbook.number_formats import NumberFormat

MIN_ROW_HEIGHT = 1
"""In points. A row that was dragged shut may keep a pixel."""


@dataclass
class Appearance:
    """Rows and columns count from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    formats: defaultdict[int, dict[int, NumberFormat]] = field(default_factory=lambda: defaultdict(dict))
    """By row and column; only those that can change what a number means."""
