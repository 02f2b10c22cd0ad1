"""Who is asked to answer, and for whom a person may answer.

- The audience answers for itself. So does someone with `canManage`, except on a form with seats.
- Guardians answer for their children under `guardiansFill`, and staff in charge for anyone under `staffFill`.
- Nobody fills a lookup form. Staff in charge import its rows, and it is offered to those who may read theirs.
- A form with one answer for each school is filled only by those of `once_per.schools`, in their own name.
"""

from collections.abc import Collection, Iterable
from functools import cached_property
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from answers.permissions.once_per.schools import NotForSchool, answerers, answers_for_school
from answers.permissions.relations import Relations
from answers.permissions.scopes import DataScope, with_visible_number
from answers.permissions.visibility_settings import Visibility, asked_roles, roles_of
from formcenter.db.chunks import chunks
from formcenter.errors import Conflict, Forbidden, Refusal
from forms_app.models import Form
from forms_app.permissions import FormRights, require_asked_school, rights_on
from forms_app.schema.settings import FormSettings, settings_of
from forms_app.schema.versions import Schema, schema_of
from identity.models import Membership
from identity.models.roles import PLATFORM, STAFF_ROLES, Role
from identity.permissions import Viewer
from identity.selectors import rosters
from identity.selectors.classes import guardianships_in, pupils_with_teachers
from identity.selectors.rosters import Member
from identity.selectors.search import nameable


class SubjectForbidden(Forbidden):
    def __init__(self) -> None:
        super().__init__("subject_forbidden", _("You may not fill this form for that person."))


class LookupOnly(Conflict):
    def __init__(self) -> None:
        super().__init__("lookup_only", _("This form is for looking up. Nobody fills it in."))


def expected_people(settings: FormSettings, schema: Schema, school_id: int) -> QuerySet[Membership]:
    """The people about whom an answer is expected: the roster, or else the whole audience."""
    if roster := settings.roster:
        people = rosters.roster(school_id, roster.classes, roster.people)
    else:
        people = rosters.members_with_roles(school_id, asked_roles(settings, schema))
    return people.filter(person__in=pupils_with_teachers(school_id)) if settings.per_teacher else people


def expected_in_family(settings: FormSettings, schema: Schema, relations: Relations) -> list[int]:
    """Those of `expected_people` who are the person or their children. It takes no query for each form."""
    if roster := settings.roster:
        people = [person for person, class_id in relations.classes.items() if roster.lists(person, class_id)]
    else:
        people = [
            person for person, roles in relations.roles.items() if roles & asked_roles(settings, schema)
        ]
    return [person for person in people if not settings.per_teacher or person in relations.with_teachers]


def asked_people(settings: FormSettings, schema: Schema, school_id: int) -> QuerySet[Membership]:
    """The expected people who are in the audience. A roster can list others, who cannot answer themselves."""
    in_audience = rosters.members_with_roles(school_id, asked_roles(settings, schema))
    return in_audience & expected_people(settings, schema, school_id)


def notifies_guardians(form: Form) -> bool:
    """Whether guardians are told that their child has yet to answer."""
    settings = settings_of(form)
    return settings.guardians_see if settings.lookup else not (settings.anonymous or settings.per_school)


def reminded_about(form: Form, school_id: int, subject_ids: Collection[int]) -> list[tuple[int, int]]:
    """Pairs of a person and the subject whom they are reminded of: guardians first, then each subject."""
    subjects = sorted(subject_ids)
    wards = guardianships_in(school_id).values_list("guardian", "pupil")
    asked = chunks(subjects) if notifies_guardians(form) else ()
    guardians = sorted(pair for chunk in asked for pair in wards.filter(pupil__in=chunk))
    return guardians + [(each, each) for each in subjects]


def offered_to(form: Form, school_id: int) -> QuerySet[Membership]:
    """Those who answer the form or look it up, for themselves or for a child."""
    settings, schema = settings_of(form), schema_of(form)
    if settings.per_school:
        return answerers(form, school_id)
    visibility, expected = Visibility.of(settings, schema), expected_people(settings, schema, school_id)
    roles = visibility.subjects if settings.lookup else roles_of(schema.audiences)
    people = Q(pk__in=(expected & rosters.members_with_roles(school_id, roles)).values("pk"))
    if visibility.guardians if settings.lookup else visibility.answering_guardians:
        guardianships = guardianships_in(school_id).filter(pupil__in=expected.values("person"))
        people |= Q(person__in=guardianships.values("guardian"))
    return rosters.members(school_id).filter(people)


def unnameable(viewer: Viewer, user_ids: Collection[int]) -> set[int]:
    """The people whom the viewer may not name in a `person` field, because they cannot search for them."""
    return set(user_ids) - nameable(viewer, user_ids) if user_ids else set()


