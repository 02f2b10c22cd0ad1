"""The scoped query: the only way to list, count or export answers. It cannot be made without a scope."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self
from uuid import UUID

from django.db.models import Count, Q, Value

from answers.models import Answer, AnswerEvent, Approver, IndexEntry, Ledger, Status
from answers.models.answers import STEP, UNDECIDED, WAITING_FOR
from answers.models.feed import Feed, events_of
from answers.models.items import Item, Page
from answers.permissions.scopes import (
    WHOLE_SCHOOL,
    DataScope,
    OutsideScope,
    ability_to_search,
    has_secret,
    may_see_key,
    staff_scope,
)
from answers.search.filters import Criteria, Selection, require_column, selection_for
from answers.search.plans import Plan, Span
from answers.selectors.bulk.batches import Batch, at_once, by_plan, by_position, grouped
from answers.selectors.detail import checked_in_scope, fetch_answer, shown_item
from answers.selectors.masking import (
    keys_masked_for,
    log_disclosure,
    with_pupil_numbers,
    with_school_names,
)
from answers.selectors.paging import (
    MAX_PAGE_SIZE,
    PAGE_SIZE,
    Order,
    page_of,
    span_after,
)
from answers.storage.bitmaps.matches import Matches, find_matches
from answers.storage.combinations import COLUMNS, Combination, column_term, count_combinations
from answers.storage.commonest import commonest_as_typed, commonest_of_all_typed, commonest_terms
from answers.storage.counts import has_tallies, tallied, tallied_by_class
from answers.storage.ledger import release_held
from answers.storage.lookup import ledger_of, ledgers_covered, summed
from forms_app.fields.search_terms import Operator
from forms_app.models import Form
from forms_app.permissions import Ability, FormRights, Permit, rights_on
from forms_app.schema.versions import fields_ever
from forms_app.selectors.open_or_closed import require_ever_published
from identity.permissions import Viewer

WEAKEST_FIRST = (Ability.COUNT, Ability.READ, Ability.REVEAL, Ability.HANDLE)


@dataclass(frozen=True)
class ScopedAnswers:
    """One form's answers in one school or in several, as far as one caller may see them.

    A person's query has the scope of the strongest ability that it uses, so each step can only narrow it.
    """

    ledger: Ledger
    data_scope: DataScope
    selection: Selection = field(default_factory=Selection)
    rights: FormRights | None = None
    """None for an app."""
    ability: Ability = Ability.COUNT
    masked_keys: frozenset[str] = frozenset()
    searched_keys: frozenset[str] = frozenset()
    covered: Sequence[Ledger] | None = None
    """The ledgers of several schools together. `ledger` is then a blank one, which holds no answer."""

    @classmethod
    def for_viewer(cls, viewer: Viewer, form: Form, ability: Ability = Ability.COUNT) -> Self:
        rights = rights_on(viewer, form)
        rights.require(ability)
        require_ever_published(form)
        if rights.spans_schools:
            covered = [release_held(each) for each in ledgers_covered(rights)]
            ledger = summed(form, viewer.school_id, covered)
        else:
            covered, ledger = None, release_held(ledger_of(form, viewer.school_id))
        data_scope, masked = staff_scope(rights, ability), keys_masked_for(rights)
        return cls(ledger, data_scope, rights=rights, ability=ability, masked_keys=masked, covered=covered)

    @classmethod
    def for_app(cls, permit: Permit) -> Self:
        return cls(release_held(ledger_of(permit.form, permit.school_id)), WHOLE_SCHOOL)

    @property
    def form(self) -> Form:
        return self.ledger.form

    @property
    def ledgers(self) -> Sequence[Ledger]:
        """One for each school, by school id."""
        return [self.ledger] if self.covered is None else self.covered

    @property
    def parts(self) -> list[Self]:
        """The same query in each of its schools."""
        if self.covered is None or self.rights is None:
            return [self]
        in_school = self.rights.in_school
        return [
            replace(self, ledger=each, rights=in_school(each.school_id), covered=None)
            for each in self.covered
        ]

    @property
    def schools_to_log(self) -> list[int]:
        """Those whose answers it may read. With none, what is done with it is logged in the caller's own."""
        return [each.school_id for each in self.ledgers if each.last_position] or [self.ledger.school_id]

    def needing(self, ability: Ability) -> Self:
        if self.rights is None or WEAKEST_FIRST.index(ability) <= WEAKEST_FIRST.index(self.ability):
            return self
        if ability not in self._stronger:
            data_scope = staff_scope(self.rights, ability).searching(self.form, self.searched_keys)
            self._stronger[ability] = replace(self, ability=ability, data_scope=data_scope)
        return self._stronger[ability]

    def can_group_by(self, key: str) -> bool:
        """Whether the caller may group all of these answers by that key."""
        ability = ability_to_search(self.form, [key])
        return self.may_search(key) and self.needing(ability).data_scope == self.data_scope

    def may_search(self, key: str) -> bool:
        """Whether the caller may filter or group by that key, if only in a narrower scope."""
        allowed = self.rights is None or ability_to_search(self.form, [key]) in self.rights.abilities
        return allowed and (self.data_scope.is_staffs or not has_secret(self.form, [key]))

    @property
    def shows_key(self) -> bool:
        """Whether the caller may count these answers by a quiz's key."""
        return self.rights is not None and may_see_key(self.rights) and self.data_scope.is_staffs

    def searching(self, keys: Collection[str]) -> Self:
        able = self.needing(ability_to_search(self.form, keys))
        if (data_scope := able.data_scope.searching(self.form, keys)) == able.data_scope:
            return able
        return replace(able, data_scope=data_scope, searched_keys=self.searched_keys.union(keys))

    def where(self, criteria: Criteria) -> Self:
        keys = [wanted.field for wanted in criteria.filters]
        narrowed = replace(self.searching(keys), selection=selection_for(self.ledger, criteria))
        if self.covered is not None:
            narrowed = replace(narrowed, covered=list(filter(narrowed.selection.takes, self.covered)))
        elif not narrowed.selection.takes(self.ledger):
            narrowed = replace(narrowed, ledger=summed(self.form, self.ledger.school_id, []))
        narrowed._log("sensitive.searched", keys)
        return narrowed

    def with_status(self, status: Status) -> Self:
        columns = self.selection.columns & Q(status=status)
        criteria = replace(self.selection.criteria, status=status)
        return replace(self, selection=replace(self.selection, columns=columns, criteria=criteria))

    def among(self, answer_ids: Sequence[UUID]) -> Self:
        """To read them, not to count: stored counts know nothing of this."""
        ids = list(Answer.objects.filter(uuid__in=answer_ids).values_list("id", flat=True))
        columns = self.selection.columns & Q(id__in=ids or [0])
        return replace(self, selection=replace(self.selection, columns=columns))

    def revealed(self) -> Self:
        if not self.masked_keys:
            return self
        unmasked = replace(self.needing(Ability.REVEAL), masked_keys=frozenset())
        self._log("sensitive.revealed", self.masked_keys)
        return unmasked

    def get(self, answer_id: UUID) -> Item:
        data_scope = self.needing(Ability.READ).data_scope
        answer = checked_in_scope(data_scope, fetch_answer(self.ledger, answer_id, deleted=False))
        return shown_item(answer, self.masked_keys, data_scope)

    def page(self, cursor: str | None = None, size: int = PAGE_SIZE, order: Order = "desc") -> Page:
        readable, size = self.needing(Ability.READ), min(size, MAX_PAGE_SIZE)
        in_scope = Answer.objects.filter(readable.data_scope.condition, self._in_ledgers)
        ids = readable._plan.ids(span_after(cursor, in_scope, order), size + 1)
        page = page_of(
            ids, size, self.ledgers, readable.data_scope.scopes, self.masked_keys, readable.data_scope
        )
        if self.rights is None:
            return page
        viewer = self.rights.viewer
        return replace(page, items=with_school_names(viewer, with_pupil_numbers(viewer, page.items)))

    def count_up_to(self, most: int) -> int:
        """How many `batches` would give, at the cost of a page of ids."""
        return len(self.needing(Ability.READ)._plan.ids(Span(descending=False), most))

    def batches(self) -> Iterator[Batch]:
        """Every match that was submitted before this query was made, oldest first, school after school."""
        readable = self.needing(Ability.READ)
        if self.covered is not None:
            return readable._by_school()
        if readable._is_whole_ledger:
            return by_position(self.ledger, readable.data_scope, self.masked_keys)
        return by_plan(self.ledger, readable._plan, self.masked_keys)

    def events(self, after: int = 0, size: int = PAGE_SIZE) -> Feed:
        """For apps only: the feed is neither narrowed nor masked."""
        if self.rights is not None:
            raise OutsideScope
        size = min(size, MAX_PAGE_SIZE)
        events = AnswerEvent.objects.filter(ledger=self.ledger.id, seq__gt=after).order_by("seq")
        rows = list(events.defer("before").prefetch_related("answer")[: size + 1])
        items = events_of(rows[:size], self.ledger)
        return Feed(items, next=items[-1].seq if items else after, more=len(rows) > size)

    def count_by_column(self, key: str) -> dict[str, int]:
        """By status, class or another of `answers.storage.combinations.COLUMNS`."""
        return self.count_by_each([key])[key]

    def count_by_each(self, keys: Collection[str]) -> dict[str, dict[str, int]]:
        """By each of these columns, and by the terms of each of these fields, in queries that they share."""
        alike = defaultdict(list)
        for key in keys:
            require_column(self.form, key)
            alike[ability_to_search(self.form, [key]), has_secret(self.form, [key])].append(key)
        groups = (self.searching(some)._count_by_each(some) for some in alike.values())
        return {key: counts for group in groups for key, counts in group.items()}

    def count_by_step(self) -> dict[str, int]:
        """Of the requests that wait at a step or were returned from one, by its name."""
        undecided = self.searching([STEP])._plan.matches().filter(status__in=UNDECIDED)
        return dict(undecided.exclude(step_name="").values_list("step_name").annotate(Count("id")))

    def count_by_approver(self) -> dict[int, int]:
        """A request counts for each person whom it waits for."""
        undecided = self.searching([WAITING_FOR])._plan.matches().filter(status__in=UNDECIDED)
        approvers = Approver.objects.filter(self._in_ledgers, answer__in=undecided.values("id"))
        return dict(approvers.values_list("person").annotate(Count("answer")))

    def count_by_school(self) -> dict[int, int]:
        counts = dict(self._plan.matches().values_list("ledger").annotate(Count("id")))
        return {each.school_id: counts.get(each.id, 0) for each in self.ledgers}

    def count_by_term(self, key: str, most: int | None = None) -> dict[str, int]:
        """The counts that `Field.buckets` takes. With `most`, only that many of the commonest terms."""
        if (searched := self.searching([key])) is not self:
            return searched.count_by_term(key, most)
        self._log("sensitive.searched", [key])
        if (counted := fields_ever(self.form).get(key)) and Operator.PREFIX in counted.operators:
            if most and self._is_whole_ledger:
                return commonest_of_all_typed(self._plan.entries_of(key), most)
            return commonest_as_typed(self._plan.entries_of(key), most)
        if (counts := self._stored_counts([key]).get(key)) is not None:
            return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:most])
        return commonest_terms(self._plan.entries_of(key), most)

    def count_combinations(self, keys: Sequence[str]) -> Iterable[tuple[Combination, int]]:
        """For the pivot alone, since it gives an anonymous answer's class."""
        if (searched := self.searching(keys)) is not self:
            return searched.count_combinations(keys)
        self._log("sensitive.searched", keys)
        is_stored = self.data_scope.holds_all and self.selection.is_by_status_alone
        if is_stored and (counts := tallied_by_class(self.ledger, keys, self.selection.statuses)) is not None:
            return counts.items()
        if self._matches and (counts := self._matches.combinations(keys)) is not None:
            return counts.items()
        return count_combinations(self.form, self._plan.matches(), keys)

    @property
    def _is_whole_ledger(self) -> bool:
        return self.data_scope.holds_all and not self.selection.is_filtered

    def _count_by_each(self, keys: Sequence[str]) -> dict[str, dict[str, int]]:
        self._log("sensitive.searched", keys)
        stored = self._stored_counts(keys)
        counts: dict[str, dict[str, int]] = {key: stored.get(key, {}) for key in keys}
        for key in (counts.keys() - stored.keys()) & COLUMNS.keys():
            rows = self._plan.matches().values_list(COLUMNS[key]).annotate(Count("id"))
            counts[key] = {column_term(value): count for value, count in rows}
        if fields := sorted(counts.keys() - COLUMNS - stored.keys()):
            entries = self._plan.entries_of(*fields)
            for key, term, count in entries.values_list("field", "term").annotate(count=Count("*")):
                counts[key][term] = count
        return counts

    def _stored_counts(self, keys: Collection[str]) -> Mapping[str, dict[str, int]]:
        """Of those keys for which the tallies or their bitmaps can tell."""
        if self._is_whole_ledger:
            return tallied(self.ledgers, keys)
        return self._matches.counts(keys) if self._matches else {}

    @cached_property
    def _matches(self) -> Matches | None:
        selection = self.selection
        if len(self.ledgers) != 1 or not has_tallies(self.ledgers[0]) or selection.deleted:
            return None
        columns = self.data_scope.condition & selection.columns
        conditions = [(each.key, each.match) for each in selection.conditions]
        return find_matches(self.ledgers[0], columns, conditions, selection.empty_keys)

    @cached_property
    def _stronger(self) -> dict[Ability, Self]:
        """Working out a scope takes queries, and a report asks for one with each field."""
        return {}

    def _by_school(self) -> Iterator[Batch]:
        for group in grouped(self.ledgers):
            if len(group) == 1:
                yield from replace(self, ledger=group[0], covered=None).batches()
            else:
                yield from at_once(group, replace(self, covered=group)._plan, self.masked_keys)

    def _log(self, action: str, keys: Collection[str]) -> None:
        if self.rights is not None:
            log_disclosure(self.rights.viewer, self.form, action, keys, self.schools_to_log)

    @property
    def _in_ledgers(self) -> Q:
        if self.covered is None:
            return Q(ledger=self.ledger.id)
        return Q(ledger__in=[each.id for each in self.covered] or [0])

    @cached_property
    def _plan(self) -> Plan:
        # A plain False would be compiled to `NOT deleted`, for which SQLite uses no index.
        in_ledger = self._in_ledgers & Q(deleted=Value(self.selection.deleted))
        answers, entries = Answer.objects.filter(in_ledger), IndexEntry.objects.filter(in_ledger)
        if target := self.data_scope.without_target:
            entries = entries.exclude(answer__in=answers.filter(target=target).values("id"))
            answers = answers.exclude(target=target)
        return Plan(answers, entries, self.data_scope, self.selection, lambda: self._matches)
