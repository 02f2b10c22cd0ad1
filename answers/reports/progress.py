"""Who should answer, and who has not. Each reader takes a fixed number of queries, however many people."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet

from answers.models import Ledger
from answers.permissions.reading import expected_people, with_visible_number
from answers.permissions.scopes import WHOLE_SCHOOL, Reach
from answers.selectors.answers import ScopedAnswers, ledger_of
from answers.submission.active import answered
from answers.submission.anonymity import GROUP_SIZE, require_named
from forms_app.models import Form
from forms_app.permissions import Ability, require
from forms_app.schema.periods import Period, period_named
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of
from identity.models import Membership, School
from identity.permissions import Viewer
from identity.selectors.rosters import Member, listed, with_class, with_numbers_of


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
    def for_viewer(cls, viewer: Viewer, form: Form, ability: Ability, period: str | None = None) -> Self:
        answers = ScopedAnswers.for_viewer(viewer, form, ability)
        return cls(answers.ledger, answers.reach, period_named(settings_of(form), period))

    @classmethod
    def for_reminders(cls, form: Form, school_id: int) -> Self:
        """The current period, for the reminders that the form's author has scheduled."""
        return cls(ledger_of(form, school_id), WHOLE_SCHOOL, period_named(settings_of(form), None))

    def missing(self, with_held: bool = False) -> QuerySet[Membership]:
        """For all that staff can count, someone whose answer is held is still missing."""
        return self._expected.exclude(self._has_answered(with_held))

    def by_class(self) -> list[Turnout]:
        done = ExpressionWrapper(self._has_answered(with_held=False), BooleanField())
        people = Counter(with_class(self._expected).values_list("class_id", "class_name", done))
        classes = sorted({person[:2] for person in people}, key=lambda each: (each[1] is None, each[1]))
        turnouts = [
            Turnout(key, name, people[key, name, False] + people[key, name, True], people[key, name, True])
            for key, name in classes
        ]
        return _pooled(turnouts) if settings_of(self.ledger.form).anonymous else turnouts

    @property
    def _expected(self) -> QuerySet[Membership]:
        form = self.ledger.form
        people = expected_people(settings_of(form), schema_of(form), self.ledger.school_id)
        return people if self.reach.is_whole else people.filter(person__in=self.reach.followed)

    def _has_answered(self, with_held: bool) -> Q:
        members = Membership.objects.filter(school=self.ledger.school_id).values("person")
        return Q(person__in=answered(self.ledger, self.period, members, with_held))


def _pooled(turnouts: list[Turnout]) -> list[Turnout]:
    """Small classes join the row of those in no class, until that row too is large enough to hide in."""
    pool = [each for each in turnouts if each.id is None or each.expected < GROUP_SIZE]
    others = [each for each in turnouts if each not in pool]
    if pool and others and sum(each.expected for each in pool) < GROUP_SIZE:
        pool.append(min(others, key=lambda each: each.expected))
    if len(pool) < 2:
        return turnouts
    pooled = Turnout(None, None, sum(each.expected for each in pool), sum(each.answered for each in pool))
    return [*(each for each in turnouts if each not in pool), pooled]


@dataclass(frozen=True)
class MissingPeople:
    viewer: Viewer
    people: QuerySet[Membership]

    def listed(self, start: int = 0, stop: int | None = None) -> list[Member]:
        return with_numbers_of(with_visible_number(self.viewer), listed(self.people, start, stop))


def missing_people(
    viewer: Viewer, form: Form, period: str | None = None, class_id: UUID | None = None
) -> MissingPeople:
    people = Collection.for_viewer(viewer, form, Ability.READ, period).missing()
    require_named(form)
    return MissingPeople(viewer, with_class(people).filter(Q(class_id=class_id)) if class_id else people)


def by_school(viewer: Viewer, form: Form, period: str | None = None) -> Sequence[Turnout]:
    require(viewer, Ability.CROSS_SCHOOLS)
    tallies = []
    for school in School.objects.order_by("id"):
        classes = Collection.for_viewer(viewer.acting_in(school.id), form, Ability.COUNT, period).by_class()
        expected, done = sum(each.expected for each in classes), sum(each.answered for each in classes)
        tallies.append(Turnout(school.id, school.name, expected, done))
    return tallies
