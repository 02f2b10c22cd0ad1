"""What a pivot of an anonymous form leaves out, when it goes by class, grade or teacher.

Hiding a small group is not enough: the report's total minus the groups that are shown would give it back. So
whatever is hidden inside a total that can be known must be large enough too, and takes the smallest of the
other groups with it where it is not.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from answers.models.answers import CLASS, GRADE, SCHOOL, TARGET, TARGET_SUBJECT
from answers.reports.pivots.slices import Cell, Measure, Slice, Term
from answers.storage.combinations import Combination, Terms
from answers.submission.anonymity import GROUP_SIZE

Key = TypeVar("Key", bound=Hashable)

GROUP_KEYS = (TARGET, TARGET_SUBJECT, GRADE, CLASS)

Lines = Callable[[Cell], Iterable[Hashable]]
"""The known totals that a cell is a part of."""


class Grouped(NamedTuple):
    answers: Slice
    group: Combination
    """By `GROUP_KEYS`: one class's answers about one teacher. Every such pivot is made of the same groups."""

    @property
    def teacher(self) -> Terms:
        return self.group[0]

    @property
    def grade(self) -> Term:
        return next(iter(self.group[GROUP_KEYS.index(GRADE)]), None)


def without_small_groups(
    slices: Sequence[Grouped], sides: Sequence[str], measure: Measure, is_listed: bool
) -> list[Slice]:
    """Of one school's answers. Someone to whom they are listed sees each one's teacher anyway."""
    crossed = [side for side, key in enumerate(sides) if key not in (*GROUP_KEYS, SCHOOL)]
    groups = {each.group for each in slices}
    # A group's size alone tells nothing of what was answered.
    if measure.key or crossed:
        by_teacher = _sizes((each.teacher, each.answers) for each in slices)
        teachers = _large(by_teacher) if is_listed else _safe(by_teacher)
        groups = {each.group for each in slices if each.teacher in teachers}
        if set(sides) & set(GROUP_KEYS) != {TARGET}:
            groups &= _safe_classes(slices)
    kept = [each for each in slices if each.group in groups]
    shown = [each.answers for each in kept]
    if not crossed:
        return _within(shown, _large(_cell_sizes(shown)))
    [side], hidden = crossed, [each.answers for each in slices if each.group not in groups]
    lines = _split_by_grade(kept, hidden, side) if CLASS in sides else enumerate
    return in_safe_cells(shown, hidden, side, lines)


def _split_by_grade(slices: Sequence[Grouped], hidden: Sequence[Slice], side: int) -> Lines:
    """For classes. Each cell that the same pivot by grade shows is a known total of that grade's classes."""
    grades = {cell: each.grade for each in slices for cell in each.answers.cells}

    def of_grade(cell: Cell) -> Cell:
        return (grades[cell], cell[1]) if side else (cell[0], grades[cell])

    by_grade = [each.answers._replace(cells=tuple(map(of_grade, each.answers.cells))) for each in slices]
    known = {cell for each in in_safe_cells(by_grade, hidden, side) for cell in each.cells}

    def lines(cell: Cell) -> list[Hashable]:
        is_known = of_grade(cell) in known
        return [(GRADE, of_grade(cell)) if is_known and line[0] == side else line for line in enumerate(cell)]

    return lines


def _safe_classes(slices: Iterable[Grouped]) -> set[Combination]:
    by_teacher = defaultdict(list)
    for each in slices:
        by_teacher[each.teacher].append((each.group, each.answers))
    return {group for groups in by_teacher.values() for group in _safe(_sizes(groups))}


def in_safe_cells(
    slices: Sequence[Slice], hidden: Sequence[Slice], side: int, lines: Lines = enumerate
) -> list[Slice]:
    """For groups crossed with a question, a day or a status, which is on that `side`: 0 for the rows.

    The totals of that side are known for the whole form, so they hold the `hidden` groups as well. A row or
    column also never hides just one cell, which would give away the small one that it was hidden for.
    """
    sizes = _cell_sizes(slices)
    outside = _line_sizes(hidden, lambda cell: [(side, cell[side])])
    known, shown = _line_sizes(slices, lines) + outside, _large(sizes)
    while True:
        remaining = _within(slices, shown)
        gaps = Counter(line for cell in +sizes if cell not in shown for line in lines(cell))
        exposed = {
            line
            for line, size in _line_sizes(remaining, lines).items()
            if 0 < known[line] - size < GROUP_SIZE or (gaps[line] == 1 and not outside[line])
        }
        if not exposed:
            return remaining
        # One at a time, where another line already has a gap: or each would open a new one.
        shown.remove(
            min(
                (cell for cell in shown if not exposed.isdisjoint(lines(cell))),
                key=lambda cell: (
                    -len(exposed.intersection(lines(cell))),
                    not all(gaps[line] for line in lines(cell)),
                    sizes[cell],
                    repr(cell),
                ),
            )
        )


def _sizes(keyed: Iterable[tuple[Key, Slice]]) -> Counter[Key]:
    """Answers without the measured value hide nobody."""
    sizes = Counter[Key]()
    for key, answers in keyed:
        sizes[key] += 0 if answers.value is None else answers.size
    return sizes


def _cell_sizes(slices: Iterable[Slice]) -> Counter[Cell]:
    return _sizes((cell, each) for each in slices for cell in each.cells)


def _line_sizes(slices: Iterable[Slice], lines: Lines) -> Counter[Hashable]:
    return _sizes(
        (line, each) for each in slices for line in {line for cell in each.cells for line in lines(cell)}
    )


def _large(sizes: Mapping[Key, int]) -> set[Key]:
    return {key for key, size in sizes.items() if size >= GROUP_SIZE}


def _safe(sizes: Mapping[Key, int]) -> set[Key]:
    shown = _large(sizes)
    if shown and 0 < sum(size for key, size in sizes.items() if key not in shown) < GROUP_SIZE:
        shown.remove(min(shown, key=lambda key: (sizes[key], repr(key))))
    return shown


def _within(slices: Iterable[Slice], shown: set[Cell]) -> list[Slice]:
    narrowed = (each._replace(cells=tuple(cell for cell in each.cells if cell in shown)) for each in slices)
    return [each for each in narrowed if each.cells]
