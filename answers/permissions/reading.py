"""The policy for answers: which a person reaches, which they may change, and for whom they may answer.

Reading:

- Anyone reads what they sent; under `subjectSees` what is about them; under `guardiansSee` their child's.
- A share reaches all of that form in the school, for the abilities of that share.
- A module right reaches the whole school for an admin, a leader or someone who sees all. For anyone else it
  reaches what they sent; a teacher's pupils, under `teachersSeeClass`; a pupil's own, on a form for pupils.

Changing:

- Only its submitter changes a signed answer.
- Nobody overturns another's decision on their own or their child's answer, unless their office covers it.
- Only someone who sees all of a form's answers shows more of them, and nobody opens them to families.

Answering:

- The audience answers for itself, and so does someone with `canManage`, but for a form with seats.
- Guardians answer for their children under `guardiansFill`, and staff in charge for anyone under `staffFill`.

`Sights` is the part of this that a form's author controls. The scopes are read from it, and so are
`require_no_widening` and the sentence that tells a filler who will read their answer.
"""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, Self
from uuid import UUID
from zlib import crc32

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from answers.models import Answer, Ledger
from answers.models.items import Item, filled_values
from answers.permissions.scopes import WHOLE_SCHOOL, Reach, Scope
from answers.refusals import OutsideScope, SubjectForbidden
from answers.search.filters import SINGLING_OUT
from answers.selectors.history import has_status_from_another
from formcenter.errors import Conflict, Forbidden, Refusal
from forms_app.fields.base import Field
from forms_app.models import Audience, Form
from forms_app.permissions import Ability, FormRights, forms_shared_with
from forms_app.schema.settings import FormSettings, settings_of
from forms_app.schema.versions import Schema, fields_ever, schema_of, sensitive_keys
from identity.models import Membership
from identity.models.roles import PLATFORM, STAFF_ROLES, Role
from identity.permissions import Viewer
from identity.selectors import rosters
from identity.selectors.classes import children_of, pupils_taught_by
from identity.selectors.rosters import Member
from identity.selectors.search import nameable

AUDIENCE_ROLES: Mapping[Audience, frozenset[Role]] = {
    Audience.TEACHER: frozenset({Role.TEACHER, Role.LEADER, Role.SCHOOL_ADMIN}),
    Audience.STUDENT: frozenset({Role.STUDENT}),
    Audience.PARENT: frozenset({Role.PARENT}),
}


@dataclass(frozen=True)
class Sights:
    """Whom a form's settings and audience let see an answer that someone else sent."""

    subjects: frozenset[Role]
    """A subject with one of these roles."""
    guardians: bool
    teachers: bool
    """Those of the subject's class who have a module right."""
    pupils: bool
    """A subject who is a pupil and has a module right."""
    answering_guardians: bool
    """Guardians could have answered, and so learn who did and when."""

    @classmethod
    def of(cls, settings: FormSettings, schema: Schema) -> Self:
        seeing = settings.subject_sees
        return cls(
            subjects=frozenset(Role) if seeing is True else _roles_of(seeing or ()),
            guardians=settings.guardians_see,
            teachers=settings.teachers_see_class,
            pupils=Audience.STUDENT in schema.audiences,
            answering_guardians=settings.guardians_fill and Role.STUDENT in _asked_roles(settings, schema),
        )

    @property
    def promise(self) -> str:
        """Names the part that cannot be widened after the first answer, so a filler can hold us to it."""
        return f"{crc32(repr((sorted(map(int, self.subjects)), self.guardians)).encode()):08x}"


def sights_of(form: Form) -> Sights:
    return Sights.of(settings_of(form), schema_of(form))


