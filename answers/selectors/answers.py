"""The only source of answers to read. There is no way to get one here without a scope."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Literal, Self
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Value

from answers.models import Answer, AnswerEvent, HeldAnswer, IndexEntry, Ledger
from answers.models.items import Feed, Item, Page, events_of, item_of, load_items, with_people
from answers.permissions.reading import (
    Relations,
    ability_to_search,
    answered_ledgers,
    own_reach,
    require_reach,
    staff_reach,
    with_visible_number,
)
from answers.permissions.scopes import WHOLE_SCHOOL, Reach, Scope
from answers.refusals import AnswerNotFound, BadCursor, OutsideScope
from answers.search.filters import Criteria, Selection, require_column, selection_for
from answers.search.plans import Plan, Span, first_ids
from answers.selectors.masking import log_disclosure, masked
from answers.storage.counts import COLUMNS, DAY, tallied
from answers.storage.ledger import released
from answers.submission.subjects import with_numbers
from formcenter.api.hex_ids import HEX_NAME
from forms_app.fields.base import Field
from forms_app.fields.terms import Operator
from forms_app.models import Form
from forms_app.permissions import Ability, FormRights, require, rights_on
from forms_app.permits import Permit
from forms_app.schema.versions import sensitive_keys
from forms_app.selectors.forms import require_ever_published
from identity.permissions import Viewer

PAGE_SIZE, MAX_PAGE_SIZE, BATCH_SIZE = 20, 100, 500

Order = Literal["asc", "desc"]
WEAKEST_FIRST = (Ability.COUNT, Ability.READ, Ability.REVEAL, Ability.HANDLE)


@dataclass(frozen=True)
class ScopedAnswers:
    """One form's answers in one school, as far as one caller may see them.

    A person's query has the reach of the strongest ability that it uses, so each step can only narrow it.
    """

    ledger: Ledger
    reach: Reach
    selection: Selection = field(default_factory=Selection)
    rights: FormRights | None = None
    """None for an app."""
    ability: Ability = Ability.COUNT
    masked_keys: frozenset[str] = frozenset()

    @classmethod
    def for_viewer(cls, viewer: Viewer, form: Form, ability: Ability = Ability.COUNT) -> Self:
        rights = rights_on(viewer, form)
        rights.require(ability)
        require_ever_published(form)
        ledger, reach = released(ledger_of(form, viewer.school_id)), staff_reach(rights, ability)
        return cls(ledger, reach, rights=rights, ability=ability, masked_keys=sensitive_keys(form))

    @classmethod
    def for_app(cls, permit: Permit) -> Self:
        return cls(released(ledger_of(permit.form, permit.school_id)), WHOLE_SCHOOL)

    @property
    def form(self) -> Form:
        return self.ledger.form

    def needing(self, ability: Ability) -> Self:
        if self.rights is None or WEAKEST_FIRST.index(ability) <= WEAKEST_FIRST.index(self.ability):
            return self
        return replace(self, ability=ability, reach=staff_reach(self.rights, ability))

    def can_group_by(self, key: str) -> bool:
        """Whether that is allowed for all of these answers."""
        ability = ability_to_search(self.form, [key])
        allowed = self.rights is None or ability in self.rights.abilities
        return allowed and self.needing(ability).reach == self.reach

    def searching(self, keys: Collection[str]) -> Self:
        return self.needing(ability_to_search(self.form, keys))

    def where(self, criteria: Criteria) -> Self:
        keys = [wanted.field for wanted in criteria.filters]
        narrowed = replace(self.searching(keys), selection=selection_for(self.ledger, criteria))
        self._log("sensitive.searched", keys)
        return narrowed

    def revealed(self) -> Self:
        if not self.masked_keys:
            return self
        unmasked = replace(self.needing(Ability.REVEAL), masked_keys=frozenset())
        self._log("sensitive.revealed", self.masked_keys)
        return unmasked

    def get(self, answer_id: UUID) -> Item:
        reach = self.needing(Ability.READ).reach
        return shown_item(_within(reach, _fetch(self.ledger, answer_id, deleted=False)), self.masked_keys)

    def page(self, cursor: str | None = None, size: int = PAGE_SIZE, order: Order = "desc") -> Page:
        readable, size = self.needing(Ability.READ), min(size, MAX_PAGE_SIZE)
        in_scope = Answer.objects.filter(readable.reach.condition, ledger=self.ledger.id)
        ids = readable._plan.ids(_span_after(cursor, in_scope, order), size + 1)
        page = _page(ids, size, [self.ledger], readable.reach.scopes, self.masked_keys)
        return replace(page, items=_for_staff(self.rights.viewer, page.items)) if self.rights else page

    def batches(self) -> Iterator[list[Item]]:
        """Every match that was submitted before this query was made, oldest first."""
        readable = self.needing(Ability.READ)
        return readable._by_position() if readable._is_everything else readable._by_plan()

    def events(self, after: int = 0, size: int = PAGE_SIZE) -> Feed:
        """For apps only: the feed is neither narrowed nor masked."""
        if self.rights is not None:
            raise OutsideScope
        size = min(size, MAX_PAGE_SIZE)
        events = AnswerEvent.objects.filter(ledger=self.ledger.id, seq__gt=after).order_by("seq")
        rows = list(events.defer("before", "after").prefetch_related("answer")[: size + 1])
        items = events_of(rows[:size], self.ledger)
        return Feed(items, next=items[-1].seq if items else after, more=len(rows) > size)

    def count_by_column(self, key: str) -> dict[str, int]:
        """By status, class or another of `answers.storage.counts.COLUMNS`."""
        require_column(self.form, key)
        if (counts := self._tallied(key)) is not None:
            return counts
        rows = self._plan.matches().values_list(COLUMNS[key]).annotate(Count("id"))
        return {str(value): count for value, count in rows}

    def count_by_day(self) -> dict[date, int]:
        return {date.fromisoformat(day): count for day, count in self.count_by_column(DAY).items()}

    def count_by_term(self, counted: Field, most: int | None = None) -> dict[str, int]:
        """What `Field.buckets` takes. With `most`, only that many of the commonest."""
        if (searched := self.searching([counted.key])) is not self:
            return searched.count_by_term(counted, most)
        self._log("sensitive.searched", [counted.key])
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

    def _by_plan(self) -> Iterator[list[Item]]:
        newest = Answer.objects.filter(ledger=self.ledger.id, position=self.ledger.last_position)
        span = Span(descending=False, below=(newest.values_list("id", flat=True).first() or 0) + 1)
        while ids := self._plan.ids(span, BATCH_SIZE):
            yield _load(ids, [self.ledger], self.masked_keys)
            span = span.past(ids[-1])

    def _log(self, action: str, keys: Collection[str]) -> None:
        if self.rights is not None:
            log_disclosure(self.rights.viewer, self.form, action, keys)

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
    require(viewer, Ability.CROSS_SCHOOLS)
    return sorted(answered_ledgers(form).values_list("school_id", flat=True))


@dataclass(frozen=True)
class Location:
    form_uuid: UUID
    school_id: int


def locate_answer(answer_id: UUID) -> Location | None:
    """Where a live answer is, so that an app's access can be checked before it is read."""
    found = Answer.objects.filter(uuid=answer_id, deleted=False)
    place = found.values_list("ledger__form__uuid", "ledger__school_id").first()
    return Location(*place) if place else None


