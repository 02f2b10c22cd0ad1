"""Who decides on an answer at its steps, and what that lets them see.

- A step's people are staff of today, by the subject's class of today. They need no right.
- Nobody decides on an answer about themselves or their child, except as its assignee.
- A step with nobody left goes to the grade head (if it is a class teacher's), the form's managers, the
  school's admins or the platform's, whichever comes first.
- A bureau leader decides only in the schools of their share. Elsewhere their step goes to the platform's
  admins, never to the school that is being checked.
- They read the answer while it waits for them and once they have decided on it; an assignee reads it masked.
- The last to approve, or someone who handles the answer, may still reject it.
- A bureau leader who handles it may return it to the school, also from another's step or after the approval.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from answers.models import Answer, AnswerEvent, Decision, Ledger, ReviewState
from answers.models.review import Route, decisions_on
from answers.permissions.changing import is_bureaus, is_own_request, own_request, takes_charge
from formcenter.errors import Forbidden, StaleRevision
from forms_app.models import Access, Form
from forms_app.permissions import holders_of, leaders_of, leads_a_bureau, rights_on, shared_across, viewer_in
from forms_app.schema.settings import settings_of
from forms_app.schema.steps import By, Step
from identity.models import ClassMember, Guardianship, Person, SchoolClass
from identity.models.roles import PLATFORM, STAFF_ROLES, Role
from identity.permissions import Viewer
from identity.selectors import rosters
from identity.selectors.classes import class_members_in, heads_in

People = frozenset[int]
NOBODY = People()
AT_A_STEP = (Decision.APPROVE, Decision.RETURN, Decision.REJECT)


class Staffing:
    """Who holds which post in a school now. Each fact is looked up once, and only when it is needed."""

    def __init__(self, school_id: int, subject_ids: Iterable[int | None] = ()) -> None:
        self.school_id, self._subjects = school_id, set(filter(None, subject_ids))
        self._managers: dict[int, People] = {}
        self._leaders: dict[int, People] = {}

    def waited_for(self, answer: Answer) -> People:
        form = answer.ledger.form
        if answer.review_state != ReviewState.WAITING or answer.deleted is not False or not form.live:
            return NOBODY
        route = Route.read(answer.review)
        return self.deciders(form, route.steps[route.step or 0], answer.subject_id, route.named)

    def deciders(self, form: Form, step: Step, subject_id: int | None, named: int | None = None) -> People:
        """For one of `subject_ids`. `named` is whom the step was assigned or reassigned to."""
        if named and named in self._staff and self.may_be_named(step, subject_id, named):
            return People([named])
        family, class_id = self._family(subject_id), self._classes.get(subject_id or 0)
        return next(filter(None, (each - family for each in self.in_turn(form, step, class_id))), NOBODY)

    def may_be_named(self, step: Step, subject_id: int | None, user_id: int) -> bool:
        return step.by is By.ASSIGNEE or user_id not in self._family(subject_id)

    def in_turn(self, form: Form, step: Step, class_id: UUID | None) -> Iterator[People]:
        """The step's own people for a class, and then each group that stands in for them."""
        if is_bureaus(form, step):
            yield self.leaders(form).intersection(step.people)
            yield self._platform_admins
            return
        yield self.own_people(step, class_id)
        if step.by is By.CLASS_TEACHER:
            yield self._heads.get(class_id, NOBODY)
        yield self.managers(form)
        yield self._school_admins
        yield self._platform_admins

    def own_people(self, step: Step, class_id: UUID | None) -> People:
        if step.by in (By.PEOPLE, By.ASSIGNEE):
            return self._staff.intersection(step.people)
        return (self._teachers if step.by is By.CLASS_TEACHER else self._heads).get(class_id, NOBODY)

    def managers(self, form: Form) -> People:
        if form.id not in self._managers:
            holders = holders_of(form, self.school_id)
            self._managers[form.id] = People(each.user_id for each in holders if each.access == Access.MANAGE)
        return self._managers[form.id]

    def leaders(self, form: Form) -> People:
        if form.id not in self._leaders:
            self._leaders[form.id] = People(each.user_id for each in leaders_of(form, self.school_id))
        return self._leaders[form.id]

    def _family(self, subject_id: int | None) -> People:
        return self._guardians.get(subject_id, NOBODY) | {subject_id or 0}

    @cached_property
    def _school_admins(self) -> People:
        return People(person for person, held in self._roles.items() if Role.SCHOOL_ADMIN in held)

    @cached_property
    def _platform_admins(self) -> People:
        return People(Person.objects.filter(super_admin=True, is_active=True).values_list("id", flat=True))

    @cached_property
    def _roles(self) -> Mapping[int, frozenset[int]]:
        staff = rosters.members(self.school_id).filter(roles__role__in=STAFF_ROLES)
        return _grouped(staff.values_list("person", "roles__role"))

    @cached_property
    def _staff(self) -> People:
        return People(self._roles)

    @cached_property
    def _classes(self) -> Mapping[int, UUID]:
        # The school is compared here, or SQLite would look for each person in each of its classes.
        return {
            person: class_id for person, class_id, school_id in self._seats if school_id == self.school_id
        }

    @cached_property
    def _seats(self) -> list[tuple[int, UUID, int]]:
        seats = ClassMember.objects.filter(person__in=self._subjects, teaches=False).order_by("-school_class")
        return list(seats.values_list("person", "school_class", "school_class__school"))

    @cached_property
    def _guardians(self) -> Mapping[int | None, People]:
        """Also of a pupil who is disabled."""
        return _grouped(
            Guardianship.objects.filter(pupil__in=self._subjects).values_list("pupil", "guardian")
        )

    @cached_property
    def _teachers(self) -> Mapping[UUID | None, People]:
        """A class's teachers stand in where none is marked as its class teacher."""
        teaching = class_members_in(self.school_id).filter(teaches=True)
        rows = teaching.values_list("school_class", "person", "is_class_teacher")
        staff = [row for row in rows if row[1] in self._staff]
        return _grouped(row[:2] for row in staff) | _grouped(row[:2] for row in staff if row[2])

    @cached_property
    def _heads(self) -> Mapping[UUID | None, People]:
        by_grade = _grouped(heads_in(self.school_id).values_list("grade", "person"))
        classes = SchoolClass.objects.filter(school=self.school_id).values_list("id", "grade")
        return {class_id: by_grade.get(grade, NOBODY) & self._staff for class_id, grade in classes}


