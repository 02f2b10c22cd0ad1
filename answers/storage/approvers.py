"""Keeps the `Approver` rows equal to what the policy says."""

from collections.abc import Collection
from typing import NamedTuple

from answers.models import Answer, Approver, Ledger
from answers.permissions.steps import Staffing
from answers.signals import approvers_changed
from formcenter.db.chunks import chunks
from formcenter.db.rows import insert


class Difference(NamedTuple):
    removed: list[Approver]
    added: list[Approver]


def difference(ledger: Ledger, answers: Collection[Answer]) -> Difference:
    staffing = Staffing(ledger.school_id, (answer.subject_id for answer in answers))
    wanted = {
        (answer.id, person, answer.review["step"]): answer
        for answer in answers
        for person in sorted(staffing.waited_for(answer))
    }
    removed = []
    for some in chunks([answer.id for answer in answers]):
        for row in Approver.objects.filter(answer__in=some):
            if wanted.pop((row.answer_id, row.person_id, row.step), None) is None:
                removed.append(row)
    added = [
        Approver(answer=answer, person_id=person, ledger=ledger, step=step)
        for (_answer_id, person, step), answer in wanted.items()
    ]
    return Difference(removed, added)


def update_approvers(ledger: Ledger, answers: Collection[Answer]) -> None:
    """Under the ledger's lock."""
    removed, added = difference(ledger, answers)
    for some in chunks([each.id for each in removed]):
        Approver.objects.filter(id__in=some).delete()
    insert(added)
    if removed or added:
        approvers_changed.send(Ledger, ledger=ledger, removed=removed, added=added)
