"""Who should answer a form in one period, and who has not.

On a lookup form, those who have a row are expected, and opening it counts as answering. On a form with one
answer for each school, those who answer for it are expected, and one answer counts for them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from answers.models import Answer, Ledger
from answers.permissions.filling import expected_in_family, expected_people
from answers.permissions.once_per.schools import answerers, answers_for_school, bureaus_among, have_answerers
from answers.permissions.relations import Relations
from answers.permissions.scopes import WHOLE_SCHOOL, DataScope, staff_scope
from answers.selectors.answers import ScopedAnswers
from answers.storage.ledger import release_held
from answers.storage.lookup import ledger_of, ledgers_covered_by_each, ledgers_of
from answers.submission.active_answers import (
    LatestAnswer,
    SchoolState,
    active_answers,
    answered,
    answered_now,
    looked,
    school_answers,
)
from answers.submission.admission import why_closed
from answers.submission.anonymity import require_not_anonymous
from formcenter.errors import Conflict, Refusal
from forms_app.models import Form
from forms_app.permissions import Ability, FormRights
from forms_app.schema.periods import Period, period_named, period_of
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import prefetch_schemas, schema_of
from identity.models import Membership
from identity.models.roles import PLATFORM
from identity.permissions import Viewer
from identity.selectors.names import school_names
from identity.selectors.rosters import with_class


@dataclass(frozen=True)
class Collection:
    """One period of a form in one school, limited to the people in the caller's scope."""

    ledger: Ledger
    data_scope: DataScope
    period: Period
    class_id: UUID | None = None
    covered: Sequence[Ledger] | None = None
    """The ledgers of several schools together. Its `parts` then have the people, and it has none itself."""

    @classmethod
    def for_viewer(cls, viewer: Viewer, form: Form, ability: Ability, period: str | None = None) -> Self:
        answers = ScopedAnswers.for_viewer(viewer, form, ability)
        return cls(
            answers.ledger,
            answers.data_scope,
            period_named(settings_of(form), period),
            covered=answers.covered,
        )

    @classmethod
    def for_each(cls, relations: Relations, rights: Sequence[FormRights]) -> list[Self]:
        """As `for_viewer`, to count the current period of many forms. The number of queries is constant."""
        ledgers = ledgers_of([each.form for each in rights], relations.viewer.school_id)
        spanned = ledgers_covered_by_each([each for each in rights if each.spans_schools])
        collections = []
        for each, ledger in zip(rights, ledgers, strict=True):
            scope, period = staff_scope(each, Ability.COUNT, relations), period_of(settings_of(each.form))
            if each.spans_schools:
                blank = Ledger(id=0, form=each.form, school_id=ledger.school_id)
                covered = [release_held(part) for part in spanned[each.form.id]]
                collections.append(cls(blank, scope, period, covered=covered))
            else:
                collections.append(cls(release_held(ledger), scope, period))
        return collections

    @classmethod
    def for_reminders(cls, form: Form, school_id: int) -> Self:
        """The current period, for the reminders that the form's author has scheduled."""
        return cls(ledger_of(form, school_id), WHOLE_SCHOOL, period_named(settings_of(form), None))

    @property
    def parts(self) -> list[Self]:
        return (
            [self]
            if self.covered is None
            else [replace(self, ledger=each, covered=None) for each in self.covered]
        )

    @property
    def schools_asked(self) -> list[Ledger]:
        """Those that a form per school picks and the caller covers. A narrower scope covers none."""
        settings = settings_of(self.ledger.form)
        covered = [part.ledger for part in self.parts if self.data_scope.is_whole]
        return [
            each for each in covered if each.school_id != PLATFORM and settings.asks_school(each.school_id)
        ]

    @property
    def active_answers(self) -> QuerySet[Answer]:
        """In the caller's scope, of any period, and only to be counted."""
        return active_answers(self.ledger).filter(self.data_scope.condition)

    def in_class(self, class_id: UUID | None) -> Self:
        """On an anonymous form, even the count of a small class would name its pupils."""
        if class_id:
            require_not_anonymous(self.ledger.form)
        return replace(self, class_id=class_id)

    def missing(self, with_held: bool = False) -> QuerySet[Membership]:
        """Someone whose answer is held still counts as missing in everything that staff see."""
        return self.expected.exclude(self.has_answered(with_held))

    @property
    def refusal(self) -> Refusal | None:
        """Why the form takes no answer now, if it takes none."""
        return why_closed(self.ledger)

    @property
    def why_not_remind(self) -> Refusal | None:
        """For a click, a set time and a reminder that is already on its way alike."""
        settings = settings_of(self.ledger.form)
        if not settings.expects_everyone:
            return Conflict("nobody_missing", _("This form does not ask everyone, so nobody is missing."))
        if self.period != period_of(settings):
            message = _("Only the current period, %(period)s, can still be answered.")
            return Conflict("other_period", message % {"period": period_of(settings).key})
        return self.refusal

    @property
    def expected(self) -> QuerySet[Membership]:
        form = self.ledger.form
        if self.covered is not None:
            return Membership.objects.none()
        if settings_of(form).per_school:
            people = answerers(form, self.ledger.school_id)
        else:
            people = expected_people(settings_of(form), schema_of(form), self.ledger.school_id)
        if settings_of(form).lookup:
            people = people.filter(person__in=answered(self.ledger, self.period, self._members))
        if self.class_id:
            people = people.filter(pk__in=with_class(people).filter(Q(class_id=self.class_id)).values("pk"))
        return (
            people if self.data_scope.is_whole else people.filter(person__in=self.data_scope.tracked_people)
        )

    def has_answered(self, with_held: bool) -> Q:
        if settings_of(self.ledger.form).per_school:
            is_done = school_answers([self.ledger])[self.ledger.id].state is SchoolState.ANSWERED
            return Q(pk__isnull=not is_done)
        if settings_of(self.ledger.form).lookup:
            return Q(person__in=looked(self.ledger, self._members))
        return Q(person__in=answered(self.ledger, self.period, self._members, with_held))

    @property
    def _members(self) -> QuerySet[Membership, Any]:
        return Membership.objects.filter(school=self.ledger.school_id).values("person")


