"""The answers that a sheet's rows are compared with."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from uuid import UUID

from django.db.models import Q, Value

from answers.models import Answer, Status
from answers.models.items import Item
from answers.permissions.scopes import OutsideScope
from answers.selectors.answers import ScopedAnswers
from answers.selectors.bulk.batches import BATCH_SIZE
from answers.selectors.detail import VisibleAnswer
from answers.selectors.masking import log_disclosure
from answers.selectors.paging import load_in_order
from formcenter.db.chunks import chunks
from forms_app.permissions import Ability


class ComparedAnswers:
    """Those of one school's scoped query, with `keys` unmasked. Finding one logs a search by those keys."""

    def __init__(self, answers: ScopedAnswers, keys: Iterable[str] = ()) -> None:
        self._keys = frozenset(keys)
        self._answers = answers.searching(self._keys).needing(Ability.READ)
        self._ledger, self._masked_keys = answers.ledger, answers.masked_keys - self._keys
        self.data_scope = self._answers.data_scope

    def positions_of(self, answer_ids: Sequence[UUID]) -> dict[UUID, int]:
        """For those that the ledger has or had, in or out of scope: nobody can guess an id."""
        # The ledger is compared here, or SQLite would walk all its answers for each chunk.
        stored = Answer.objects.values_list("uuid", "position", "ledger")
        found = (each for some in chunks(answer_ids) for each in stored.filter(uuid__in=some))
        return {uuid: position for uuid, position, ledger_id in found if ledger_id == self._ledger.id}

    def at(self, positions: Sequence[int]) -> Iterator[Item]:
        """Live or in the bin."""
        return self._items(_at(positions))

    def submitted_on(self, days: Sequence[date]) -> Iterator[Item]:
        """Live or in the bin."""
        return self._items(Q(submitted_on__in=some, deleted__in=[False, True]) for some in chunks(days))

    def about(self, people: Sequence[int], since: date) -> Iterator[Item]:
        return self._items(Q(subject__in=some) & _live_since(since) for some in chunks(people))

    def oldest(self, count: int, since: date) -> Iterator[Item]:
        return self._items([_live_since(since)], count)

    def to_edit(self, positions: Sequence[int] = (), people: Sequence[int] = ()) -> Iterator[VisibleAnswer]:
        """Those at these positions, live or in the bin, and the active ones about these people."""
        active = _live_since(date.min) & ~Q(status=Status.REJECTED)
        conditions = [*_at(positions), *(Q(subject__in=some) & active for some in chunks(people))]
        editable = self._answers.needing(Ability.HANDLE)
        if editable.rights is None:
            raise OutsideScope
        for some in chunks(self._ids(editable, conditions), BATCH_SIZE):
            for answer in Answer.objects.filter(id__in=some):
                answer.ledger = self._ledger
                yield VisibleAnswer(answer, editable.rights, editable.data_scope)

    def _items(self, conditions: Iterable[Q], most: int | None = None) -> Iterator[Item]:
        for some in chunks(self._ids(self._answers, conditions, most), BATCH_SIZE):
            yield from load_in_order(list(some), [self._ledger], self._masked_keys, self.data_scope)

    def _ids(self, answers: ScopedAnswers, conditions: Iterable[Q], most: int | None = None) -> list[int]:
        """Of those in scope that meet any of the conditions, oldest first."""
        in_scope = Answer.objects.filter(answers.data_scope.condition, ledger=self._ledger.id)
        found = in_scope.values_list("id", flat=True).order_by(*(["id"] if most else []))
        ids = sorted(each for condition in conditions for each in found.filter(condition)[:most])
        if ids and answers.rights is not None:
            log_disclosure(answers.rights.viewer, answers.form, "sensitive.searched", self._keys)
        return ids


def _at(positions: Sequence[int]) -> Iterator[Q]:
    # Negated, so that SQLite uses the index of positions.
    return (Q(position__in=some) & ~Q(deleted=None) for some in chunks(positions))


def _live_since(day: date) -> Q:
    return Q(deleted=Value(False)) & (Q(submitted_on__gte=day) if day > date.min else Q())
