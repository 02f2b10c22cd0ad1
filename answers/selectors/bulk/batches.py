"""The ways in which the scoped query reads all its answers, a batch at a time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import attrgetter

from answers.models import Answer, Ledger
from answers.models.items import Item, load_items
from answers.permissions.scopes import DataScope
from answers.search.plans import Plan, Span
from answers.selectors.masking import masked_items
from answers.selectors.paging import load_in_order

BATCH_SIZE = 500


def by_position(ledger: Ledger, data_scope: DataScope, masked_keys: Collection[str]) -> Iterator[list[Item]]:
    """Positions have no gaps, so with nothing to search for, a batch is one range of them."""
    # A plain False makes SQLite use the index of positions.
    live, last = Answer.objects.filter(ledger=ledger.id, deleted=False), ledger.last_position
    for first in range(1, last + 1, BATCH_SIZE):
        batch = live.filter(position__range=(first, min(first + BATCH_SIZE - 1, last)))
        if by_id := load_items(batch, [ledger]):
            yield masked_items([by_id[each] for each in sorted(by_id)], masked_keys, data_scope)


def by_plan(ledger: Ledger, plan: Plan, masked_keys: Collection[str]) -> Iterator[list[Item]]:
    newest = Answer.objects.filter(ledger=ledger.id, position=ledger.last_position)
    span = Span(descending=False, below=(newest.values_list("id", flat=True).first() or 0) + 1)
    while ids := plan.ids(span, BATCH_SIZE):
        yield load_in_order(ids, [ledger], masked_keys, plan.data_scope)
        span = span.past(ids[-1])


def grouped(ledgers: Iterable[Ledger]) -> Iterator[list[Ledger]]:
    """Runs of ledgers whose answers fit into one batch. A larger ledger is a run of its own."""
    group, size = list[Ledger](), 0
    for ledger in (each for each in ledgers if each.last_position):
        if group and size + ledger.last_position > BATCH_SIZE:
            yield group
            group, size = [], 0
        group.append(ledger)
        size += ledger.last_position
    if group:
        yield group


def at_once(group: Sequence[Ledger], plan: Plan, masked_keys: Collection[str]) -> Iterator[list[Item]]:
    """So that 200 schools with one answer each are one batch."""
    if ids := sorted(plan.matches().values_list("id", flat=True)):
        yield sorted(load_in_order(ids, group, masked_keys, plan.data_scope), key=attrgetter("school_id"))