class Filler:
    """A person who is filling in a form. Each fact is looked up at most once, and only when needed."""

    def __init__(self, viewer: Viewer, form: Form, relations: Relations | None = None) -> None:
        self.viewer, self.form, self.settings = viewer, form, settings_of(form)
        self.relations = relations or Relations(viewer)

    @cached_property
    def children(self) -> list[int]:
        """Those whom this person may answer for as their guardian."""
        return self.relations.children if self.visibility.answering_guardians else []

    @property
    def answers_for_school(self) -> bool:
        return answers_for_school(self.relations, self.form)

    @property
    def fills_for_anyone(self) -> bool:
        return self.settings.staff_fill and not self.settings.anonymous and self._is_in_charge

    @property
    def fills_for_others(self) -> bool:
        """On the filling page. A lookup form's rows come from a sheet."""
        return self.fills_for_anyone and not self.settings.lookup

    def subjects(self) -> list[int]:
        """Those about whom this person is offered the form: themselves, their children, or both."""
        me, roster = self.viewer.user_id, self.settings.roster
        if self.settings.per_school:
            return [me] * self.answers_for_school
        if self.settings.lookup:
            expected = expected_in_family(self.settings, schema_of(self.form), self.relations)
            return [each for each in self.relations.family if each in expected and self._looks_up(each)]
        roles = self.viewer.roles - {Role.PARENT} if self.children else self.viewer.roles
        asked = [me] * self._in_audience(roles) + self.children
        if roster and asked:
            classes = self.relations.classes
            return [person for person in asked if person in classes and roster.lists(person, classes[person])]
        return asked or [me] * (not roster and self._may_answer_from_outside)

    @cached_property
    def is_asked(self) -> bool:
        """Whether the form is meant for them or their child. A right to answer it does not make it so."""
        return any(self.settings.lookup or self.answers_as_family(each) for each in self.subjects())

    def names_anyone(self, scope: DataScope | None = None) -> bool:
        """Whether a sheet may name people beyond the importer's family and the pupils of their scope."""
        return self.fills_for_anyone or bool(scope and scope.is_whole)

    def candidates(self, scope: DataScope | None = None) -> list[Member]:
        """The people whom an imported sheet may name. One that adds no answers may name those of `scope` too.

        The list is limited, so that the import's messages cannot be used to turn other people's numbers into
        names.
        """
        members = rosters.members(self.viewer.school_id)
        if not self.names_anyone(scope):
            people = [*self.relations.family, *(scope.tracked_people if scope else ())]
            return rosters.list_members(members.filter(person__in=people))
        expected = expected_people(self.settings, schema_of(self.form), self.viewer.school_id)
        if not self.viewer.can_manage:
            return rosters.list_members(expected)
        return rosters.hide_numbers_except(
            expected | with_visible_number(self.viewer), rosters.list_members(members)
        )

    def answers_as_family(self, subject_id: int) -> bool:
        """Whether they answer for that subject as themselves or as a guardian, and not by a right."""
        if self.settings.per_school:
            return subject_id in self.subjects()
        is_self = subject_id == self.viewer.user_id and self._in_audience(self.viewer.roles)
        return is_self or subject_id in self.children

    def learns_who_answered(self, subject_id: int) -> bool:
        is_seeing_subject = subject_id == self.viewer.user_id and self.viewer.roles & self.visibility.subjects
        return subject_id in self.children or bool(is_seeing_subject)

    def why_not_asked(self) -> Refusal:
        if self.settings.per_school:
            return NotForSchool()
        if self.settings.roster and (self.children or self._in_audience(self.viewer.roles)):
            return _not_on_roster()
        return _not_in_audience()

    def require_access(self) -> None:
        """Those in charge of a form may look at it, even with nobody to answer for."""
        require_asked_school(self.viewer, self.form)
        if not (self.subjects() or self._is_in_charge):
            raise self.why_not_asked()

    def require_school(self) -> None:
        if self.viewer.school_id == PLATFORM:
            raise Forbidden("school_required", _("An answer belongs to a school. Switch to one first."))

    def require_fillable(self) -> None:
        if self.settings.lookup:
            raise LookupOnly

    def require_subject(self, subject_id: int) -> None:
        self.require_school()
        if self.settings.per_school:
            return self._require_answers_for_school(subject_id)
        if self.settings.lookup and not self.fills_for_anyone:  # or a pupil could import their own marks
            raise SubjectForbidden
        if subject_id == self.viewer.user_id:
            if not (self._in_audience(self.viewer.roles) or self.viewer.can_manage):
                raise _not_in_audience()
        elif subject_id not in self.children and not self.fills_for_anyone:
            raise SubjectForbidden
        return None

    def _require_answers_for_school(self, subject_id: int) -> None:
        require_asked_school(self.viewer, self.form)
        if not self.answers_for_school:
            raise NotForSchool
        if subject_id != self.viewer.user_id:
            raise SubjectForbidden

    def require_asked(self, subject_id: int, class_id: UUID | None) -> None:
        """Checks a new answer about a member of the school. Staff may not take a seat meant for others."""
        if (roster := self.settings.roster) and not roster.lists(subject_id, class_id):
            raise _not_on_roster()
        if self.settings.per_school or not self._has_seats:
            return
        if subject_id == self.viewer.user_id:
            if not self._in_audience(self.viewer.roles):
                raise _not_in_audience()
        elif class_id is None:
            member = rosters.members(self.viewer.school_id).filter(person=subject_id)
            roles = set(member.values_list("roles__role", flat=True))
            if roles & STAFF_ROLES and not self._in_audience(roles):
                raise SubjectForbidden

    @cached_property
    def rights(self) -> FormRights:
        return rights_on(self.viewer, self.form)

    @cached_property
    def visibility(self) -> Visibility:
        return Visibility.of(self.settings, schema_of(self.form))

    @property
    def _is_in_charge(self) -> bool:
        return self.viewer.can_manage or self.form.id in self.relations.handled_forms

    @property
    def _has_seats(self) -> bool:
        return self.settings.max_answers is not None or schema_of(self.form).has_seats

    @property
    def _may_answer_from_outside(self) -> bool:
        return not self._has_seats and self.viewer.can_manage

    def _looks_up(self, subject_id: int) -> bool:
        if subject_id == self.viewer.user_id:
            return bool(self.viewer.roles & self.visibility.subjects)
        return self.visibility.guardians

    def _in_audience(self, roles: Iterable[int]) -> bool:
        return not roles_of(schema_of(self.form).audiences).isdisjoint(roles)


def _not_in_audience() -> Forbidden:
    return Forbidden("not_in_audience", _("This form is not meant for you."))


def _not_on_roster() -> Conflict:
    return Conflict("not_on_roster", _("This form is only for the people on its roster."))
