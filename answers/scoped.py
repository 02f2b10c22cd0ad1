"""The only source of answers to read. There is no way to get one here without a scope."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Literal, Self
from uuid import UUID

from django.db.models import Count, Q, QuerySet, Value

from answers.criteria import Criteria, Selection, require_may_ask, selection_for
from answers.items import Feed, Item, Page, events_of, item_of, load_items, with_people
from answers.masking import keys_to_mask, log_disclosure, masked
from answers.models import Answer, AnswerEvent, IndexEntry, Ledger
from answers.plans import Plan, Span, first_ids
from answers.refusals import AnswerNotFound, BadCursor, OutsideScope
from answers.scope import WHOLE_SCHOOL, Reach, own_reach, staff_reach
from answers.tallies import DAY, STATUS, tallied
from formcenter.names import HEX_NAME
from forms_app.fields.base import Field
from forms_app.fields.terms import Operator
from forms_app.lookup import require_ever_published
from forms_app.models import Form
from forms_app.permits import Permit
from identity.roles import Module
from identity.viewer import Viewer

PAGE_SIZE, MAX_PAGE_SIZE, BATCH_SIZE = 20, 100, 500

Order = Literal["asc", "desc"]


@dataclass(frozen=True)
class ScopedAnswers:
    """One form's answers in one school, as far as one caller may see them."""

    ledger: Ledger
    reach: Reach
    selection: Selection = field(default_factory=Selection)
    viewer: Viewer | None = None
    """None for an app."""
    masked_keys: frozenset[str] = frozenset()

    @classmethod
    def for_viewer(cls, viewer: Viewer, form: Form, reveal: bool = False) -> Self:
        viewer.require(Module.DATA, Module.STATS)
        require_ever_published(form)
        ledger, reach = ledger_of(form, viewer.school_id), staff_reach(viewer, form)
        return cls(ledger, reach, viewer=viewer, masked_keys=keys_to_mask(viewer, form, reveal))

    @classmethod
    def for_app(cls, permit: Permit) -> Self:
        return cls(ledger_of(permit.form, permit.school_id), WHOLE_SCHOOL)

    @property
    def form(self) -> Form:
        return self.ledger.form

    def where(self, criteria: Criteria) -> Self:
        if self.viewer is not None:
            require_may_ask(self.viewer, criteria)
        selection = selection_for(self.ledger, criteria)
        self._log_search([condition.key for condition in selection.conditions])
        return replace(self, selection=selection)

    def get(self, answer_id: UUID) -> Item:
        return shown_item(_fetch(self.ledger, self.reach, answer_id, deleted=False), self.masked_keys)

    def page(self, cursor: str | None = None, size: int = PAGE_SIZE, order: Order = "desc") -> Page:
        size = min(size, MAX_PAGE_SIZE)
        in_scope = Answer.objects.filter(self.reach.condition, ledger=self.ledger.id)
        ids = self._plan.ids(_span_after(cursor, in_scope, order), size + 1)
        return _page(ids, size, [self.ledger], self.reach, self.masked_keys)

    def batches(self) -> Iterator[list[Item]]:
        """Every match that was submitted before this query was made, oldest first."""
        if self._is_everything:
            yield from self._by_position()
            return
        newest = Answer.objects.filter(ledger=self.ledger.id, position=self.ledger.last_position)
        span = Span(descending=False, below=(newest.values_list("id", flat=True).first() or 0) + 1)
        while ids := self._plan.ids(span, BATCH_SIZE):
            yield _load(ids, [self.ledger], self.masked_keys)
            span = span.past(ids[-1])

    def events(self, after: int = 0, size: int = PAGE_SIZE) -> Feed:
        """For apps only: the feed is neither narrowed nor masked."""
        if self.viewer is not None:
            raise OutsideScope
        size = min(size, MAX_PAGE_SIZE)
        events = AnswerEvent.objects.filter(ledger=self.ledger.id, seq__gt=after).order_by("seq")
        rows = list(events.defer("before", "after").prefetch_related("answer")[: size + 1])
        items = events_of(rows[:size], self.ledger)
        return Feed(items, next=items[-1].seq if items else after, more=len(rows) > size)

    def count_by_status(self) -> dict[str, int]:
        if (counts := self._tallied(STATUS)) is not None:
            return counts
        return dict(self._plan.matches().values_list("status").annotate(Count("id")))

    def count_by_day(self) -> dict[date, int]:
        if (counts := self._tallied(DAY)) is not None:
            return {date.fromisoformat(day): count for day, count in counts.items()}
        return dict(self._plan.matches().values_list("submitted_on").annotate(Count("id")))

    def count_by_term(self, counted: Field, most: int | None = None) -> dict[str, int]:
        """What `Field.buckets` takes. With `most`, only that many of the commonest."""
        self._log_search([counted.key])
        if (counts := self._tallied(counted.key)) is not None:
            return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:most])
        # Only text has spellings to tell apart, and leaving them out lets the index alone answer.
        columns = ["verbatim", "term"] if Operator.PREFIX in counted.operators else ["term"]
        rows = self._plan.entries_of(counted.key).values_list(*columns).annotate(count=Count("*"))
        if most is not None:
            rows = rows.order_by("-count", "term")[:most]
        return {row[0] or row[-2]: row[-1] for row in rows}

    @property
    def _is_everything(self) -> bool:
        return self.reach.is_whole and not self.selection.is_filtered

    def _tallied(self, key: str) -> dict[str, int] | None:
        return tallied(self.ledger, key) if self._is_everything else None

    def _by_position(self) -> Iterator[list[Item]]:
        """Positions have no gaps, so with nothing to search for, a batch is one range of them."""
        # The bare False keeps SQLite on the index of positions.
        live, last = Answer.objects.filter(ledger=self.ledger.id, deleted=False), self.ledger.last_position
        for first in range(1, last + 1, BATCH_SIZE):
            stretch = live.filter(position__range=(first, min(first + BATCH_SIZE - 1, last)))
            if by_id := load_items(stretch, [self.ledger]):
                yield _masked([by_id[each] for each in sorted(by_id)], self.masked_keys)

    def _log_search(self, keys: Collection[str]) -> None:
        if self.viewer is not None and keys:
            log_disclosure(self.viewer, self.form, "sensitive.searched", keys)

    @cached_property
    def _plan(self) -> Plan:
        # A bare False would be written `NOT deleted`, for which SQLite uses no index.
        here = Q(ledger=self.ledger.id, deleted=Value(self.selection.deleted))
        return Plan(Answer.objects.filter(here), IndexEntry.objects.filter(here), self.reach, self.selection)


