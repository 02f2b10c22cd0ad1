"""Which answers a person may read.

- Anyone reads what they sent; under `subjectSees` what is about them; under `guardiansSee` their child's.
- A lookup form's rows are the school's. Families read theirs only while it is open, whatever their rights.
- Those who answer a form for their school read the school's answers to it, whoever sent them.
- A share covers all of that form's answers in the school, for the abilities of that share.
- A module right covers the whole school for an admin, a leader or someone who sees all. For anyone else it
  covers what they sent; a teacher's pupils, under `teachersSeeClass`; a pupil's own, on a form for pupils.
- A quiz's key and the values for staff only go to those who read as staff: the school, or their pupils.
- On an anonymous form no right covers the answers that rate its holder. Not in a count either, since the
  list could be subtracted from it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from answers.models import Answer
from answers.models.answers import QUIZ_KEYS, STEP, WAITING_FOR
from answers.permissions.once_per.schools import answers_for_school
from answers.permissions.relations import Relations
from answers.permissions.visibility_settings import visibility_of
from formcenter.errors import Forbidden
from forms_app.models import Form
from forms_app.permissions import Ability, FormRights
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import fields_ever
from forms_app.selectors.open_or_closed import is_open
from identity.models import Membership
from identity.models.roles import PLATFORM, STAFF_ROLES, Role
from identity.permissions import Viewer
from identity.selectors import rosters

SINGLING_OUT = ("$submitterId", "$subjectId", "$subject", "$answerNo", STEP, WAITING_FOR)
"""A step can have a condition on any value, and whom it waits for can tell whose child it is about."""


class OutsideScope(Forbidden):
    def __init__(self) -> None:
        super().__init__("outside_scope", _("This answer is outside your data scope"))


class Scope(StrEnum):
    ALL = "ALL"
    SELF_SUBMITTED = "SELF_SUBMITTED"
    ABOUT_ME = "ABOUT_ME"
    ABOUT_MY_CHILD = "ABOUT_MY_CHILD"
    TEACHING_CLASS = "TEACHING_CLASS"

    @property
    def column(self) -> str:
        return "submitter_id" if self is Scope.SELF_SUBMITTED else "subject_id"

    def condition(self, people: Sequence[int]) -> Q:
        return Q() if self is Scope.ALL else Q((f"{self.column}__in", people))


@dataclass(frozen=True)
class DataScope:
    """A union of scopes, each with the people whose answers it holds."""

    people: Mapping[Scope, Sequence[int]]
    without_target: int | None = None
    """The answers that rate this teacher are left out, even if it is whole."""

    def __post_init__(self) -> None:
        if not self.people:
            raise Forbidden("empty_scope", _("Your data scope is empty."))

    @property
    def scopes(self) -> list[Scope]:
        return list(self.people)

    @property
    def is_whole(self) -> bool:
        return Scope.ALL in self.people

    @property
    def holds_all(self) -> bool:
        """Whether a ledger's stored counts and positions can stand for it."""
        return self.is_whole and not self.without_target

    @property
    def branches(self) -> list[Q]:
        return [scope.condition(people) for scope, people in self.people.items()]

    @property
    def condition(self) -> Q:
        covered = Q(*self.branches, _connector=Q.OR)
        return covered & ~Q(target=self.without_target) if self.without_target else covered

    @property
    def tracked_people(self) -> Sequence[int]:
        """Unless the scope is ALL: the people of whom the caller may know whether they have answered."""
        return self.people.get(Scope.TEACHING_CLASS, next(iter(self.people.values())))

    @property
    def _as_staff(self) -> dict[Scope, Sequence[int]]:
        pupils = self.people.get(Scope.TEACHING_CLASS)
        return {Scope.ALL: ()} if self.is_whole else {Scope.TEACHING_CLASS: pupils} if pupils else {}

    @property
    def is_staffs(self) -> bool:
        """Whether it holds more than what one sent, or what is about one's family."""
        return bool(self._as_staff)

    def covers_as_staff(self, subject_id: int | None) -> bool:
        """Having sent an answer about someone gives no right to what only staff know of them."""
        return self.is_whole or subject_id in self.people.get(Scope.TEACHING_CLASS, ())

    def searching(self, form: Form, keys: Collection[str]) -> "DataScope":
        """A filter or a count would give away the secret values of those whom it does not cover as staff."""
        return replace(self, people=self._as_staff) if has_secret(form, keys) else self

    def scopes_of(self, answer: Answer) -> set[Scope]:
        """The scopes that contain this answer of the ledger. Empty if the caller may not see it."""
        if self.without_target and answer.target_id == self.without_target:
            return set()
        return {
            scope
            for scope, people in self.people.items()
            if scope is Scope.ALL or getattr(answer, scope.column) in people
        }


WHOLE_SCHOOL = DataScope({Scope.ALL: ()})