@dataclass(frozen=True)
class VisibleAnswer:
    """An answer that staff have fetched, with their rights on its form."""

    answer: Answer
    rights: FormRights

    def masked_keys(self, reveal: bool) -> frozenset[str]:
        sensitive = sensitive_keys(self.rights.form)
        if not reveal:
            return sensitive
        self.disclose(sensitive)
        return frozenset()

    def disclose(self, keys: Collection[str], **detail: object) -> None:
        """Checks and logs that those of these fields which are sensitive are about to be shown."""
        viewer, form = self.rights.viewer, self.rights.form
        if not sensitive_keys(form).isdisjoint(keys):
            require_reach(self.rights, Ability.REVEAL, self.answer)
            log_disclosure(viewer, form, "sensitive.revealed", keys, answer=self.answer.uuid.hex, **detail)

    def item(self, reveal: bool) -> Item:
        return _for_staff(self.rights.viewer, [shown_item(self.answer, self.masked_keys(reveal))])[0]


def visible_answer(
    viewer: Viewer, answer_id: UUID, ability: Ability = Ability.READ, deleted: bool | None = False
) -> VisibleAnswer:
    """For staff. `deleted=None` looks in the bin as well."""
    require(viewer, ability)
    ledger = _ledger_holding(viewer, answer_id)
    rights = rights_on(viewer, ledger.form)
    return VisibleAnswer(_within(staff_reach(rights, ability), _fetch(ledger, answer_id, deleted)), rights)