def ledgers_of(forms: Sequence[Form], school_id: int) -> list[Ledger]:
    """Before the school's first answer to a form, a blank one that matches no row."""
    stored = {ledger.form_id: ledger for ledger in Ledger.objects.filter(form__in=forms, school_id=school_id)}
    ledgers = [stored.get(form.id) or Ledger(id=0, school_id=school_id) for form in forms]
    for ledger, form in zip(ledgers, forms, strict=True):
        ledger.form = form
    return ledgers


def ledger_of(form: Form, school_id: int) -> Ledger:
    return ledgers_of([form], school_id)[0]


def schools_answering(viewer: Viewer, form: Form) -> list[int]:
    viewer.require_super_admin()
    answering = Ledger.objects.filter(form=form, last_position__gt=0)
    return sorted(answering.values_list("school_id", flat=True))


@dataclass(frozen=True)
class Location:
    form_uuid: UUID
    school_id: int


def locate_answer(answer_id: UUID) -> Location | None:
    """Where a live answer is, so that an app's access can be checked before it is read."""
    found = Answer.objects.filter(uuid=answer_id, deleted=False)
    place = found.values_list("ledger__form__uuid", "ledger__school_id").first()
    return Location(*place) if place else None


def visible_answer(viewer: Viewer, answer_id: UUID, deleted: bool | None = False) -> Answer:
    """For staff. `deleted=None` looks in the bin as well."""
    viewer.require(Module.DATA)
    ledger = _ledger_holding(viewer, answer_id)
    return _fetch(ledger, staff_reach(viewer, ledger.form), answer_id, deleted)


def shown_item(answer: Answer, masked_keys: Collection[str] = ()) -> Item:
    return with_people([masked(item_of(answer), masked_keys)])[0]