def own_scope(relations: Relations, form: Form) -> DataScope:
    """The answers that a person may read without a share or a module right."""
    if answers_for_school(relations, form):
        return WHOLE_SCHOOL
    viewer, visibility = relations.viewer, visibility_of(form)
    people = {Scope.SELF_SUBMITTED: [] if visibility.only_while_open else [viewer.user_id]}
    if visibility.only_while_open and not is_open(form):
        return DataScope(people)
    if viewer.roles & visibility.subjects:
        people[Scope.ABOUT_ME] = [viewer.user_id]
    if visibility.guardians and relations.children:
        people[Scope.ABOUT_MY_CHILD] = relations.children
    return DataScope(people)


def staff_scope(rights: FormRights, ability: Ability, relations: Relations | None = None) -> DataScope:
    """A share and a module right can cover different answers, so each ability has its own scope."""
    rights.require(ability)
    viewer, form = rights.viewer, rights.form
    scope = WHOLE_SCHOOL if ability in rights.by_share else module_scope(viewer, form, relations)
    return replace(scope, without_target=viewer.user_id) if settings_of(form).hides_from_targets else scope


def oversees_school(viewer: Viewer) -> bool:
    return viewer.is_admin or Role.LEADER in viewer.roles or viewer.rights.sees_all


def module_scope(viewer: Viewer, form: Form, relations: Relations | None = None) -> DataScope:
    if oversees_school(viewer):
        return WHOLE_SCHOOL
    visibility, people = visibility_of(form), {}
    if visibility.only_while_open and viewer.roles <= {Role.STUDENT, Role.PARENT}:
        return DataScope({Scope.SELF_SUBMITTED: []})
    if not (visibility.pupils and viewer.roles == {Role.STUDENT}):
        people[Scope.SELF_SUBMITTED] = [viewer.user_id]
    if visibility.pupils and Role.STUDENT in viewer.roles:
        people[Scope.ABOUT_ME] = [viewer.user_id]
    if visibility.teachers and Role.TEACHER in viewer.roles:
        people[Scope.TEACHING_CLASS] = (relations or Relations(viewer)).pupils
    return DataScope(people)


def reveals_all(rights: FormRights) -> bool:
    return Ability.REVEAL in rights.abilities and staff_scope(rights, Ability.REVEAL).is_whole


def reads_comments(rights: FormRights) -> bool:
    """An approver's comment often repeats a sensitive value, so a share that only reads gets it masked."""
    return Ability.READ not in rights.by_share or reveals_all(rights)


def may_see_key(rights: FormRights) -> bool:
    """Whether the viewer may know a quiz's right answers and scores before it closes."""
    if Ability.VIEW in rights.abilities:
        return True
    return Ability.COUNT in rights.abilities and staff_scope(rights, Ability.COUNT).is_staffs


def has_secret(form: Form, keys: Collection[str]) -> bool:
    fields = fields_ever(form)
    return any(fields[key].is_secret if key in fields else key in QUIZ_KEYS for key in keys)


def require_in_scope(rights: FormRights, ability: Ability, answer: Answer) -> None:
    if not staff_scope(rights, ability).scopes_of(answer):
        raise OutsideScope


def ability_to_search(form: Form, keys: Collection[str]) -> Ability:
    """Filtering or grouping by a field reveals its values, and counting one person reveals their answer."""
    fields = fields_ever(form)
    searched = [fields[key] for key in keys if key in fields]
    if any(field.sensitive for field in searched):
        return Ability.REVEAL
    if any(field.singles_out for field in searched) or any(key in SINGLING_OUT for key in keys):
        return Ability.READ
    return Ability.COUNT


def with_visible_number(viewer: Viewer, *, pupils_only: bool = False) -> QuerySet[Membership]:
    """The members whose student or staff number the viewer may see.

    A number is a login name, and a parent's is often their phone number. Staff need those of the pupils.
    """
    if viewer.super_admin and viewer.school_id == PLATFORM:
        everyone = Membership.objects.filter(person__is_active=True)
        return everyone.filter(roles__role=Role.STUDENT) if pupils_only else everyone
    if viewer.is_admin and not pupils_only:
        return rosters.members(viewer.school_id)
    is_staff = viewer.super_admin or viewer.roles & STAFF_ROLES
    return rosters.members_with_roles(viewer.school_id, [Role.STUDENT] if is_staff else [])


def with_formula_number(viewer: Viewer, subject_id: int) -> QuerySet[Membership]:
    """The subject, if `{$number}` gives their number to the viewer who fills for them.

    No form may collect a parent's phone number unasked, or show a colleague's login name.
    """
    staff = STAFF_ROLES if viewer.is_admin or subject_id == viewer.user_id else ()
    return rosters.members_with_roles(viewer.school_id, [Role.STUDENT, *staff]).filter(person=subject_id)
