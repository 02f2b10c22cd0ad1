"""Whom a form asks, and about whom a person may answer it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from formcenter.errors import Conflict, Forbidden
from forms_app.form_settings import Roster, settings_of
from forms_app.lookup import AUDIENCE_ROLES, in_audience, require_audience
from forms_app.models import Form
from forms_app.schema import schema_of
from identity import rosters
from identity.classes import children_of
from identity.models import Membership
from identity.roles import PLATFORM, Role
from identity.viewer import Viewer


def expected_people(form: Form, school_id: int) -> QuerySet[Membership]:
    """Those about whom there should be an answer: the roster, else the whole audience."""
    if roster := settings_of(form).roster:
        return rosters.roster(school_id, roster.classes, roster.people)
    return rosters.members_with_roles(school_id, _subject_roles(form))


def _subject_roles(form: Form) -> set[Role]:
    roles = {role for audience in schema_of(form).audiences for role in AUDIENCE_ROLES[audience]}
    if settings_of(form).guardians_fill and Role.PARENT in roles:
        return roles - {Role.PARENT} | {Role.STUDENT}  # parents answer about their children
    return roles


class Family:
    """A person and their children in one school. What is looked up of them serves every form."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer

    @cached_property
    def children(self) -> list[int]:
        return sorted(children_of(self.viewer.user_id, self.viewer.school_id))

    @cached_property
    def classes(self) -> dict[int, UUID | None]:
        return rosters.classes_of(self.viewer.school_id, [self.viewer.user_id, *self.children])


class Filler:
    """A person in front of a form. Each fact is looked up once, and only if it matters."""

    def __init__(self, viewer: Viewer, form: Form, family: Family | None = None) -> None:
        self.viewer, self.form, self.settings = viewer, form, settings_of(form)
        self._family = family or Family(viewer)

    @cached_property
    def children(self) -> list[int]:
        """Those whom this person may answer for as their guardian."""
        if self.settings.guardians_fill and Role.STUDENT in _subject_roles(self.form):
            return self._family.children
        return []

    @property
    def fills_for_anyone(self) -> bool:
        return not self.settings.anonymous and self.viewer.can_manage

    def subjects(self) -> list[int]:
        """Those whom the form asks this person about: themselves, their children, or both."""
        roles = self.viewer.roles - {Role.PARENT} if self.children else self.viewer.roles
        asked = [self.viewer.user_id] * in_audience(roles, schema_of(self.form)) + self.children
        if (roster := self.settings.roster) and asked:
            return _on_roster(roster, asked, self._family.classes)
        return asked

    def require_access(self) -> None:
        if not self.children:
            require_audience(self.viewer, schema_of(self.form))
        if self.settings.roster and not (self.subjects() or self.viewer.can_manage):
            raise _not_on_roster()

    def require_subject(self, subject_id: int) -> None:
        if self.viewer.school_id == PLATFORM:
            raise Forbidden("school_required", _("An answer belongs to a school. Switch to one first."))
        if subject_id == self.viewer.user_id:
            require_audience(self.viewer, schema_of(self.form))
        elif subject_id not in self.children and not self.fills_for_anyone:
            raise Forbidden("subject_forbidden", _("You may not fill this form for that person."))

    def require_on_roster(self, subject_id: int) -> None:
        if roster := self.settings.roster:
            classes = rosters.classes_of(self.viewer.school_id, [subject_id])
            if not _on_roster(roster, [subject_id], classes):
                raise _not_on_roster()


def _on_roster(roster: Roster, people: Iterable[int], classes: Mapping[int, UUID | None]) -> list[int]:
    return [person for person in people if person in classes and roster.lists(person, classes[person])]


def _not_on_roster() -> Conflict:
    return Conflict("not_on_roster", _("This form is only for the people on its roster."))
