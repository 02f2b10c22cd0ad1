"""The ways in which the scoped query reads all its answers, a batch at a time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from answers.models import Answer, Ledger
from answers.models.items import Item, load_items
from answers.permissions.scopes import DataScope
from answers.search.plans import Plan, Span
from answers.selectors.bulk.runs import Names, Run, runs_of_items, runs_of_rows, sql_of_rows
from answers.selectors.masking import masked_items
from answers.selectors.paging import load_in_order
from formcenter.db.read_ahead import read_ahead

BATCH_SIZE = 500


@dataclass(frozen=True)
class Batch:
    """Answers that have been found in scope, and are yet to be read: whole, or as runs."""

    ledgers: Sequence[Ledger]
    data_scope: DataScope
    masked_keys: Collection[str]
    ids: Sequence[int] = ()
    positions: tuple[int, int] | None = None
    """The first and the last, in place of `ids`."""

    def items(self) -> list[Item]:
        if self.positions is None:
            items = load_in_order(list(self.ids), self.ledgers, self.masked_keys, self.data_scope)
            return sorted(items, key=attrgetter("school_id"))
        by_id = load_items(_live_between(self.ledgers[0].id, *self.positions), self.ledgers)
        return masked_items([by_id[each] for each in sorted(by_id)], self.masked_keys, self.data_scope)


def runs_in(batches: Iterable[Batch]) -> Iterator[Run]:
    names = Names()
    for batch, rows in read_ahead(_rows_of, batches):
        if rows is None:
            yield from runs_of_items(batch.items())
        else:
            yield from runs_of_rows(rows, batch.ledgers[0].form, batch.masked_keys, batch.data_scope, names)


def _rows_of(batch: Batch) -> Sequence[Any] | None:
    """None for several schools together, which have few answers."""
    ledger, *others = batch.ledgers
    if others:
        return None
    if batch.positions is None:
        sql, parameters = sql_of_rows(Answer.objects.filter(id__in=batch.ids))
    else:
        sql, constants = _sql_between(connection.vendor)
        parameters = (*constants, ledger.id, *batch.positions)
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        rows: Sequence[Any] = cursor.fetchall()
        return rows


def _live_between(ledger_id: int, first: int, last: int) -> QuerySet[Answer]:
    # A plain False makes SQLite use the index of positions.
    return Answer.objects.filter(deleted=False).filter(ledger=ledger_id).filter(position__range=(first, last))


@cache
def _sql_between(vendor: str) -> tuple[str, Sequence[Any]]:
    """Without the last three parameters. Compiling it takes as long as running it."""
    sql, parameters = sql_of_rows(_live_between(1, 2, 3))
    assert tuple(parameters[-3:]) == (1, 2, 3)
    return sql, parameters[:-3]


def by_position(ledger: Ledger, data_scope: DataScope, masked_keys: Collection[str]) -> Iterator[Batch]:
    """Positions have no gaps, so with nothing to search for, a batch is one range of them."""
    last = ledger.last_position
    for first in range(1, last + 1, BATCH_SIZE):
        yield Batch([ledger], data_scope, masked_keys, positions=(first, min(first + BATCH_SIZE - 1, last)))


def by_plan(ledger: Ledger, plan: Plan, masked_keys: Collection[str]) -> Iterator[Batch]:
    newest = Answer.objects.filter(ledger=ledger.id, position=ledger.last_position)
    span = Span(descending=False, below=(newest.values_list("id", flat=True).first() or 0) + 1)
    while ids := plan.ids(span, BATCH_SIZE):
        yield Batch([ledger], plan.data_scope, masked_keys, ids)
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


def at_once(group: Sequence[Ledger], plan: Plan, masked_keys: Collection[str]) -> Iterator[Batch]:
    """So that 200 schools with one answer each are one batch."""
    if ids := sorted(plan.matches().values_list("id", flat=True)):
        yield Batch(group, plan.data_scope, masked_keys, ids)
