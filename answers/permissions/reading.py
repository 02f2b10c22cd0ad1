"""Which answers a person may read.

- Anyone reads what they sent; under `subjectSees` what is about them; under `guardiansSee` their child's.
- A share covers all of that form's answers in the school, for the abilities of that share.
- A module right covers the whole school for an admin, a leader or someone who sees all. For anyone else it
  covers what they sent; a teacher's pupils, under `teachersSeeClass`; a pupil's own, on a form for pupils.
"""

from collections.abc import Collection

from django.db.models import QuerySet

from answers.models import Answer
from answers.permissions.relations import Relations
from answers.permissions.scopes import WHOLE_SCHOOL, DataScope, OutsideScope, Scope
from answers.permissions.visibility import visibility_of
from forms_app.models import Form
from forms_app.permissions import Ability, FormRights
from forms_app.schema.versions import fields_ever
from identity.models import Membership
from identity.models.roles import STAFF_ROLES, Role
from identity.permissions import Viewer
from identity.selectors import rosters
from identity.selectors.classes import pupils_taught_by

SINGLING_OUT = ("$submitterId", "$subjectId", "$answerNo")


def own_scope(relations: Relations, form: Form) -> DataScope:
    """The answers that a person may read without a share or a module right."""
    viewer, visibility = relations.viewer, visibility_of(form)
    people = {Scope.SELF_SUBMITTED: [viewer.user_id]}
    if viewer.roles & visibility.subjects:
        people[Scope.ABOUT_ME] = [viewer.user_id]
    if visibility.guardians and relations.children:
        people[Scope.ABOUT_MY_CHILD] = relations.children
    return DataScope(people)


def staff_scope(rights: FormRights, ability: Ability) -> DataScope:
    """A share and a module right can cover different answers, so each ability has its own scope."""
    rights.require(ability)
    return WHOLE_SCHOOL if ability in rights.by_share else module_scope(rights.viewer, rights.form)


def module_scope(viewer: Viewer, form: Form) -> DataScope:
    if viewer.is_admin or Role.LEADER in viewer.roles or viewer.rights.sees_all:
        return WHOLE_SCHOOL
    visibility, people = visibility_of(form), {}
    if not (visibility.pupils and viewer.roles == {Role.STUDENT}):
        people[Scope.SELF_SUBMITTED] = [viewer.user_id]
    if visibility.pupils and Role.STUDENT in viewer.roles:
        people[Scope.ABOUT_ME] = [viewer.user_id]
    if visibility.teachers and Role.TEACHER in viewer.roles:
        people[Scope.TEACHING_CLASS] = sorted(pupils_taught_by(viewer.user_id, viewer.school_id))
    return DataScope(people)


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
    if viewer.is_admin and not pupils_only:
        return rosters.members(viewer.school_id)
    is_staff = viewer.super_admin or viewer.roles & STAFF_ROLES
    return rosters.members_with_roles(viewer.school_id, [Role.STUDENT] if is_staff else [])