class Relations:
    """What one person is to others in one school. Each fact is looked up once, and serves every form."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer

    @cached_property
    def children(self) -> list[int]:
        return sorted(children_of(self.viewer.user_id, self.viewer.school_id))

    @property
    def family(self) -> list[int]:
        return [self.viewer.user_id, *self.children]

    @cached_property
    def classes(self) -> dict[int, UUID | None]:
        return rosters.classes_of(self.viewer.school_id, self.family)

    @cached_property
    def handled_forms(self) -> set[int]:
        return set(forms_shared_with(self.viewer, Ability.HANDLE))


# Reading


def own_reach(relations: Relations, form: Form) -> Reach:
    """What anyone sees without a right."""
    viewer, sights = relations.viewer, sights_of(form)
    people = {Scope.SELF_SUBMITTED: [viewer.user_id]}
    if viewer.roles & sights.subjects:
        people[Scope.ABOUT_ME] = [viewer.user_id]
    if sights.guardians and relations.children:
        people[Scope.ABOUT_MY_CHILD] = relations.children
    return Reach(people)


def staff_reach(rights: FormRights, ability: Ability) -> Reach:
    """A share and a module right can differ in rows, so each ability has its own reach."""
    rights.require(ability)
    return WHOLE_SCHOOL if ability in rights.by_share else _data_scope(rights.viewer, rights.form)


def _data_scope(viewer: Viewer, form: Form) -> Reach:
    if viewer.is_admin or Role.LEADER in viewer.roles or viewer.rights.sees_all:
        return WHOLE_SCHOOL
    sights, people = sights_of(form), {}
    if not (sights.pupils and viewer.roles == {Role.STUDENT}):
        people[Scope.SELF_SUBMITTED] = [viewer.user_id]
    if sights.pupils and Role.STUDENT in viewer.roles:
        people[Scope.ABOUT_ME] = [viewer.user_id]
    if sights.teachers and Role.TEACHER in viewer.roles:
        people[Scope.TEACHING_CLASS] = sorted(pupils_taught_by(viewer.user_id, viewer.school_id))
    return Reach(people)


def require_reach(rights: FormRights, ability: Ability, answer: Answer) -> None:
    if not staff_reach(rights, ability).scopes_of(answer):
        raise OutsideScope


def ability_to_search(form: Form, keys: Collection[str]) -> Ability:
    """Filtering or grouping by a field gives its values away. Counts of one person are their answer."""
    fields = fields_ever(form)
    searched = [fields[key] for key in keys if key in fields]
    if any(field.sensitive for field in searched):
        return Ability.REVEAL
    if any(field.singles_out for field in searched) or any(key in SINGLING_OUT for key in keys):
        return Ability.READ
    return Ability.COUNT


def with_visible_number(viewer: Viewer, *, pupils_only: bool = False) -> QuerySet[Membership]:
    """A number is a login name, and a parent's is often their phone's. Staff need the pupils'."""
    if viewer.is_admin and not pupils_only:
        return rosters.members(viewer.school_id)
    is_staff = viewer.super_admin or viewer.roles & STAFF_ROLES
    return rosters.members_with_roles(viewer.school_id, [Role.STUDENT] if is_staff else [])


# Changing an answer


class Action(StrEnum):
    """What staff can do to one answer."""

    REVEAL = "reveal"
    EDIT = "edit"
    STATUS = "status"
    DELETE = "delete"
    """Or restore."""


def require_action(rights: FormRights, answer: Answer, action: Action) -> None:
    if action is Action.REVEAL:
        return require_reach(rights, Ability.REVEAL, answer)
    require_reach(rights, Ability.HANDLE, answer)
    if action is Action.EDIT:
        require_unsigned(rights.viewer, answer, answer.values)
    if _is_own_case(rights, answer) and has_status_from_another(answer, rights.viewer.user_id):
        message = _("Someone else has decided on this answer, and it is yours or your child's.")
        raise Forbidden("decided", message)
    return None


def actions_on(rights: FormRights, answer: Answer) -> list[Action]:
    allowed = []
    for action in Action:
        with suppress(Forbidden):
            require_action(rights, answer, action)
            allowed.append(action)
    return allowed


def require_unsigned(viewer: Viewer, answer: Answer, values: Mapping[str, Any]) -> None:
    """For the values that it has, and for those that it is to get: nobody signs in another's name."""
    filled = filled_values(schema_of(answer.ledger.form, answer.version), values)
    if answer.submitter_id != viewer.user_id and any(field.signs for field, _value in filled):
        raise Forbidden("signed", _("A signed answer can be changed only by the person who sent it."))


