import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar, Generic, NamedTuple, TypeVar

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from identity.actions.records import SavedPerson
from identity.permissions import Viewer
from spreadsheets.reading.cells import BadCell, is_blank

Item = TypeVar("Item")
Value = TypeVar("Value")

FAILED_FORMULA = re.compile(r"#(N/A|NAME\?|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC)!)")
"""As it is left in a CSV file. A workbook gives an empty cell."""


@dataclass(frozen=True, kw_only=True)
class Target:
    """What a column can be matched to."""

    key: str
    label: str
    spellings: Sequence[Collection[str]]
    """The headings that mean it, from the surest to the loosest."""
    required: bool = False
    in_template: bool = True
    hint: str = ""


class Fault(NamedTuple):
    row: int
    key: str | None
    """The target, unless it is about the whole row."""
    message: str


@dataclass
class Row:
    number: int
    cells: Mapping[str, object]
    """The filled ones, by target."""
    faults: list[Fault] = field(default_factory=list)

    def read(self, key: str, reader: Callable[[object], Value]) -> Value | None:
        """None for a cell that is blank, or bad: that is noted, and the rest of the row is still read."""
        try:
            return reader(self.cells[key]) if key in self.cells else None
        except BadCell as bad:
            self.fault(key, bad.message)
            return None

    def fault(self, key: str | None, message: str) -> None:
        """Only a cell's first: one that could not be read is not also missing."""
        if key is None or all(fault.key != key for fault in self.faults):
            self.faults.append(Fault(self.number, key, message))


@dataclass(frozen=True)
class Checked(Generic[Item]):
    items: Sequence[Item]
    """What is to be written of the good rows, in the order of writing."""
    new_rows: int
    faults: Sequence[Fault]


@dataclass(frozen=True)
class Written:
    """In rows."""

    added: int = 0
    updated: int = 0
    newcomers: Sequence[SavedPerson] = ()
    """Those who got a first password."""


class Importer(ABC, Generic[Item]):
    """Making one checks the viewer's right to import into the target."""

    piece_size: ClassVar[int]
    """So many items are written in one transaction."""
    name: str
    """Of what is imported into."""
    targets: Sequence[Target]

    def __init__(self, viewer: Viewer, target: str, begun: datetime | None = None) -> None:
        """`begun` stays the same when an import resumes."""
        self.viewer, self.begun = viewer, begun
        self._open(viewer, target)

    @staticmethod
    @abstractmethod
    def is_open_to(viewer: Viewer) -> bool:
        """Whether they have the right that this kind needs, whatever the target."""

    @abstractmethod
    def _open(self, viewer: Viewer, target: str) -> None:
        """Sets `name` and `targets`, or refuses."""

    def is_empty(self, key: str, cell: object) -> bool:
        return is_blank(cell)

    def lacks(self, keys: Collection[str]) -> Iterator[str]:
        """Why a sheet with only these columns cannot be imported."""
        for target in self.targets:
            if target.required and target.key not in keys:
                yield _("No column is matched to “%(label)s”, which is required.") % {"label": target.label}

    @abstractmethod
    def check(self, rows: Iterable[Row], keys: Collection[str]) -> Checked[Item]:
        """Writes nothing. `keys` are the targets that have a column."""

    def prepare(self) -> None:
        """Called once before the first piece, outside any transaction."""

    @abstractmethod
    def write(self, piece: Sequence[Item]) -> Written:
        """All of it or none. Writing it again changes nothing, which is how an import resumes."""


def in_every_language(text: object) -> set[str]:
    """The translations of a lazy text."""
    found = set()
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found.add(str(text))
    return found


def fixed_target(
    key: str, label: object, others: str, *, required: bool = False, in_template: bool = True, hint: str = ""
) -> Target:
    """`label` is lazy, and `others` are further headings with `|` between them."""
    spellings = [{key, *in_every_language(label)}, others.split("|")]
    return Target(
        key=key, label=str(label), spellings=spellings, required=required, in_template=in_template, hint=hint
    )