def staffing_for(answers: Collection[Answer]) -> dict[int, Staffing]:
    """By school. What a bureau leader's step needs is looked up once for all of their schools."""
    subjects = [answer.subject_id for answer in answers]
    staffing = {answer.ledger.school_id: Staffing(answer.ledger.school_id, subjects) for answer in answers}
    if len(staffing) > 1:
        first, forms = next(iter(staffing.values())), {answer.ledger.form for answer in answers}
        leaders = {form.id: leaders_of(form, PLATFORM) for form in forms}
        for school_id, each in staffing.items():
            each._guardians, each._platform_admins = first._guardians, first._platform_admins
            each._seats = first._seats
            each._leaders = {
                form_id: People(leader.user_id for leader in of_form if school_id in leader.schools)
                for form_id, of_form in leaders.items()
            }
    return staffing


def _grouped(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, People]:
    groups = defaultdict(set)
    for key, member in pairs:
        groups[key].add(member)
    return {key: People(members) for key, members in groups.items()}


def _is_staff(viewer: Viewer) -> bool:
    return viewer.super_admin or not viewer.roles.isdisjoint(STAFF_ROLES)


def decided_at_a_step(viewer: Viewer) -> Q:
    """A condition on events: the decisions whose answers the viewer still reads, as in `Reviewer.reads`."""
    own = Q(operator=viewer.user_id, decision__in=AT_A_STEP, step__isnull=False)
    if _is_staff(viewer):
        return own
    return (
        own & Q(ledger__in=Ledger.objects.filter(shared_across(viewer)))
        if leads_a_bureau(viewer)
        else Q(id__in=[])
    )