def require_submitter(viewer: Viewer, answer: Answer | Item) -> None:
    if answer.submitter_id != viewer.user_id:
        raise Forbidden("not_the_submitter", _("Only the person who sent an answer may change it."))


def _is_own_case(rights: FormRights, answer: Answer) -> bool:
    """Whether the viewer handles it only as a party to it, and by no office."""
    if Ability.HANDLE in rights.by_module:
        scopes = _data_scope(rights.viewer, rights.form).scopes_of(answer)
        if scopes & {Scope.ALL, Scope.TEACHING_CLASS}:
            return False
    return Ability.HANDLE not in rights.by_share or answer.subject_id in Relations(rights.viewer).family


# Changing a form that has answers


def require_no_widening(rights: FormRights, settings: FormSettings, schema: Schema, **signal: Any) -> None:
    """Nobody gives a sight that they lack, and those who answered were told whether families would read."""
    form = rights.form
    before, after = sights_of(form), Sights.of(settings, schema)
    to_families = not after.subjects <= before.subjects or after.guardians > before.guardians
    to_others = (
        after.teachers > before.teachers
        or after.pupils > before.pupils
        or after.answering_guardians > before.answering_guardians
        or any(_gives_away(fields_ever(form)[key], schema) for key in sensitive_keys(form))
    )
    if to_families and has_answers(form):
        message = _(
            "People have answered on the promise that subjects or guardians would not read it. "
            "Copy the form to ask again with this setting."
        )
        raise Forbidden("would_widen", message)
    if to_others and has_answers(form) and not _reveals_all(rights):
        message = _(
            "This would show more of the answers already given. "
            "Only someone who may see all of them, sensitive values too, may do that."
        )
        raise Forbidden("would_widen", message)


def answered_ledgers(form: Form) -> QuerySet[Ledger]:
    """An answer in the bin can come back, and a held one will come, so both count."""
    return Ledger.objects.filter(Q(last_position__gt=0) | Q(held__gt=0), form=form)


def has_answers(form: Form) -> bool:
    return answered_ledgers(form).exists()


def _gives_away(sensitive: Field, schema: Schema) -> bool:
    """By unmasking it, or by a new quota: whether an option is full tells how many chose it."""
    after = schema.fields.get(sensitive.key)
    return bool(after and not (after.sensitive and after.quotas().items() <= sensitive.quotas().items()))


def _reveals_all(rights: FormRights) -> bool:
    return Ability.REVEAL in rights.abilities and staff_reach(rights, Ability.REVEAL).is_whole


# Filling


def expected_people(settings: FormSettings, schema: Schema, school_id: int) -> QuerySet[Membership]:
    """Those about whom there should be an answer: the roster, else the whole audience."""
    if roster := settings.roster:
        return rosters.roster(school_id, roster.classes, roster.people)
    return rosters.members_with_roles(school_id, _asked_roles(settings, schema))


def asked_people(settings: FormSettings, schema: Schema, school_id: int) -> QuerySet[Membership]:
    """A roster can list people outside the audience, who cannot answer for themselves."""
    in_audience = rosters.members_with_roles(school_id, _asked_roles(settings, schema))
    return in_audience & expected_people(settings, schema, school_id)


def guardians_follow(form: Form) -> bool:
    """Whether guardians are told that their child has yet to answer."""
    return not settings_of(form).anonymous


def subjects_see(settings: FormSettings, schema: Schema) -> bool:
    """Whether that holds for any of those whom the form asks about."""
    return bool(Sights.of(settings, schema).subjects & _asked_roles(settings, schema))


def unnameable(viewer: Viewer, user_ids: Collection[int]) -> set[int]:
    """Those whom the viewer may not name in a `person` field, since they could not find them."""
    return set(user_ids) - nameable(viewer, user_ids) if user_ids else set()


