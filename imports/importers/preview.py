"""What an import says before it writes, and what its user then decides."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from identity.actions.records import PersonKey


class Entry(NamedTuple):
    name: str
    text: str = ""
    user_id: int | None = None
    """Set if the entry can be ticked."""
    ticked: bool = False


class Section(NamedTuple):
    key: str
    """Where there is something to decide, the API's name for that choice."""
    title: str
    entries: Sequence[Entry]


@dataclass(frozen=True, kw_only=True)
class Choices:
    hidden_rows: bool = False
    closing_rows: bool = False
    empty_cells: bool = False
    """In corrections, an empty cell removes the stored value."""
    renames: Collection[PersonKey] = ()
    """The people whose change of name is confirmed."""
    rename_all: bool = False
    left: Collection[PersonKey] = ()
    """Of the pupils who are missing from the list, those who leave the school."""
