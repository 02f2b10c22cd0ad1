"""Finds the answers that pass a filter in the bitmaps, and counts them there.

The scope and the filters come as the same conditions that the SQL is made from. One that bitmaps cannot
answer, such as a prefix of free text, leaves the whole count to SQL.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from django.db.models import Q
from pyroaring import BitMap

from answers.models import Ledger, TallyBlock
from answers.storage.bitmaps.blocks import Bitmaps, Packed, numbers_of, numbers_up_to, read_afresh, span_of
from answers.storage.combinations import COLUMNS, DAY, STATUS, Combination, Terms, as_terms, column_term
from forms_app.fields.search_terms import AnyOf, Between, Match

MAX_LAG = 20_000
"""The answers after a tally are read one by one, so a tally that lags by more is not used."""
PAIR_COST = 10
"""Intersecting two terms' bitmaps takes about as long as looking up the terms of this many answers."""
KEY_OF_COLUMN = {column: key for key, column in COLUMNS.items()}
ANY = Between(None, None)
REST = -1
"""In place of a block's number: the answers after the stored ones."""

ByKey = dict[str, dict[int, Bitmaps]]
"""Each key's blocks, by number, with `REST` last."""


@dataclass(frozen=True)
class Matches:
    ledger: Ledger
    positions: BitMap
    through: int
    """The last position that was found in stored bitmaps."""
    tested: ByKey
    """What the filter read. Counts by these keys use it too, so an edit since puts none outside it."""

    def counts(self, keys: Collection[str]) -> dict[str, Counter[str]]:
        """Only of the keys that have bitmaps."""
        usable, blocks = self._blocks(keys)
        counts = {key: Counter[str]() for key in usable}
        for chosen, block in blocks:
            for key, counted in counts.items():
                for term, bitmap in block[key].items():
                    if count := chosen.intersection_cardinality(bitmap):
                        counted[term] += count
        return counts

    def combinations(self, keys: Sequence[str]) -> Counter[Combination] | None:
        """None unless all the keys have bitmaps."""
        usable, blocks = self._blocks(keys)
        if not keys or usable != set(keys):
            return None
        counts = Counter[Combination]()
        for chosen, block in blocks:
            counts.update(crossed(chosen, [block[key] for key in keys]))
        return counts

    def _blocks(self, keys: Collection[str]) -> tuple[set[str], list[tuple[BitMap, Mapping[str, Bitmaps]]]]:
        """The keys that have bitmaps; and for each block with matches, those and the keys' bitmaps."""
        stored = self.positions & BitMap(range(self.through + 1))
        numbers = numbers_of(stored) or [0]  # any block shows which keys have them
        chosen = {number: stored & span_of(number, self.through) for number in numbers}
        if rest := self.positions - stored:
            chosen[REST] = rest
        found: ByKey = {}
        if others := set(keys) - self.tested.keys():
            found, _ = _stored(self.ledger, {STATUS, *others}, self.through, numbers)
            if found.keys() & others and rest:
                _add_rest(self.ledger, found, Q(position__range=(rest.min(), rest.max())))
            # An answer that was deleted since has no terms now, and would count as one without a value.
            for number, statuses in found.get(STATUS, {}).items():
                chosen[number] &= _having([statuses], ANY)
        found |= self.tested
        usable = found.keys() & keys
        return usable, [(chosen[each], {key: found[key][each] for key in usable}) for each in chosen]


def find_matches(
    ledger: Ledger, columns: Q, conditions: Sequence[tuple[str, Match]], empty_keys: Sequence[str]
) -> Matches | None:
    """The live answers that pass all three, or None if the bitmaps cannot tell."""
    tests = [*map(_as_match, _leaves(columns)), *conditions, *((key, ANY) for key in (STATUS, *empty_keys))]
    if not all(test and isinstance(test[1], AnyOf | Between) for test in tests):
        return None
    keys = {test[0] for test in tests if test}
    tested, through = _stored(ledger, keys, ledger.last_position - MAX_LAG)
    if tested.keys() != keys:
        return None
    _add_rest(ledger, tested, Q(position__gt=through))
    counted = BitMap(range(through + 1))

    def having(key: str, match: Match) -> BitMap:
        *stored, rest = tested[key].values()
        return _having(stored, match) & counted | _having([rest], match)

    live = having(STATUS, ANY)
    found = BitMap.intersection(
        _passing(columns, live, having), live, *(having(*each) for each in conditions)
    )
    for key in empty_keys:
        found -= having(key, ANY)
    return Matches(ledger, found, through, tested)


