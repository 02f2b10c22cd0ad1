"""Who should answer, and who has not. Each reader takes a fixed number of queries, however many people."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet

from answers.models import Ledger
from answers.periods import Period, period_named
from answers.scope import WHOLE_SCHOOL, Reach
from answers.scoped import ScopedAnswers, ledger_of
from answers.standing import answered
from answers.subjects import expected_people
from forms_app.form_settings import settings_of
from forms_app.models import Form
from identity.models import Membership, School
from identity.roles import Module
from identity.rosters import with_class
from identity.viewer import Viewer


@dataclass(frozen=True)
class Turnout:
    """Of one class or school; id and name are None for the people in no class."""

    id: UUID | int | None
    name: str | None
    expected: int
    answered: int


@dataclass(frozen=True)
class Collection:
    """One period of a form in one school, as far as one caller may follow it."""

    ledger: Ledger
    reach: Reach
    period: Period

    @classmethod
    def for_viewer(cls, viewer: Viewer, form: Form, period: str | None = None) -> Self:
        answers = ScopedAnswers.for_viewer(viewer, form)
        return cls(answers.ledger, answers.reach, period_named(settings_of(form), period))

    @classmethod
    def for_reminders(cls, form: Form, school_id: int) -> Self:
        """The current period, for the reminders that the form's author has scheduled."""
        return cls(ledger_of(form, school_id), WHOLE_SCHOOL, period_named(settings_of(form), None))

    def missing(self) -> QuerySet[Membership]:
        return self._expected.exclude(self._has_answered)

    def by_class(self) -> list[Turnout]:
        done = ExpressionWrapper(self._has_answered, BooleanField())
        people = Counter(with_class(self._expected).values_list("class_id", "class_name", done))
        classes = sorted({person[:2] for person in people}, key=lambda each: (each[1] is None, each[1]))
        return [
            Turnout(key, name, people[key, name, False] + people[key, name, True], people[key, name, True])
            for key, name in classes
        ]

    @property
    def _expected(self) -> QuerySet[Membership]:
        people = expected_people(self.ledger.form, self.ledger.school_id)
        return people if self.reach.is_whole else people.filter(person__in=self.reach.people)

    @property
    def _has_answered(self) -> Q:
        members = Membership.objects.filter(school=self.ledger.school_id).values("person")
        return Q(person__in=answered(self.ledger, self.period, members))


def missing_people(
    viewer: Viewer, form: Form, period: str | None = None, class_id: UUID | None = None
) -> QuerySet[Membership]:
    """Names need the right to answers; the right to statistics gives only counts."""
    viewer.require(Module.DATA)
    people = Collection.for_viewer(viewer, form, period).missing()
    return with_class(people).filter(Q(class_id=class_id)) if class_id else people


def by_school(viewer: Viewer, form: Form, period: str | None = None) -> Sequence[Turnout]:
    viewer.require_super_admin()
    tallies = []
    for school in School.objects.order_by("id"):
        classes = Collection.for_viewer(viewer.acting_in(school.id), form, period).by_class()
        expected, done = sum(each.expected for each in classes), sum(each.answered for each in classes)
        tallies.append(Turnout(school.id, school.name, expected, done))
    return tallies
