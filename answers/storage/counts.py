"""Tallies: stored counts, so that the statistics of a large form need not read its whole index.

A tally covers the answers up to a position, and a reader counts the few after it. So a submit never writes
one: the worker advances them, and a change to an older answer amends them. Both hold the ledger's lock.

The key of a tally for pivots starts with `BY_CLASS`, and each of its terms is a combination in JSON: a class,
and all of an answer's terms for the other key. Every other tally also has bitmaps, for counts under a filter.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from pyroaring import BitMap

from answers.models import Answer, Ledger, Status, Tally
from answers.models.answers import CLASS, STATE
from answers.storage.bitmaps.blocks import (
    drop_blocks,
    is_wrong_block,
    numbers_up_to,
    read_afresh,
    update_blocks,
)
from answers.storage.bitmaps.matches import crossed
from answers.storage.combinations import (
    COLUMNS,
    STATUS,
    Combination,
    as_terms,
    column_term,
    count_combinations,
    entries_of,
)
from answers.storage.index import entries_for
from formcenter.db.chunks import chunks
from forms_app.fields.search_terms import Operator
from forms_app.models import Form
from forms_app.schema.versions import fields_ever

BY_CLASS = f"{CLASS}:"
STEP_SIZE = 2000
"""How many answers a tally advances in one step, and may lag by. A form with fewer has no tallies."""
MAX_TERMS = 10_000
LEDGERS_AT_ONCE = 200

CountedTerms = frozenset[tuple[str, str]]
"""The keys and terms that one answer counts towards."""


@dataclass(frozen=True)
class CountChange:
    position: int
    before: CountedTerms
    after: CountedTerms


def counted_terms(ledger: Ledger, answer: Answer) -> CountedTerms:
    if answer.deleted is not False:
        return frozenset()
    terms = {(entry.field, entry.term) for entry in entries_for(ledger, [answer], ledger.unindexed)}
    terms |= {(key, column_term(answer.serializable_value(column))) for key, column in COLUMNS.items()}
    by_key = defaultdict(list)
    for key, term in sorted(terms):
        by_key[key].append(term)
    its_class = as_terms(answer.subject_class)
    by_class = {(BY_CLASS + key, json.dumps([its_class, by_key[key]])) for key in _crossed_keys(ledger)}
    return frozenset(terms | by_class)


def has_tallies(ledger: Ledger) -> bool:
    """Whether it is large enough for them."""
    return ledger.last_position >= STEP_SIZE


def tallied(ledgers: Sequence[Ledger], keys: Collection[str]) -> dict[str, Counter[str]]:
    """The counts of all their live answers, for each key that has a tally in any of them."""
    large = [ledger.id for ledger in ledgers if has_tallies(ledger)]
    counts, reached = defaultdict[str, Counter[str]](Counter), defaultdict[str, set[tuple[int, int]]](set)
    for tally in Tally.objects.filter(ledger__in=large, key__in=keys, counts__isnull=False):
        counts[tally.key].update(tally.counts)
        reached[tally.key].add((tally.ledger_id, tally.through))
    # Tallies advance together, so the answers after them are mostly counted once for all keys.
    for ends in set(map(frozenset, reached.values())):
        together, through = [key for key in reached if reached[key] == ends], dict(ends)
        rests = [Q(ledger=each.id, position__gt=through.get(each.id, 0)) for each in ledgers if each.id]
        for some in chunks(rests, LEDGERS_AT_ONCE):
            for key, rest in _count_where(ledgers[0].form, Q(*some, _connector=Q.OR), together).items():
                counts[key] += rest
    return dict(counts)


def tallied_by_class(
    ledger: Ledger, keys: Sequence[str], statuses: Collection[Status]
) -> Counter[Combination] | None:
    """The combinations of the class and one other key, or None if it is quicker to count them afresh.

    The answers of the other statuses are counted and subtracted, since a pivot mostly leaves out a few.
    """
    other = next((key for key in keys if key != CLASS), STATUS)
    if not {CLASS, other}.issuperset(keys) or (by_status := tallied([ledger], [STATUS]).get(STATUS)) is None:
        return None
    left_out = [status for status in by_status if status not in statuses]
    if 2 * sum(by_status[status] for status in left_out) > by_status.total():
        return None
    if (stored := tallied([ledger], [BY_CLASS + other]).get(BY_CLASS + other)) is None:
        return None
    # By their ids, or SQLite would walk all answers in the index of classes, for the sake of its order.
    ids = Answer.objects.filter(ledger=ledger.id, deleted=Value(False), status__in=left_out).values("id")
    unwanted = Answer.objects.filter(id__in=ids)
    counts = Counter[Combination]()
    for term, count in (stored - _count_crossed(ledger.form, unwanted, other)).items():
        terms = dict(zip((CLASS, other), map(tuple, json.loads(term)), strict=True))
        counts[tuple(terms[key] for key in keys)] += count
    return counts


def is_behind() -> Q:
    """A condition on ledgers: their tallies are missing, or lag by a step or more."""
    tallies = Tally.objects.filter(ledger=OuterRef("id")).alias(due=F("through") + STEP_SIZE)
    late = tallies.filter(counts__isnull=False, due__lte=OuterRef("last_position"))
    return Q(last_position__gte=STEP_SIZE) & (~Exists(tallies) | Exists(late))


def advance(ledger: Ledger) -> int:
    """Advances the tallies that are furthest behind by one step. Returns the position that all reached."""
    if not has_tallies(ledger):
        return ledger.last_position
    Tally.objects.bulk_create([Tally(ledger=ledger, key=key) for key in _keys(ledger)], ignore_conflicts=True)
    start = min(_tallies(ledger).values_list("through", flat=True))
    end = min(start + STEP_SIZE, ledger.last_position)
    furthest_behind = _tallies(ledger).filter(through=start)
    keys = {STATUS, CLASS, *(tally.key.removeprefix(BY_CLASS) for tally in furthest_behind)}
    added = read_afresh(ledger, keys, Q(position__gt=start, position__lte=end))
    live = BitMap().union(*added[STATUS].values())
    for tally in furthest_behind:
        tally.through, bitmaps = end, added[tally.key.removeprefix(BY_CLASS)]
        if tally.key.startswith(BY_CLASS):
            more = _by_json(crossed(live, [added[CLASS], bitmaps]))
        else:
            more = Counter({term: len(bitmap) for term, bitmap in bitmaps.items()})
            update_blocks(tally, BitMap(range(start + 1, end + 1)), {}, bitmaps)
        _store(tally, Counter(tally.counts) + more)
    return min(_tallies(ledger).values_list("through", flat=True))


def amend(ledger: Ledger, count_changes: Sequence[CountChange]) -> None:
    # An answer may have changed twice, so what it lost and gained is between its first state and its last.
    first = {each.position: each.before for each in reversed(count_changes)}
    last = {each.position: each.after for each in count_changes}
    lost, gained = _by_key(first, without=last), _by_key(last, without=first)
    for tally in _tallies(ledger).filter(key__in=lost.keys() | gained.keys()):
        counted = BitMap(range(tally.through + 1))
        before, after = (
            {term: bitmap & counted for term, bitmap in side[tally.key].items()} for side in (lost, gained)
        )
        if not (positions := BitMap().union(*before.values(), *after.values())):
            continue
        counts = Counter(tally.counts)
        counts.subtract({term: len(bitmap) for term, bitmap in before.items()})
        counts.update({term: len(bitmap) for term, bitmap in after.items()})
        if not tally.key.startswith(BY_CLASS):
            update_blocks(tally, positions, before, after)
        _store(tally, counts)


def parts_to_check(ledger: Ledger) -> Iterator[tuple[str, int | None]]:
    """Each tally's key, with the number of each of its blocks, and with None for its counts."""
    for key, through in _tallies(ledger).values_list("key", "through"):
        numbers = () if key.startswith(BY_CLASS) else numbers_up_to(through)
        yield from ((key, number) for number in (*numbers, None))


