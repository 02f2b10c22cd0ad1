import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from identity.actions.records import SavedPerson
from identity.permissions import Viewer
from imports.importers.preview import Choices, Section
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
    beside: tuple[str, Collection[str]] = ("", ())
    """Another target's key, and the headings that mean this one where that is the last one matched."""
    loosely: str = ""
    """A pattern for the heading that means it, if no column has one of its spellings."""
    heading: str = ""
    """In the template, where that is not its label."""


class RowProblem(NamedTuple):
    position: int
    key: str | None
    """The target's key; None if the problem is about the whole row."""
    message: str


@dataclass(slots=True)
class Row:
    position: int
    """Among the rows of all the sheets that are read."""
    cells: Mapping[str, object]
    """The cells that are not empty, by target."""
    problems: list[RowProblem] = field(default_factory=list)
    sheet_class: str = ""
    """What its sheet's title names, or a caption above it."""
    sheet_grade: str = ""

    def read(self, key: str, reader: Callable[[object], Value]) -> Value | None:
        """None for a blank or bad cell. A bad cell adds a problem, and the rest of the row is still read."""
        try:
            return reader(self.cells[key]) if key in self.cells else None
        except BadCell as bad:
            self.add_problem(key, bad.message)
            return None

    def add_problem(self, key: str | None, message: str) -> None:
        """A cell gets only its first problem, so that an unreadable cell is not also reported as missing."""
        if key is None or all(problem.key != key for problem in self.problems):
            self.problems.append(RowProblem(self.position, key, message))


@dataclass(frozen=True)
class CheckResult(Generic[Item]):
    items: Sequence[Item]
    """What to write for the good rows, in order."""
    new_rows: int
    problems: Sequence[RowProblem]
    changes: Sequence[Section] = ()


@dataclass(frozen=True)
class WriteResult:
    """The counts are of rows."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    """People, who have no row."""
    newcomers: Sequence[SavedPerson] = ()
    """Those who got a first password."""


class Importer(ABC, Generic[Item]):
    """Its constructor checks the viewer's right to import into the target."""

    chunk_size: ClassVar[int]
    """How many items are written in one transaction."""
    name: str
    """The name of the form, dictionary or school that the rows go into."""
    targets: Sequence[Target]
    class_column: ClassVar[str | None] = None
    """The target for which a sheet's title or a caption may stand in."""
    mark_keys: Collection[str] = ()
    """The targets whose cells are read by `answer_cells.as_mark`."""
    choices = Choices()
    hidden_rows: Sequence[Row] = ()
    """For `check` to know what the file has, whether or not they are imported."""
    password_seed = ""
    """What the newcomers' first passwords are derived from. Without one they are random."""

    def __init__(self, viewer: Viewer, target: str, started_at: datetime | None = None) -> None:
        """`started_at` stays the same when an import resumes."""
        self.viewer, self.started_at = viewer, started_at
        self._open(viewer, target)

    @staticmethod
    @abstractmethod
    def is_open_to(viewer: Viewer) -> bool:
        """Whether the viewer has the right that this importer needs, whatever the target."""

    @abstractmethod
    def _open(self, viewer: Viewer, target: str) -> None:
        """Sets `name` and `targets`, or refuses."""

    def is_empty(self, key: str, cell: object) -> bool:
        return is_blank(cell)

    def missing_columns(self, keys: Collection[str]) -> Iterator[str]:
        """Why a sheet with only these columns cannot be imported."""
        for target in self.targets:
            if target.required and target.key not in keys:
                yield _("No column is matched to “%(label)s”, which is required.") % {"label": target.label}

    @abstractmethod
    def check(self, rows: Iterable[Row], keys: Collection[str]) -> CheckResult[Item]:
        """Writes nothing. `keys` are the targets that have a column."""

    def prepare(self) -> None:
        """Called once before the first chunk, outside any transaction."""

    @abstractmethod
    def write(self, chunk: Sequence[Item]) -> WriteResult:
        """Atomic and idempotent: an import resumes by writing every chunk again."""


def in_every_language(text: object) -> set[str]:
    """The translations of a lazy text."""
    found = set()
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found.add(str(text))
    return found


def fixed_target(
    key: str, label: object, others: str, *, beside: tuple[str, str] = ("", ""), **more: Any
) -> Target:
    """`label` is lazy, and `others` are further headings with `|` between them."""
    spellings = [{key, *in_every_language(label)}, others.split("|")]
    return Target(
        key=key, label=str(label), spellings=spellings, beside=(beside[0], beside[1].split("|")), **more
    )