class Reviewer:
    """One person's part in the steps of one answer."""

    def __init__(self, viewer: Viewer, answer: Answer) -> None:
        self.viewer, self.answer = viewer_in(viewer, answer.ledger.school_id), answer
        self.staffing = Staffing(answer.ledger.school_id, [answer.subject_id])
        self.route = Route.read(answer.review) if answer.review and self._may_take_part() else None

    def _may_take_part(self) -> bool:
        return _is_staff(self.viewer) or (
            leads_a_bureau(self.viewer)
            and self.viewer.user_id in self.staffing.leaders(self.answer.ledger.form)
        )

    @cached_property
    def may_decide(self) -> tuple[Decision, ...]:
        if self._is_waited_for:
            return AT_A_STEP
        state = self.answer.review_state if self.route else None
        returning = state in (ReviewState.WAITING, ReviewState.APPROVED) and self._oversees
        back = (Decision.RETURN,) if returning else ()
        if self.route and state == ReviewState.APPROVED and self._may_overturn(self.route):
            return (*back, Decision.REJECT)
        return back

    @property
    def needs_assignee(self) -> bool:
        return bool(self.route and self._is_waited_for and self.route.needs_assignee)

    @property
    def reads(self) -> bool:
        return bool(self._steps)

    @property
    def reveals(self) -> bool:
        return any(self.route and not self.route.is_assigned(step) for step in self._steps)

    def require(self, decision: Decision, revision: int) -> None:
        """Whoever lost a race is told so. A stranger is refused whatever the revision."""
        if revision != self.answer.revision and (self.may_decide or self._was_asked()):
            raise StaleRevision
        if decision in self.may_decide:
            return
        if is_own_request(self.viewer, self.answer):
            raise own_request()
        raise Forbidden("not_your_step", _("This request does not wait for your decision."))

    @cached_property
    def _is_waited_for(self) -> bool:
        return bool(self.route) and self.viewer.user_id in self.staffing.waited_for(self.answer)

    @cached_property
    def _decisions(self) -> list[AnswerEvent]:
        return list(decisions_on([self.answer.id])) if self.route else []

    @cached_property
    def _steps(self) -> set[int]:
        """Those at which this person is waited for, or has decided."""
        own = (each for each in self._decisions if each.operator_id == self.viewer.user_id)
        steps = {each.step for each in own if each.decision in AT_A_STEP}
        waiting = {self.route.step} if self.route and self._is_waited_for else set()
        return {step for step in steps | waiting if step is not None}

    def _may_overturn(self, route: Route) -> bool:
        last = [each for each in self._decisions if each.seq > route.start][-1:]
        if any(each.operator_id == self.viewer.user_id for each in last):
            return route.is_assigned(last[0].step) or not is_own_request(self.viewer, self.answer)
        return self._takes_charge

    @cached_property
    def _takes_charge(self) -> bool:
        return takes_charge(rights_on(self.viewer, self.answer.ledger.form), self.answer)

    @cached_property
    def _oversees(self) -> bool:
        """Whether the viewer handles a school's answer for the bureau or the platform."""
        of_platform = self.viewer.super_admin and settings_of(self.answer.ledger.form).per_school
        return (self.viewer.is_guest or of_platform) and self._takes_charge

    def _was_asked(self) -> bool:
        """Whether they could have decided on it at some earlier revision, as far as can be told."""
        if not self.route:
            return False
        me, answer = self.viewer.user_id, self.answer
        if any(me in (each.operator_id, each.assignee_id) for each in self._decisions):
            return True
        # An edit may have taken it from any step that a decision had brought it to, or from the first.
        reached = max((each.step + 1 for each in self._decisions if each.step is not None), default=0)
        steps = self.route.steps[: max(reached, self.route.step or 0) + 1]
        asked = (self.staffing.deciders(answer.ledger.form, step, answer.subject_id) for step in steps)
        return any(me in people for people in asked) or bool(self._decisions and self._takes_charge)
