"""A tally's bitmaps of positions, one for each term, cut into blocks so that a change rewrites little."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate

from django.db.models import Q, QuerySet
from pyroaring import BitMap

from answers.models import Answer, Ledger, Tally, TallyBlock
from answers.storage.combinations import COLUMNS, column_term, entries_of

BLOCK_SIZE = 2**16
"""Stored blocks are numbered by it, so only a migration may change it."""

Bitmaps = Mapping[str, BitMap]
"""For one key: the positions of the live answers that have each term."""


class Packed(Bitmaps):
    """A stored block. A filter needs few of its terms, so each is unpacked only when it is asked for."""

    def __init__(self, sizes: Mapping[str, int], data: bytes | memoryview) -> None:
        self._sizes, self._data = sizes, bytes(data)
        self._ends = dict(zip(sizes, accumulate(sizes.values()), strict=True))

    def __getitem__(self, term: str) -> BitMap:
        return BitMap.deserialize(self.bytes_of(term))

    def __iter__(self) -> Iterator[str]:
        return iter(self._sizes)

    def __len__(self) -> int:
        return len(self._sizes)

    def bytes_of(self, term: str) -> bytes:
        end = self._ends[term]
        return self._data[end - self._sizes[term] : end]


def span_of(number: int, through: int) -> BitMap:
    """A block's positions, up to the last that is stored."""
    return BitMap(range(number * BLOCK_SIZE, min((number + 1) * BLOCK_SIZE, through + 1)))


def numbers_of(positions: BitMap) -> list[int]:
    """The blocks that hold any of them."""
    every = numbers_up_to(positions.max() if positions else 0)
    return [each for each in every if positions.range_cardinality(each * BLOCK_SIZE, (each + 1) * BLOCK_SIZE)]


def numbers_up_to(through: int) -> range:
    """The blocks of a tally that reaches that far."""
    return range(through // BLOCK_SIZE + 1 if through else 0)


def ids_at(ledger: Ledger, positions: Collection[int]) -> list[int]:
    return list(Answer.objects.filter(ledger=ledger.id, position__in=positions).values_list("id", flat=True))


def read_afresh(ledger: Ledger, keys: Collection[str], positions: Q) -> dict[str, Bitmaps]:
    """From the answers and the index."""
    answers, columns = Answer.objects.filter(positions, ledger=ledger.id), sorted(COLUMNS.keys() & keys)
    # Not filtered by `deleted`, so that only the index of positions fits.
    rows = answers.values_list("deleted", "id", "position", *(COLUMNS[key] for key in columns))
    live = [row for row in rows if row[0] is False]
    found = {key: defaultdict[str, BitMap](BitMap) for key in keys}
    for place, key in enumerate(columns, 3):
        for row in live:
            found[key][column_term(row[place])].add(row[2])
    position_of = {row[1]: row[2] for row in live}
    entries = entries_of(answers, found.keys() - COLUMNS).values_list("answer", "field", "term")
    for answer_id, key, term in entries:
        if answer_id in position_of:
            found[key][term].add(position_of[answer_id])
    return {key: dict(bitmaps) for key, bitmaps in found.items()}


def update_blocks(tally: Tally, positions: BitMap, before: Bitmaps, after: Bitmaps) -> None:
    """These positions lose some terms and get others. A block is kept even if it is left empty."""
    stored = {block.number: block for block in _blocks(tally).filter(number__in=numbers_of(positions))}
    for number in numbers_of(positions):
        block = stored.get(number) or TallyBlock(tally=tally, number=number)
        old, span = Packed(block.sizes, block.bitmaps), span_of(number, tally.through)
        parts = {term: old.bytes_of(term) for term in old}
        for term in before.keys() | after.keys():
            bitmap = old.get(term, BitMap()) - before.get(term, BitMap()) | after.get(term, BitMap()) & span
            bitmap.run_optimize()
            # A term that no answer has any more is dropped: it may be an erased person's.
            parts[term] = bitmap.serialize() if bitmap else b""
        block.sizes = {term: len(part) for term, part in parts.items() if part}
        block.bitmaps = b"".join(parts.values())
        block.save()


def drop_blocks(tally: Tally) -> None:
    _blocks(tally).only("id").delete()


def is_wrong_block(ledger: Ledger, tally: Tally, number: int, repair: bool) -> bool:
    span, block = span_of(number, tally.through), _blocks(tally).filter(number=number)
    fresh = read_afresh(ledger, [tally.key], Q(position__range=(span.min(), span.max())))[tally.key]
    with suppress(ValueError, IndexError):  # its bytes are no bitmaps
        if [Packed(*row) for row in block.values_list("sizes", "bitmaps")] == [fresh]:
            return False
    if repair:
        block.delete()
        update_blocks(tally, span, {}, fresh)
    return True


def _blocks(tally: Tally) -> QuerySet[TallyBlock]:
    return TallyBlock.objects.filter(tally=tally)
