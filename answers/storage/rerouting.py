"""Makes waiting answers follow a change of staff, classes or shares."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet, Value

from answers.models import Answer, Ledger, ReviewState
from answers.models.answers import UNDECIDED
from answers.storage.approvers import difference, update_approvers
from answers.storage.ledger import locked_ledger, wait_for_writer
from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock

READ_CHUNK_SIZE, WRITE_CHUNK_SIZE = 5000, 500
"""How many answers are compared at once, and how many are changed under one lock."""


def reroute(ledger: Ledger) -> Iterator[None]:
    """Yields after each chunk. It compares without the lock, since most changes concern no request."""
    wait_for_writer(ledger.form, ledger.school_id)  # it may have read the staff from before the change
    for ids in chunks(list(_waiting(ledger).values_list("id", flat=True)), READ_CHUNK_SIZE):
        answers = _loaded(Answer.objects.filter(id__in=ids).defer("values", "known"), ledger)
        outdated = {row.answer_id for rows in difference(ledger, answers) for row in rows}
        for some in chunks(sorted(outdated), WRITE_CHUNK_SIZE):
            _update(ledger, some)
        yield


def has_more_waiting(ledger: Ledger, than: int) -> bool:
    return _waiting(ledger)[than:].exists()


def _waiting(ledger: Ledger) -> QuerySet[Answer]:
    in_ledger = Answer.objects.filter(ledger=ledger.id, deleted=Value(False))
    return in_ledger.filter(status__in=UNDECIDED, review_state=ReviewState.WAITING)


@retried_on_deadlock
def _update(ledger: Ledger, ids: Sequence[int]) -> None:
    with locked_ledger(ledger.form, ledger.school_id) as locked:
        update_approvers(locked.row, _loaded(Answer.objects.filter(id__in=ids), locked.row))


def _loaded(answers: QuerySet[Answer], ledger: Ledger) -> list[Answer]:
    for answer in answers:
        answer.ledger = ledger
    return list(answers)
