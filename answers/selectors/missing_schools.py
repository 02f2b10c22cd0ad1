"""Which schools have answered a form that takes one answer from each, in a constant number of queries."""

from dataclasses import dataclass
from datetime import datetime

from answers.permissions.schools import answerers_in_all_schools
from answers.selectors.missing_people import Collection
from answers.submission.active_answers import SchoolState, school_answers
from identity.selectors.names import school_names


@dataclass(frozen=True)
class SchoolProgress:
    id: int
    name: str
    state: SchoolState
    answered_at: datetime | None
    can_answer: bool
    """Whether it has anyone who may answer for it."""
    expected = 1

    @property
    def answered(self) -> int:
        return int(self.state is SchoolState.ANSWERED)


def school_progress(collection: Collection) -> list[SchoolProgress]:
    form, ledgers = collection.ledger.form, collection.schools_asked
    names, sent = school_names(each.school_id for each in ledgers), school_answers(ledgers)
    staffed = set(answerers_in_all_schools(form).filter(school__in=names).values_list("school", flat=True))
    return [
        SchoolProgress(
            id=ledger.school_id,
            name=names[ledger.school_id],
            state=sent[ledger.id].state,
            answered_at=sent[ledger.id].at,
            can_answer=ledger.school_id in staffed,
        )
        for ledger in ledgers
    ]


def missing_schools(collection: Collection) -> list[SchoolProgress]:
    """A school whose answer was returned is one of them."""
    return [school for school in school_progress(collection) if not school.answered]
