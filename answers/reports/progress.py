"""How many have answered, by class or school, and who has not, in a few queries."""

from collections import Counter
from dataclasses import dataclass
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, QuerySet
from django.utils.translation import gettext as _

from answers.permissions.scopes import with_visible_number
from answers.reports.counts import count_people
from answers.selectors.missing_people import Collection
from answers.submission.anonymity import GROUP_SIZE, require_not_anonymous
from formcenter.errors import InvalidInput, Problem
from forms_app.models import Form
from forms_app.permissions import Ability
from forms_app.schema.settings import settings_of
from identity.models import Membership
from identity.models.roles import PLATFORM
from identity.permissions import Viewer
from identity.selectors.names import school_names
from identity.selectors.rosters import Member, hide_numbers_except, list_members, with_class


@dataclass(frozen=True)
class Turnout:
    """Of one class or school; id and name are None for the people in no class."""

    id: UUID | int | None
    name: str | None
    expected: int
    answered: int


def by_class(collection: Collection) -> list[Turnout]:
    done = ExpressionWrapper(collection.has_answered(with_held=False), BooleanField())
    people = Counter(with_class(collection.expected).values_list("class_id", "class_name", done))
    classes = sorted({person[:2] for person in people}, key=lambda each: (each[1] is None, each[1]))
    turnouts = [
        Turnout(key, name, people[key, name, False] + people[key, name, True], people[key, name, True])
        for key, name in classes
    ]
    return _pooled(turnouts) if settings_of(collection.ledger.form).anonymous else turnouts


def _pooled(turnouts: list[Turnout]) -> list[Turnout]:
    """Merges small classes into the no-class row, until that row too is large enough to stay anonymous."""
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
        return hide_numbers_except(with_visible_number(self.viewer), list_members(self.people, start, stop))


def missing_people(
    viewer: Viewer, form: Form, period: str | None = None, class_id: UUID | None = None, looked: bool = False
) -> MissingPeople:
    """With `looked`, the others: those whose row of a lookup form has been opened."""
    collection = Collection.for_viewer(viewer, form, Ability.READ, period).in_class(class_id)
    require_not_anonymous(form)
    if collection.covered is not None and viewer.school_id != PLATFORM:
        raise InvalidInput(Problem("schId", _("People are listed for one school at a time. Name it.")))
    if not looked:
        return MissingPeople(viewer, collection.missing())
    if not settings_of(form).lookup:
        raise InvalidInput(Problem("looked", _("This form is not for looking up.")))
    return MissingPeople(viewer, collection.expected.filter(collection.has_answered(with_held=False)))


def by_school(collection: Collection) -> list[Turnout]:
    names = school_names(part.ledger.school_id for part in collection.parts)
    counts = count_people(collection.parts)
    return [Turnout(*school, *its) for school, its in zip(names.items(), counts, strict=True)]