def own_answer(viewer: Viewer, answer_id: UUID) -> Answer:
    return _fetch(_ledger_holding(viewer, answer_id), own_reach(viewer), answer_id, deleted=False)


def own_page(viewer: Viewer, form: Form | None, cursor: str | None = None, size: int = PAGE_SIZE) -> Page:
    """What a person sent and what is about them, newest first, on one form or on all."""
    size, reach = min(size, MAX_PAGE_SIZE), own_reach(viewer)
    ledgers = _ledgers_in(viewer.school_id).filter(Q(form=form) if form else Q())
    answers = Answer.objects.filter(ledger__in=ledgers)
    span = _span_after(cursor, answers.filter(reach.condition), "desc")
    ids = first_ids(answers.filter(deleted=Value(False)), reach, span, size + 1)
    return _page(ids, size, list(ledgers.filter(id__in=answers.filter(id__in=ids).values("ledger"))), reach)


def answers_holding(viewer: Viewer, upload_id: int) -> Iterator[Answer]:
    """The answers that hold an upload and that this person may see, as staff or as their own."""
    holding = Answer.objects.filter(files__upload=upload_id)
    for ledger in _ledgers_in(viewer.school_id).filter(id__in=holding.values("ledger")):
        yield from holding.filter(own_reach(viewer).condition, ledger=ledger, deleted=False)
        if viewer.may_open(Module.DATA):
            yield from holding.filter(
                staff_reach(viewer, ledger.form).condition, ledger=ledger, deleted=False
            )


def answer_requested(request_key: str) -> Answer | None:
    """The answer that an earlier copy of a submit made. Only its sender can form the key."""
    return Answer.objects.filter(request_key=request_key).first()


def requests_stored(request_keys: Collection[str]) -> set[str]:
    """As `answer_requested`, for the rows of a sheet: which of them have made an answer."""
    stored = Answer.objects.filter(request_key__in=request_keys)
    return set(filter(None, stored.values_list("request_key", flat=True)))


def _ledgers_in(school_id: int) -> QuerySet[Ledger]:
    ledgers = Ledger.objects.filter(school_id=school_id, form__live=True)
    return ledgers.select_related("form").defer("form__groups")


def _ledger_holding(viewer: Viewer, answer_id: UUID) -> Ledger:
    holder = Answer.objects.filter(uuid=answer_id).values("ledger")
    if ledger := _ledgers_in(viewer.school_id).filter(id__in=holder).first():
        return ledger
    raise AnswerNotFound


def _fetch(ledger: Ledger, reach: Reach, answer_id: UUID, deleted: bool | None) -> Answer:
    named = Answer.objects.filter(
        Q(deleted__isnull=False) if deleted is None else Q(deleted=deleted), ledger=ledger.id, uuid=answer_id
    )
    if answer := named.filter(reach.condition).first():
        answer.ledger = ledger
        return answer
    raise OutsideScope if named.exists() else AnswerNotFound


def _span_after(cursor: str | None, in_scope: QuerySet[Answer], order: Order) -> Span:
    """The cursor's row need only be in scope: it may since have been deleted, or match no longer."""
    span = Span(descending=order == "desc")
    if not cursor:
        return span
    if re.fullmatch(HEX_NAME, cursor):
        for answer_id in in_scope.filter(uuid=cursor).values_list("id", flat=True):
            return span.past(answer_id)
    raise BadCursor


def _page(
    ids: list[int], size: int, ledgers: Sequence[Ledger], reach: Reach, masked_keys: Collection[str] = ()
) -> Page:
    items = with_people(_load(ids[:size], ledgers, masked_keys))
    return Page(items, items[-1].answer_id if len(ids) > size else None, reach.scopes)


def _load(ids: list[int], ledgers: Sequence[Ledger], masked_keys: Collection[str]) -> list[Item]:
    # Put in order here: MySQL would drag the values through its sort buffer.
    by_id = load_items(Answer.objects.filter(id__in=ids), ledgers)
    return _masked([by_id[each] for each in ids], masked_keys)


def _masked(items: list[Item], keys: Collection[str]) -> list[Item]:
    return [masked(item, keys) for item in items] if keys else items
