"""How to find the answers that match, without reading the ones that do not.

`id IN (subquery)` makes both databases build each filter's whole result. So one filter drives, the rarest
by a capped count, and the others are probed row by row until the page is full or the walk gives up.
Then the rest comes from the stored bitmaps, or else from an INTERSECT.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import ceil
from typing import Any, TypeVar, assert_never

from django.db.models import F, Model, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Left
from django.db.models.lookups import Exact, IsNull

from answers.models import Answer, IndexEntry
from answers.permissions.scopes import DataScope, Scope
from answers.search.filters import Condition, Selection
from answers.storage.bitmaps.blocks import ids_at
from answers.storage.bitmaps.matches import Matches
from formcenter.db.chunks import CHUNK_SIZE
from formcenter.db.hints import by_index
from forms_app.fields.search_terms import AnyOf, Between, StartsWith
from identity.models import Person

RARE = 1000
"""Fewer matches than this are cheap to fetch and sort."""
MANY = 20_000
"""From this many matches of one filter, the stored bitmaps are quicker to read than its ids."""
WALK_FACTOR = 250
"""A walk gives up after this many rows for each one wanted."""
PERSON_INDEXES = {"submitter_id": "answer_by_submitter", "subject_id": "answer_by_subject"}

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Span:
    """A range of ids, which is a range in submission order. Both bounds are exclusive."""

    descending: bool
    above: int | None = None
    below: int | None = None

    def past(self, answer_id: int) -> "Span":
        return Span(True, self.above, answer_id) if self.descending else Span(False, answer_id, self.below)

    def through(self, answer_id: int) -> "Span":
        return self.split_before(answer_id - 1 if self.descending else answer_id + 1)[0]

    def split_before(self, answer_id: int) -> tuple["Span", "Span"]:
        if self.descending:
            return Span(True, answer_id, self.below), Span(True, self.above, answer_id + 1)
        return Span(False, self.above, answer_id), Span(False, answer_id - 1, self.below)

    def ids(self, rows: QuerySet[Any], column: str = "id") -> QuerySet[Any, int]:
        bounds = {f"{column}__gt": self.above, f"{column}__lt": self.below}
        rows = rows.filter(**{lookup: bound for lookup, bound in bounds.items() if bound is not None})
        return rows.order_by(f"-{column}" if self.descending else column).values_list(column, flat=True)


def first_ids(answers: QuerySet[Answer], branches: Iterable[Q], span: Span, limit: int) -> list[int]:
    """One query for each scope, in the index of its people: an OR of them would scan the whole ledger."""
    narrowed = (
        _by_person(answers, each)
        if each.referenced_base_fields & PERSON_INDEXES.keys()
        else answers.filter(each)
        for each in branches
    )
    return _merged(narrowed, span, limit)


@dataclass(frozen=True)
class Plan:
    answers: QuerySet[Answer]
    entries: QuerySet[IndexEntry]
    data_scope: DataScope
    selection: Selection
    bitmap_matches: Callable[[], Matches | None]
    """The same selection in the stored bitmaps, if they can tell."""

    def ids(self, span: Span, limit: int) -> list[int]:
        """The first matching ids. No query here touches the values."""
        driver, is_rare = self._driver or (None, False)
        if driver is None and not self._spans_many_days:
            return self._first_in_scope(span, limit)
        if driver and is_rare:
            return list(_sorted_ids(self._driven_by(driver), span).distinct()[:limit])
        found, rest = self._walk(driver, span, limit)
        if rest and len(found) < limit:
            found += self._scarce(rest, limit - len(found))
        return found

    def matches(self) -> QuerySet[Answer]:
        """All matching answers, to count."""
        if self._driver is None:
            return self._probed(self._candidates.filter(self.data_scope.condition))
        driver, _ = self._driver
        driven = self._candidates.filter(id__in=self.entries.filter(_matching(driver)).values("answer"))
        return self._probed(driven, skip=driver)

    def entries_of(self, *keys: str) -> QuerySet[IndexEntry]:
        entries = self.entries.filter(field__in=keys)
        if self.data_scope.is_whole and not self.selection.is_filtered:
            return entries
        return entries.filter(answer__in=self.matches().values("id"))

    @cached_property
    def _columns(self) -> Q:
        """What is asked of the answer's own row. A missing value has no entry to drive from."""
        own = IndexEntry.objects.filter(answer=OuterRef("id"))
        lacking = (~Q(_has_row(own.filter(field=key))) for key in self.selection.empty_keys)
        return self.selection.columns & Q(*lacking)

    @property
    def _candidates(self) -> QuerySet[Answer]:
        return self.answers.filter(self._columns)

    @cached_property
    def _driver(self) -> tuple[Condition, bool] | None:
        """The filter to start from and whether it is rare; None to start from the answers."""
        conditions: Sequence[Condition] = self.selection.conditions
        if not conditions or not self.data_scope.is_whole:
            return None
        if self._columns and _capped_count(self._candidates) < RARE:
            return None
        counted = [(_capped_count(self.entries.filter(_matching(each))), each) for each in conditions]
        count, driver = min(counted, key=lambda pair: (pair[0], not _is_one_term(pair[1])))
        return driver, count < RARE

    @cached_property
    def _spans_many_days(self) -> bool:
        """The index of days is not in id order, so a wide range of them is walked like a common filter."""
        is_dated = self.selection.days is not None
        return is_dated and self.data_scope.is_whole and _capped_count(self._candidates) >= RARE

    def _first_in_scope(self, span: Span, limit: int) -> list[int]:
        answers, branches = self._probed(self._candidates), self.data_scope.branches
        if self.data_scope.is_whole:
            return _merged(map(answers.filter, self.selection.ranges), span, limit)
        pupils = self.data_scope.people.get(Scope.TEACHING_CLASS)
        if self._columns:
            # A column's own index is the better start, unless the class has few answers.
            if not pupils or _capped_count(_by_person(self.answers, Q(subject_id__in=pupils))) >= RARE:
                return _merged(map(answers.filter, branches), span, limit)
        elif pupils:
            span = _span_filling_page(pupils, answers, span, limit)
        return first_ids(answers, branches, span, limit)

    def _driven_by(self, driver: Condition) -> QuerySet[IndexEntry]:
        entries = self._with_columns(self.entries.filter(_matching(driver)), "answer")
        return self._probed(entries, "answer", skip=driver)

    def _with_columns(self, rows: QuerySet[Row], column: str) -> QuerySet[Row]:
        if not self._columns:
            return rows
        return rows.filter(_has_row(self._candidates.filter(id=OuterRef(column))))

    def _walk(self, driver: Condition | None, span: Span, limit: int) -> tuple[list[int], Span | None]:
        """The matches among the nearest rows, and the remaining span.

        Index entries are in id order only within one term, so for any other filter the answers are walked.
        """
        walked: QuerySet[Any] = self.answers
        matching, column = self._probed(self._with_columns(walked, "id")), "id"
        if driver and _is_one_term(driver):
            walked = self.entries.filter(_matching(driver))
            matching, column = self._driven_by(driver), "answer_id"
        edge = span.ids(walked, column)[limit * WALK_FACTOR :].first()
        near, rest = (span, None) if edge is None else span.split_before(edge)
        return list(near.ids(matching, column)[:limit]), rest

    def _scarce(self, span: Span, limit: int) -> list[int]:
        """Where matches are scarce, intersecting the filters' whole results is quicker than probing."""
        if self._in_bitmaps:
            return self._confirmed(self._in_bitmaps, span, limit)
        return list(self._intersection(span)[:limit])

    @cached_property
    def _each_filter(self) -> list[tuple[QuerySet[Any], str]]:
        """Each filter's rows, and their column of answer ids."""
        entries = [(self.entries.filter(_matching(each)), "answer_id") for each in self.selection.conditions]
        return [*entries, (self._candidates, "id")] if self._columns else [*entries]

    @cached_property
    def _in_bitmaps(self) -> Matches | None:
        has_many = any(_capped_count(rows, MANY) >= MANY for rows, _ in self._each_filter)
        return self.bitmap_matches() if has_many else None

    def _confirmed(self, matches: Matches, span: Span, limit: int) -> list[int]:
        """The bitmaps only say where to look. The answers there must pass the filters in SQL too."""
        start = span.ids(self.answers).values_list("id", "position").first()
        if start is None:
            return []
        every, (_, nearest) = matches.positions, start
        positions = (
            reversed(every[: every.rank(nearest)]) if span.descending else every.iter_equal_or_larger(nearest)
        )
        found: list[int] = []
        while len(found) < limit and (some := list(islice(positions, min(limit, CHUNK_SIZE)))):
            there = self.answers.filter(id__in=ids_at(matches.ledger, some))
            found += _sorted_ids(self._probed(self._with_columns(there, "id")), span, "id")
        return found[:limit]

    def _intersection(self, span: Span) -> QuerySet[Any, int]:
        sets = [_sorted_ids(rows, span, column) for rows, column in self._each_filter]
        first, *others = sets
        if not others:
            return first.distinct()
        both = first.order_by().intersection(*(each.order_by() for each in others))
        return both.order_by("-found" if span.descending else "found")

    def _probed(
        self, rows: QuerySet[Row], column: str = "id", skip: Condition | None = None
    ) -> QuerySet[Row]:
        for condition in self.selection.conditions:
            if condition is not skip:
                # Without the ledger only `entry_by_answer` fits, so a range is never scanned for each row.
                entries = self.entries if _is_one_term(condition) else IndexEntry.objects.all()
                rows = rows.filter(_has_row(entries.filter(_matching(condition), answer=OuterRef(column))))
        return rows