class Filler:
    """A person in front of a form. Each fact is looked up once, and only if it matters."""

    def __init__(self, viewer: Viewer, form: Form, relations: Relations | None = None) -> None:
        self.viewer, self.form, self.settings = viewer, form, settings_of(form)
        self.relations = relations or Relations(viewer)

    @cached_property
    def children(self) -> list[int]:
        """Those whom this person may answer for as their guardian."""
        return self.relations.children if self.sights.answering_guardians else []

    @property
    def fills_for_anyone(self) -> bool:
        return self.settings.staff_fill and not self.settings.anonymous and self._is_in_charge

    def subjects(self) -> list[int]:
        """Those about whom this person is offered the form: themselves, their children, or both."""
        me, roster = self.viewer.user_id, self.settings.roster
        roles = self.viewer.roles - {Role.PARENT} if self.children else self.viewer.roles
        asked = [me] * self._in_audience(roles) + self.children
        if roster and asked:
            classes = self.relations.classes
            return [person for person in asked if person in classes and roster.lists(person, classes[person])]
        return asked or [me] * (not roster and self._may_answer_from_outside)

    def candidates(self) -> list[Member]:
        """Those whom a sheet's rows may name. Its messages must not turn others' numbers into names."""
        members = rosters.members(self.viewer.school_id)
        if not self.fills_for_anyone:
            return rosters.listed(members.filter(person__in=self.relations.family))
        expected = expected_people(self.settings, schema_of(self.form), self.viewer.school_id)
        if not self.viewer.can_manage:
            return rosters.listed(expected)
        return rosters.with_numbers_of(expected | with_visible_number(self.viewer), rosters.listed(members))

    def learns_who_answered(self, subject_id: int) -> bool:
        is_seeing_subject = subject_id == self.viewer.user_id and self.viewer.roles & self.sights.subjects
        return subject_id in self.children or bool(is_seeing_subject)

    def why_not_asked(self) -> Refusal:
        if self.settings.roster and (self.children or self._in_audience(self.viewer.roles)):
            return _not_on_roster()
        return _not_in_audience()

    def require_access(self) -> None:
        """Those in charge of a form may look at it, even with nobody to answer for."""
        if not (self.subjects() or self._is_in_charge):
            raise self.why_not_asked()

    def require_school(self) -> None:
        if self.viewer.school_id == PLATFORM:
            raise Forbidden("school_required", _("An answer belongs to a school. Switch to one first."))

    def require_subject(self, subject_id: int) -> None:
        self.require_school()
        if subject_id == self.viewer.user_id:
            if not (self._in_audience(self.viewer.roles) or self.viewer.can_manage):
                raise _not_in_audience()
        elif subject_id not in self.children and not self.fills_for_anyone:
            raise SubjectForbidden

    def require_asked(self, subject_id: int, class_id: UUID | None) -> None:
        """For a new answer about a member of the school. Staff take no seat that is meant for others."""
        if (roster := self.settings.roster) and not roster.lists(subject_id, class_id):
            raise _not_on_roster()
        if not self._has_seats:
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
    def sights(self) -> Sights:
        return Sights.of(self.settings, schema_of(self.form))

    @property
    def _is_in_charge(self) -> bool:
        return self.viewer.can_manage or self.form.id in self.relations.handled_forms

    @property
    def _has_seats(self) -> bool:
        return self.settings.max_answers is not None or schema_of(self.form).has_seats

    @property
    def _may_answer_from_outside(self) -> bool:
        return not self._has_seats and self.viewer.can_manage

    def _in_audience(self, roles: Iterable[int]) -> bool:
        return not _roles_of(schema_of(self.form).audiences).isdisjoint(roles)


def _roles_of(audiences: Iterable[Audience]) -> frozenset[Role]:
    return frozenset(role for audience in audiences for role in AUDIENCE_ROLES[audience])


def _asked_roles(settings: FormSettings, schema: Schema) -> frozenset[Role]:
    roles = _roles_of(schema.audiences)
    if settings.guardians_fill and Role.PARENT in roles:
        return roles - {Role.PARENT} | {Role.STUDENT}  # parents answer about their children
    return roles


def _not_in_audience() -> Forbidden:
    return Forbidden("not_in_audience", _("This form is not meant for you."))


def _not_on_roster() -> Conflict:
    return Conflict("not_on_roster", _("This form is only for the people on its roster."))