def is_wrong(ledger: Ledger, key: str, number: int | None, repair: bool = False) -> bool:
    """Whether that part differs from a fresh count. Without the lock, a concurrent change can make it."""
    if (tally := _tallies(ledger).filter(key=key).first()) is None:
        return False
    if number is not None:
        return is_wrong_block(ledger, tally, number, repair)
    counts = _count_where(ledger.form, Q(ledger=ledger.id, position__lte=tally.through), [key])[key]
    if counts == tally.counts:
        return False
    if repair:
        _store(tally, counts)
    return True


def _by_key(
    terms: Mapping[int, CountedTerms], without: Mapping[int, CountedTerms]
) -> dict[str, dict[str, BitMap]]:
    found = defaultdict[str, dict[str, BitMap]](lambda: defaultdict(BitMap))
    for position in terms:
        for key, term in terms[position] - without[position]:
            found[key][term].add(position)
    return found


def _tallies(ledger: Ledger) -> QuerySet[Tally]:
    return Tally.objects.filter(ledger=ledger.id, counts__isnull=False)


def _keys(ledger: Ledger) -> list[str]:
    """Free text has nearly as many terms as answers, so a tally of it would save nothing."""
    fields, indexed = fields_ever(ledger.form), filter(ledger.can_search, ledger.unindexed)
    free_text = {key for key, field in fields.items() if Operator.PREFIX in field.operators}
    columns = [key for key in COLUMNS if key != STATE or ledger.has_steps]
    by_class = (BY_CLASS + key for key in _crossed_keys(ledger))
    return [*columns, *(key for key in indexed if key not in free_text), *by_class]