def _merged(branches: Iterable[QuerySet[Answer]], span: Span, limit: int) -> list[int]:
    found = {each for branch in branches for each in span.ids(branch)[:limit]}
    return sorted(found, reverse=span.descending)[:limit]


def _span_filling_page(pupils: Sequence[int], answers: QuerySet[Answer], span: Span, limit: int) -> Span:
    """The start of the span that is enough to fill the page, so that not all of a class's answers are sorted.

    Each pupil's answers are in id order, so reading a few of each shows where half of the pupils fill the
    page.
    """
    each = min(limit, ceil(2 * limit / len(pupils)))
    # Ordered by id alone, MySQL would sort all of the pupil's answers.
    own = span.ids(_by_person(answers, Q(subject_id=OuterRef("id")))).order_by("subject_id", "id")
    nth = (own.reverse() if span.descending else own)[each - 1 : each]
    found = Person.objects.filter(id__in=pupils).values_list(Subquery(nth), flat=True)
    edges, needed = sorted(filter(None, found), reverse=span.descending), ceil(limit / each)
    return span.through(edges[needed - 1]) if len(edges) >= needed else span


def _by_person(answers: QuerySet[Answer], people: Q) -> QuerySet[Answer]:
    """Forces the index: for several people both databases would scan in id order, however few match."""
    [column] = people.referenced_base_fields & PERSON_INDEXES.keys()
    return by_index(answers.filter(people), PERSON_INDEXES[column])