def shown_item(answer: Answer, masked_keys: Collection[str] = ()) -> Item:
    return with_people([masked(item_of(answer), masked_keys)])[0]


def own_answer(viewer: Viewer, answer_id: UUID) -> Answer:
    ledger = _ledger_holding(viewer, answer_id)
    return _within(own_reach(Relations(viewer), ledger.form), _fetch(ledger, answer_id, deleted=False))


def own_page(viewer: Viewer, form: Form | None, cursor: str | None = None, size: int = PAGE_SIZE) -> Page:
    """What a person sent, and what they may read about themselves and their children, newest first."""
    size = min(size, MAX_PAGE_SIZE)
    ledgers = _ledgers_in(viewer.school_id).filter(Q(form=form) if form else Q())
    answers, branches = Answer.objects.filter(ledger__in=ledgers), _own_branches(Relations(viewer), ledgers)
    span = _span_after(cursor, answers.filter(Q(*branches.values(), _connector=Q.OR)), "desc")
    ids = first_ids(answers.filter(deleted=Value(False)), branches.values(), span, size + 1)
    homes = ledgers.filter(id__in=answers.filter(id__in=ids).values("ledger"))
    return _page(ids, size, list(homes), list(branches))


def _own_branches(relations: Relations, ledgers: QuerySet[Ledger]) -> dict[Scope, Q]:
    """`own_reach` over many forms: each scope, in those of the ledgers where it holds."""
    people: dict[Scope, Sequence[int]] = {}
    places = defaultdict[Scope, list[int]](list)
    about_family = Exists(Answer.objects.filter(ledger=OuterRef("id"), subject__in=relations.family))
    for ledger in ledgers.filter(about_family):
        reach = own_reach(relations, ledger.form)
        people |= reach.people
        for scope in reach.scopes:
            places[scope].append(ledger.id)
    branches = {scope: scope.condition(people[scope]) & Q(ledger__in=places[scope]) for scope in people}
    return branches | {Scope.SELF_SUBMITTED: Scope.SELF_SUBMITTED.condition([relations.viewer.user_id])}


def answers_holding(viewer: Viewer, upload_id: int) -> list[UUID]:
    """The live answers of the viewer's school that hold an upload, to fetch through one of the above."""
    holding = Answer.objects.filter(files__upload=upload_id, ledger__in=_ledgers_in(viewer.school_id))
    return list(holding.filter(deleted=False).values_list("uuid", flat=True))


def answer_requested(request_key: str) -> Answer | HeldAnswer | None:
    """The answer that an earlier copy of a submit made. Only its sender can form the key."""
    # In this order, since a held one may be released in between.
    held = HeldAnswer.objects.filter(request_key=request_key).first()
    return held or Answer.objects.filter(request_key=request_key).first()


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


def _fetch(ledger: Ledger, answer_id: UUID, deleted: bool | None) -> Answer:
    state = Q(deleted__isnull=False) if deleted is None else Q(deleted=deleted)
    if answer := Answer.objects.filter(state, ledger=ledger.id, uuid=answer_id).first():
        answer.ledger = ledger
        return answer
    raise AnswerNotFound


def _within(reach: Reach, answer: Answer) -> Answer:
    if not reach.scopes_of(answer):
        raise OutsideScope
    return answer


def _for_staff(viewer: Viewer, items: Sequence[Item]) -> list[Item]:
    return with_numbers(items, with_visible_number(viewer, pupils_only=True))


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
    ids: list[int],
    size: int,
    ledgers: Sequence[Ledger],
    scopes: Sequence[Scope],
    masked_keys: Collection[str] = (),
) -> Page:
    items = with_people(_load(ids[:size], ledgers, masked_keys))
    return Page(items, items[-1].answer_id if len(ids) > size else None, scopes)


def _load(ids: list[int], ledgers: Sequence[Ledger], masked_keys: Collection[str]) -> list[Item]:
    # Put in order here: MySQL would drag the values through its sort buffer.
    by_id = load_items(Answer.objects.filter(id__in=ids), ledgers)
    return _masked([by_id[each] for each in ids], masked_keys)


def _masked(items: list[Item], keys: Collection[str]) -> list[Item]:
    return [masked(item, keys) for item in items] if keys else items