def missing_in_family(relations: Relations, forms: Sequence[Form]) -> set[tuple[int, int]]:
    """Pairs of a form's id and the person or their child, whose answer that form takes now and lacks.

    A held answer counts as given. The number of queries is constant.
    """
    asking = [form for form in forms if settings_of(form).expects_everyone]
    ledgers = [ledger for ledger in ledgers_of(asking, relations.viewer.school_id) if not why_closed(ledger)]
    prefetch_schemas(ledger.form for ledger in ledgers)
    done, schools = answered_now(ledgers, relations.family), school_answers(ledgers)
    for_school = {
        (ledger.form.id, relations.viewer.user_id)
        for ledger in ledgers
        if answers_for_school(relations, ledger.form) and schools[ledger.id].state is not SchoolState.ANSWERED
    }
    return for_school | {
        (ledger.form.id, person)
        for ledger in ledgers
        if not settings_of(ledger.form).per_school
        for person in expected_in_family(settings_of(ledger.form), schema_of(ledger.form), relations)
        if (
            _is_unopened(done.get((ledger.id, person)))
            if settings_of(ledger.form).lookup
            else (ledger.id, person) not in done
        )
    }


def _is_unopened(row: LatestAnswer | None) -> bool:
    return row is not None and not row.looked_at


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
    return school_progress_of_each([collection]).get(collection.ledger.form, [])


def school_progress_of_each(collections: Sequence[Collection]) -> dict[Form, list[SchoolProgress]]:
    """The schools that each form expects. The number of queries is constant.

    A bureau where nobody may answer is expected only if the form picks it. Any other such school stays
    missing: its admins may only not have logged in yet.
    """
    ledgers = [ledger for each in collections for ledger in each.schools_asked]
    names, sent = school_names({each.school_id for each in ledgers}), school_answers(ledgers)
    bureaus, found = bureaus_among(names), dict[Form, list[SchoolProgress]]()
    for ledger, can_answer in zip(ledgers, have_answerers(ledgers), strict=True):
        answer = sent[ledger.id]
        is_expected = can_answer or ledger.school_id not in bureaus or settings_of(ledger.form).schools
        if is_expected or answer.state is not SchoolState.MISSING:
            school = SchoolProgress(
                ledger.school_id, names[ledger.school_id], answer.state, answer.at, can_answer
            )
            found.setdefault(ledger.form, []).append(school)
    return found


def missing_schools(collection: Collection) -> list[SchoolProgress]:
    """A school whose answer was returned is one of them."""
    return [school for school in school_progress(collection) if not school.answered]
