"""What a file would become, before anything is saved."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from forms_app.schema.drafts import Groups

LABEL_LENGTH = 500
MAX_RADIO_OPTIONS = 8
"""More options than this go in a drop-down list."""


@dataclass(frozen=True)
class Remark:
    """Something in the file that the form leaves out or changes."""

    sheet: str
    rows: Sequence[int]
    column: str
    message: str


class Remarks:
    """Collects remarks. Each message appears once, with all the rows that it applies to."""

    def __init__(self) -> None:
        self._rows: dict[tuple[str, str, str], set[int]] = defaultdict(set)

    def add(self, message: str, sheet: str = "", row: int | None = None, column: str = "") -> None:
        self._rows[sheet, column, message].update([row] if row else [])

    def __iter__(self) -> Iterator[Remark]:
        for (sheet, column, message), rows in self._rows.items():
            yield Remark(sheet, sorted(rows), column, message)


@dataclass(frozen=True, kw_only=True)
class ProposedColumn:
    letter: str
    heading: str
    samples: Sequence[str]
    type: str | None
    """None if it is left out."""
    fits: Sequence[str]
    """The field types that take every one of its cells."""


@dataclass(frozen=True, kw_only=True)
class Proposal:
    groups: Groups
    remarks: Sequence[Remark]
    name: str = ""
    code: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    sheets: Sequence[str] = ()
    sheet: str = ""
    header_row: int | None = None
    columns: Sequence[ProposedColumn] = ()
    languages: Sequence[str] = ()
    language: str = ""


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