def crossed(chosen: BitMap, by_key: Sequence[Bitmaps]) -> Counter[Combination]:
    """How many of the chosen answers have each combination of terms."""
    splits = [_split(chosen, bitmaps) for bitmaps in by_key]
    has_lists = any(sum(len(part) for _, part in split) > len(chosen) for split in splits)
    if has_lists or prod(map(len, splits)) * PAIR_COST > len(chosen):
        return Counter(zip(*(_terms_of_each(chosen, split) for split in splits), strict=True))
    groups: list[tuple[Combination, BitMap]] = [((), chosen)]
    for split in splits:
        groups = [((*known, terms), group & part) for known, group in groups for terms, part in split]
    return Counter({combination: len(group) for combination, group in groups if group})


def _split(chosen: BitMap, bitmaps: Bitmaps) -> list[tuple[Terms, BitMap]]:
    """Those with each term, in order, and those with none."""
    parts = [(as_terms(term), chosen & bitmaps[term]) for term in sorted(filter(None, bitmaps))]
    parts.append(((), chosen - BitMap().union(*(part for _, part in parts))))
    return [(terms, part) for terms, part in parts if part]


def _terms_of_each(chosen: BitMap, split: Sequence[tuple[Terms, BitMap]]) -> Collection[Terms]:
    found: dict[int, Terms] = dict.fromkeys(chosen, ())
    for terms, part in split:
        for position in part:
            found[position] += terms
    return found.values()


def _stored(
    ledger: Ledger, keys: Collection[str], at_least: int, numbers: Collection[int] = ()
) -> tuple[ByKey, int]:
    """These blocks or all, of the tallies that reach that far and lack none; and the position all reach."""
    blocks = TallyBlock.objects.filter(
        Q(number__in=numbers) if numbers else Q(),
        tally__ledger=ledger.id,
        tally__key__in=keys,
        tally__through__gte=at_least,
    )
    # In one query, since the worker may advance or drop a tally at any moment.
    rows = blocks.values_list("tally__key", "tally__through", "number", "sizes", "bitmaps")
    found = defaultdict[str, dict[int, Bitmaps]](dict)
    for key, _, number, sizes, bitmaps in rows:
        found[key][number] = Packed(sizes, bitmaps)
    through = min((row[1] for row in rows), default=0)
    wanted = set(numbers or numbers_up_to(through))
    return {key: by_number for key, by_number in found.items() if wanted <= by_number.keys()}, through


def _add_rest(ledger: Ledger, found: ByKey, positions: Q) -> None:
    for key, bitmaps in read_afresh(ledger, found.keys(), positions).items():
        found[key][REST] = bitmaps


def _having(blocks: Collection[Bitmaps], match: Match) -> BitMap:
    if isinstance(match, Between):
        low, high = match.low or "", match.high
        parts = [
            each[term] for each in blocks for term in each if low <= term and (high is None or term <= high)
        ]
    else:
        assert isinstance(match, AnyOf)
        parts = [each[term] for each in blocks for term in match.terms if term in each]
    return BitMap().union(*parts)


def _leaves(condition: Q) -> Iterator[Any]:
    for child in condition.children:
        yield from _leaves(child) if isinstance(child, Q) else [child]


def _as_match(leaf: Any) -> tuple[str, Match] | None:
    """A lookup on a column, as a match on its terms."""
    if not isinstance(leaf, tuple):
        return None
    column, _, lookup = leaf[0].partition("__")
    match KEY_OF_COLUMN.get(column.removesuffix("_id")), lookup, leaf[1]:
        case str(key), "", str() | int() | None as value:
            return key, AnyOf((column_term(value),))
        case str(key), "in", [*values]:
            return key, AnyOf(tuple(map(column_term, values)))
        case key, "range", [first, last] if key == DAY:
            return DAY, Between(column_term(first), column_term(last))
    return None


def _passing(condition: Any, live: BitMap, having: Callable[[str, Match], BitMap]) -> BitMap:
    if not isinstance(condition, Q):
        test = _as_match(condition)
        assert test
        return having(*test)
    parts = [_passing(child, live, having) for child in condition.children]
    found = {Q.AND: live.intersection, Q.OR: BitMap().union}[condition.connector](*parts)
    return live - found if condition.negated else found