def _sorted_ids(rows: QuerySet[Any], span: Span, column: str = "answer_id") -> QuerySet[Any, int]:
    # Sorting by an expression keeps MySQL from scanning another index for the sake of its order.
    return span.ids(rows.annotate(found=F(column) + 0), "found")


def _has_row(rows: QuerySet[Any]) -> IsNull:
    # Not EXISTS, which MySQL rewrites as a semijoin and then materializes.
    return IsNull(Subquery(rows.values_list(Value(1))[:1]), False)


def _capped_count(rows: QuerySet[Any], most: int | None = None) -> int:
    return rows.values("ledger")[: most or RARE].count()


def _is_one_term(condition: Condition) -> bool:
    return isinstance(condition.match, AnyOf) and len(condition.match.terms) == 1


def _matching(condition: Condition) -> Q:
    match condition.match:
        case AnyOf(terms):
            wanted = Q(term__in=terms)
        case Between(low, high):
            wanted = _bounded([("gte", low), ("lte", high)])
        case StartsWith(prefix) if prefix.tail:
            wanted = Q(Exact(Left("tail", len(prefix.tail)), prefix.tail), term=prefix.term)
        case StartsWith(prefix):
            # A range rather than LIKE: it uses the index everywhere, and has no wildcards to escape.
            wanted = _bounded([("gte", prefix.term), ("lt", _successor(prefix.term))])
        case _:
            assert_never(condition.match)
    return Q(field=condition.key) & wanted


def _bounded(ends: Iterable[tuple[str, str | None]]) -> Q:
    return Q(*((f"term__{lookup}", end) for lookup, end in ends if end is not None))


def _successor(prefix: str) -> str | None:
    """The first text that sorts after all that start with `prefix`."""
    stem = prefix.rstrip(chr(sys.maxunicode))
    if not stem:
        return None
    following = ord(stem[-1]) + 1
    return stem[:-1] + chr(0xE000 if following == 0xD800 else following)
