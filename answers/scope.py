"""Which of a school's answers a person may see. A right opens the door; the scope picks the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Q
from django.utils.translation import gettext as _

from formcenter.errors import Forbidden
from forms_app.form_settings import settings_of
from forms_app.models import Audience, Form
from forms_app.schema import schema_of
from identity.classes import pupils_taught_by
from identity.roles import Role
from identity.viewer import Viewer


class Scope(StrEnum):
    ALL = "ALL"
    SELF_SUBMITTED = "SELF_SUBMITTED"
    ABOUT_ME = "ABOUT_ME"
    TEACHING_CLASS = "TEACHING_CLASS"


@dataclass(frozen=True)
class Reach:
    """A union of scopes, each with its condition on an answer."""

    branches: dict[Scope, Q]
    people: Sequence[int] = ()
    """Short of ALL, those of whom the caller may know whether they have answered."""

    def __post_init__(self) -> None:
        if not self.branches:
            raise Forbidden("empty_scope", _("Your data scope is empty."))

    @property
    def scopes(self) -> list[Scope]:
        return list(self.branches)

    @property
    def is_whole(self) -> bool:
        return Scope.ALL in self.branches

    @property
    def condition(self) -> Q:
        return Q(*self.branches.values(), _connector=Q.OR)


WHOLE_SCHOOL = Reach({Scope.ALL: Q()})


def own_reach(viewer: Viewer) -> Reach:
    """What anyone sees without a right: what they sent, and what is about them."""
    return Reach(
        {Scope.SELF_SUBMITTED: Q(submitter=viewer.user_id), Scope.ABOUT_ME: Q(subject=viewer.user_id)}
    )


def staff_reach(viewer: Viewer, form: Form) -> Reach:
    if viewer.is_admin or Role.LEADER in viewer.roles or viewer.rights.sees_all:
        return WHOLE_SCHOOL
    own, branches, people = own_reach(viewer).branches, {}, [viewer.user_id]
    about_students = Audience.STUDENT in schema_of(form).audiences
    if not (about_students and viewer.roles == {Role.STUDENT}):
        branches[Scope.SELF_SUBMITTED] = own[Scope.SELF_SUBMITTED]
    if about_students and Role.STUDENT in viewer.roles:
        branches[Scope.ABOUT_ME] = own[Scope.ABOUT_ME]
    if Role.TEACHER in viewer.roles and settings_of(form).teachers_see_class:
        pupils = list(pupils_taught_by(viewer.user_id, viewer.school_id))
        branches[Scope.TEACHING_CLASS] = Q(subject__in=pupils)
        people = pupils
    return Reach(branches, people)
