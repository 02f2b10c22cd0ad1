"""Tallies: stored counts, so that the statistics of a large form need not read its whole index.

A tally covers the answers up to a position, and a reader counts the few after it. So a submit never writes
one: the worker advances them, and a change to an older answer amends them. Both hold the ledger's lock.

The key of a tally for pivots starts with `BY_CLASS`, and each of its terms is a combination in JSON: a class,
and all of an answer's terms for the other key.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce

from answers.models import Answer, IndexEntry, Ledger, Status, Tally
from answers.models.answers import CLASS, GRADE, STATE
from answers.storage.combinations import COLUMNS, DAY, STATUS, Combination, as_terms, count_combinations
from answers.storage.index import entries_for
from formcenter.db.chunks import chunks
from forms_app.fields.search_terms import Operator
from forms_app.models import Form
from forms_app.schema.versions import fields_ever

TALLIED_COLUMNS = (STATUS, DAY, STATE, CLASS, GRADE)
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
    terms |= {(key, str(getattr(answer, COLUMNS[key]))) for key in TALLIED_COLUMNS}
    by_key = defaultdict(list)
    for key, term in sorted(terms):
        by_key[key].append(term)
    its_class = as_terms(answer.subject_class)
    crossed = {(BY_CLASS + key, json.dumps([its_class, by_key[key]])) for key in _crossed_keys(ledger)}
    return frozenset(terms | crossed)


def tallied(ledgers: Sequence[Ledger], key: str) -> Counter[str] | None:
    """The counts of all their live answers, or None if the key has no tally in any of them."""
    large = [ledger.id for ledger in ledgers if ledger.last_position >= STEP_SIZE]
    if not (tallies := list(Tally.objects.filter(ledger__in=large, key=key, counts__isnull=False))):
        return None
    through = {tally.ledger_id: tally.through for tally in tallies}
    counts = Counter[str]()
    for tally in tallies:
        counts.update(tally.counts)
    rests = [Q(ledger=each.id, position__gt=through.get(each.id, 0)) for each in ledgers if each.id]
    for some in chunks(rests, LEDGERS_AT_ONCE):
        counts += _count_where(ledgers[0].form, Q(*some, _connector=Q.OR), [key])[key]
    return counts


def tallied_by_class(
    ledger: Ledger, keys: Sequence[str], statuses: Collection[Status]
) -> Counter[Combination] | None:
    """The combinations of the class and one other key, or None if it is quicker to count them afresh.

    The answers of the other statuses are counted and subtracted, since a pivot mostly leaves out a few.
    """
    other = next((key for key in keys if key != CLASS), STATUS)
    if not {CLASS, other}.issuperset(keys) or (by_status := tallied([ledger], STATUS)) is None:
        return None
    left_out = [status for status in by_status if status not in statuses]
    if 2 * sum(by_status[status] for status in left_out) > by_status.total():
        return None
    if (stored := tallied([ledger], BY_CLASS + other)) is None:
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
    """A condition on ledgers: their tallies are missing, those for pivots too, or lag by a step or more."""
    tallies = Tally.objects.filter(ledger=OuterRef("id")).alias(due=F("through") + STEP_SIZE)
    late = tallies.filter(counts__isnull=False, due__lte=OuterRef("last_position"))
    return Q(last_position__gte=STEP_SIZE) & (~Exists(tallies.filter(key=BY_CLASS + STATUS)) | Exists(late))


def advance(ledger: Ledger) -> int:
    """Advances the tallies that are furthest behind by one step. Returns the position that all reached."""
    if ledger.last_position < STEP_SIZE:
        return ledger.last_position
    Tally.objects.bulk_create([Tally(ledger=ledger, key=key) for key in _keys(ledger)], ignore_conflicts=True)
    start = min(_tallies(ledger).values_list("through", flat=True))
    end = min(start + STEP_SIZE, ledger.last_position)
    furthest_behind = _tallies(ledger).filter(through=start)
    added = _count(ledger, [tally.key for tally in furthest_behind], Q(position__gt=start, position__lte=end))
    for tally in furthest_behind:
        tally.through = end
        _store(tally, Counter(tally.counts) + added[tally.key])
    return min(_tallies(ledger).values_list("through", flat=True))


def amend(ledger: Ledger, count_changes: Collection[CountChange]) -> None:
    keys = {key for each in count_changes for key, _term in each.before ^ each.after}
    for tally in _tallies(ledger).filter(key__in=keys):
        counts = Counter(tally.counts)
        for each in count_changes:
            if each.position <= tally.through:
                counts.subtract(term for key, term in each.before if key == tally.key)
                counts.update(term for key, term in each.after if key == tally.key)
        _store(tally, counts)


def wrong_tallies(ledger: Ledger, keys: Iterable[str] | None = None, repair: bool = False) -> list[str]:
    """The keys whose tallies differ from a fresh count.

    Without the lock, a concurrent change can make a correct tally look wrong.
    """
    wrong = []
    for tally in _tallies(ledger).filter(Q() if keys is None else Q(key__in=keys)):
        counts = _count(ledger, [tally.key], Q(position__lte=tally.through))[tally.key]
        if counts != tally.counts:
            wrong.append(tally.key)
            if repair:
                _store(tally, counts)
    return wrong


def _tallies(ledger: Ledger) -> QuerySet[Tally]:
    return Tally.objects.filter(ledger=ledger.id, counts__isnull=False)


def _keys(ledger: Ledger) -> list[str]:
    """Free text has nearly as many terms as answers, so a tally of it would save nothing."""
    fields, indexed = fields_ever(ledger.form), filter(ledger.can_search, ledger.unindexed)
    free_text = {key for key, field in fields.items() if Operator.PREFIX in field.operators}
    columns = [key for key in TALLIED_COLUMNS if key != STATE or ledger.has_steps]
    crossed = (BY_CLASS + key for key in _crossed_keys(ledger))
    return [*columns, *(key for key in indexed if key not in free_text), *crossed]


def _crossed_keys(ledger: Ledger) -> list[str]:
    fields = (field for field in fields_ever(ledger.form).values() if field.is_dimension or field.numeric)
    indexed = (field.key for field in fields if field.key in ledger.unindexed)
    return [STATUS, *filter(ledger.can_search, indexed)]


def _count(ledger: Ledger, keys: Collection[str], positions: Q) -> dict[str, Counter[str]]:
    return _count_where(ledger.form, positions & Q(ledger=ledger.id), keys)


def _count_where(form: Form, positions: Q, keys: Collection[str]) -> dict[str, Counter[str]]:
    counts = {key: Counter[str]() for key in keys}
    # Grouped by `deleted` rather than filtered by it, so that only the index of positions fits.
    answers = Answer.objects.filter(positions)
    for key in counts.keys() & COLUMNS:
        for deleted, value, count in answers.values_list("deleted", COLUMNS[key]).annotate(Count("id")):
            counts[key][str(value)] += count if deleted is False else 0
    crossed = {key for key in keys if key.startswith(BY_CLASS)}
    live = answers.alias(gone=Coalesce("deleted", True)).filter(gone=False)
    counts |= {key: _count_crossed(form, live, key.removeprefix(BY_CLASS)) for key in crossed}
    entries = _entries_of(answers, counts.keys() - COLUMNS - crossed)
    for deleted, key, term, count in entries.values_list("deleted", "field", "term").annotate(n=Count("*")):
        counts[key][term] += count if deleted is False else 0
    return {key: +found for key, found in counts.items()}


def _count_crossed(form: Form, answers: QuerySet[Answer], key: str) -> Counter[str]:
    counts = Counter[Combination]()
    for combination, count in count_combinations(form, answers, [CLASS, key]):
        counts[combination] += count
    return Counter({json.dumps(combination): count for combination, count in counts.items()})


def _entries_of(answers: QuerySet[Answer], keys: Collection[str]) -> QuerySet[IndexEntry]:
    ids = answers.aggregate(first=Min("id"), last=Max("id")) if keys else {}
    if not ids.get("first"):
        return IndexEntry.objects.none()
    # The bounds are redundant, but without them MySQL scans a table that has outgrown its statistics.
    bounded = IndexEntry.objects.filter(answer__gte=ids["first"], answer__lte=ids["last"])
    return bounded.filter(answer__in=answers.values("id"), field__in=keys)


def _store(tally: Tally, counts: Counter[str]) -> None:
    # A term that no answer has any more is dropped: it may be an erased person's.
    tally.counts = dict(+counts) if len(counts) <= MAX_TERMS else None
    tally.save()