def _crossed_keys(ledger: Ledger) -> list[str]:
    fields = (field for field in fields_ever(ledger.form).values() if field.is_dimension or field.numeric)
    indexed = (field.key for field in fields if field.key in ledger.unindexed)
    return [STATUS, *filter(ledger.can_search, indexed)]


def _count_where(form: Form, positions: Q, keys: Collection[str]) -> dict[str, Counter[str]]:
    counts = {key: Counter[str]() for key in keys}
    # Grouped by `deleted` rather than filtered by it, so that only the index of positions fits.
    answers = Answer.objects.filter(positions)
    for key in counts.keys() & COLUMNS:
        for deleted, value, count in answers.values_list("deleted", COLUMNS[key]).annotate(Count("id")):
            counts[key][column_term(value)] += count if deleted is False else 0
    by_class = {key for key in keys if key.startswith(BY_CLASS)}
    live = answers.alias(gone=Coalesce("deleted", True)).filter(gone=False)
    counts |= {key: _count_crossed(form, live, key.removeprefix(BY_CLASS)) for key in by_class}
    entries = entries_of(answers, counts.keys() - COLUMNS - by_class)
    for deleted, key, term, count in entries.values_list("deleted", "field", "term").annotate(n=Count("*")):
        counts[key][term] += count if deleted is False else 0
    return {key: +found for key, found in counts.items()}


def _count_crossed(form: Form, answers: QuerySet[Answer], key: str) -> Counter[str]:
    counts = Counter[Combination]()
    for combination, count in count_combinations(form, answers, [CLASS, key]):
        counts[combination] += count
    return _by_json(counts)


def _by_json(counts: Mapping[Combination, int]) -> Counter[str]:
    return Counter({json.dumps(combination): count for combination, count in counts.items()})


def _store(tally: Tally, counts: Counter[str]) -> None:
    # A term that no answer has any more is dropped: it may be an erased person's.
    tally.counts = dict(+counts) if len(counts) <= MAX_TERMS else None
    tally.save()
    if tally.counts is None:
        drop_blocks(tally)
