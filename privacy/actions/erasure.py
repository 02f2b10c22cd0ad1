"""Erasing people from one school, or from all."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Self

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from answers.actions.drafts import erase_people_from_drafts
from answers.actions.erasure import (
    AffectedAnswers,
    appears_in_answers,
    erase_held_ratings,
    erase_people_from_history,
    ledgers_in,
    pass_requests_on,
)
from answers.actions.files import expire_unattached
from answers.actions.saved_views import erase_people_from_views
from answers.models import Upload
from formcenter.db.transactions import writing
from formcenter.errors import BadRequest, Conflict, NotFound
from forms_app.actions.rosters import remove_from_settings
from forms_app.permissions import Ability, require
from identity.actions import audit
from identity.actions.people import remove_from_school
from identity.models import Membership, Person
from identity.models.roles import PLATFORM
from identity.permissions import Viewer
from imports.actions.jobs import expire_imports
from notifications.actions.approver_erasure import erase_approvers_from_webhooks
from notifications.actions.erasure import erase_notices
from privacy.actions.leftover_copies import remove_leftovers

MAX_PEOPLE = 500
BLANK_PERSON = {"name": "", "email": "", "username": None, "password": "", "is_active": False}


@dataclass(frozen=True)
class ErasureCounts:
    erased: int
    """Answers that are erased."""
    changed: int
    """Answers about other people, from which these people are removed."""

    def __str__(self) -> str:
        message = _("Their answers: %(erased)d. Answers about others that lose their name: %(changed)d.")
        return message % asdict(self)


def leavers(viewer: Viewer) -> QuerySet[Person]:
    """Those who have left the school and are still in its answers; on the platform, those in no school."""
    memberships = Membership.objects.filter(person=OuterRef("id"))
    people = Person.objects.filter(super_admin=False)
    if viewer.school_id == PLATFORM:
        return people.exclude(Exists(memberships)).exclude(name="")
    return people.exclude(Exists(memberships.filter(school=viewer.school_id))).filter(
        appears_in_answers(viewer.school_id)
    )


@dataclass(frozen=True)
class Erasure:
    """Every step is idempotent, so an erasure that was interrupted is finished by running it again."""

    people: frozenset[int]
    school_id: int | None
    """None for every school."""
    by: int | None
    with_given: bool
    """Also erase the answers that they gave about other people."""

    @classmethod
    def for_viewer(cls, viewer: Viewer, user_ids: Collection[int], with_given: bool = False) -> Self:
        require(viewer, Ability.ERASE)
        if viewer.user_id in user_ids:
            raise Conflict("own_access", _("You cannot erase yourself."))
        known = Q(id__in=Membership.objects.filter(school=viewer.school_id).values("person"))
        _require_erasable(Person.objects.filter(known | Q(id__in=leavers(viewer).values("id"))), user_ids)
        school_id = None if viewer.school_id == PLATFORM else viewer.school_id
        return cls(frozenset(user_ids), school_id, viewer.user_id, with_given)

    @classmethod
    def for_operator(cls, user_ids: Collection[int], school_id: int | None, with_given: bool = False) -> Self:
        _require_erasable(Person.objects.all(), user_ids)
        return cls(frozenset(user_ids), school_id, None, with_given)

    def counts(self) -> ErasureCounts:
        return _counts_of(self._traces())

    def run(self) -> ErasureCounts:
        found = self._traces()
        schools = self._schools(found)
        self._audit(schools, found)
        for school_id in schools:
            expire_imports(school_id)
        self._erase(found)
        # Only now, so that the console still lists them until most of the work is done.
        with writing():
            for school_id in schools:
                remove_from_school(school_id, sorted(self.people))
        pass_requests_on(self.people, self.school_id)
        # They can no longer submit. This erases what they sent in the meantime.
        self._erase(self._traces())
        unreferenced = Person.objects.filter(id__in=self.people, memberships=None).exclude(
            appears_in_answers(None)
        )
        gone = list(unreferenced.values_list("id", flat=True))
        audit.erase_values(gone, None)  # a school that they left earlier has logged their name too
        with writing():
            Person.objects.filter(id__in=gone).update(**BLANK_PERSON)
        remove_leftovers()
        return _counts_of(found)

    def _traces(self) -> list[AffectedAnswers]:
        found = (
            AffectedAnswers.find(ledger, self.people, self.with_given)
            for ledger in ledgers_in(self.school_id)
        )
        return [traces for traces in found if traces.theirs or traces.others]

    def _schools(self, found: list[AffectedAnswers]) -> list[int]:
        """The schools in which something is erased."""
        if self.school_id is not None:
            return [self.school_id]
        theirs = Membership.objects.filter(person__in=self.people).values_list("school", flat=True)
        return sorted({PLATFORM, *theirs, *(each.ledger.school_id for each in found)})

    @writing()
    def _audit(self, schools: list[int], found: list[AffectedAnswers]) -> None:
        people, target = sorted(self.people), str(*self.people) if len(self.people) == 1 else ""
        for school_id in schools:
            counts = _counts_of([each for each in found if school_id in (PLATFORM, each.ledger.school_id)])
            audit.record_in(school_id, self.by, "people.erased", target, people=people, **asdict(counts))

    def _erase(self, found: list[AffectedAnswers]) -> None:
        for traces in found:
            traces.erase(self.by)
        erase_held_ratings(self.people, self.school_id)
        erase_people_from_history(self.people, self.school_id)
        erase_approvers_from_webhooks(self.people, self.school_id)
        erase_people_from_drafts(self.people, self.school_id)
        erase_people_from_views(self.people, self.school_id)
        erase_notices(self.people, self.school_id)
        remove_from_settings(self.people, self.school_id)
        audit.erase_values(self.people, self.school_id)
        in_school = Q() if self.school_id is None else Q(school_id=self.school_id)
        uploads = Upload.objects.filter(in_school, uploader__in=self.people)
        with writing():
            expire_unattached(uploads)
            uploads.update(uploader=None)


def _counts_of(found: list[AffectedAnswers]) -> ErasureCounts:
    return ErasureCounts(sum(len(each.theirs) for each in found), sum(len(each.others) for each in found))


def _require_erasable(known: QuerySet[Person], user_ids: Collection[int]) -> None:
    if len(user_ids) > MAX_PEOPLE:
        raise BadRequest("too_many", _("Erase at most %(limit)d people at once.") % {"limit": MAX_PEOPLE})
    people = known.in_bulk(user_ids)
    for user_id in user_ids:
        if user_id not in people:
            raise NotFound("person_not_found", _("Nobody here has the user id %(id)d.") % {"id": user_id})
        if people[user_id].super_admin:
            message = _("%(name)s is a super admin, and must be dismissed as one first.")
            raise Conflict("super_admin", message % {"name": people[user_id].name})
