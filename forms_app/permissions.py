"""The policy for forms: what a person may do in a school, and with one form.

Two things give abilities, and they add up:

- A module right gives its abilities on every form of the school (`BY_MODULE`). A school admin with the right
  to answers may also share any form, and erase.
- A share gives its abilities on one form (`BY_SHARE`), for as long as its holder is staff of the school.
  A bureau leader's share of a platform form gives them in the schools that it names, while they hold that
  post. From their bureau they work in all of those at once, and their rights in the bureau add nothing.

A school that a platform form does not pick gets nothing on it from either.

Three rules limit design:

- Only the super admin designs the platform's forms.
- A form with a manager is designed by its managers and by school admins with the right to forms.
- Someone who may create only class forms must limit a roster to the classes that they teach, and cannot
  make a form rate teachers.

`answers.permissions` decides which answers an ability covers.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from formcenter.db.prepared import prepared
from formcenter.errors import Forbidden
from forms_app.models import Access, BureauShare, Form, Share
from forms_app.schema.settings import FormSettings, Roster, settings_of
from identity.directory import directory
from identity.models import MembershipRole, School
from identity.models.roles import PLATFORM, STAFF_ROLES, Module, Role
from identity.permissions import AdminOnly, SuperAdminOnly, Viewer
from identity.selectors.classes import classes_taught_by, pupils_taught_by


class Ability(StrEnum):
    # With one form
    COUNT = "count"
    READ = "read"
    REVEAL = "reveal"
    HANDLE = "handle"
    VIEW = "view"
    """Look at its questions, and copy them."""
    DESIGN = "design"
    SHARE = "share"
    # In a school
    CREATE = "create"
    CREATE_FOR_CLASSES = "createForClasses"
    MANAGE_DICTIONARIES = "keepDictionaries"
    ERASE = "erase"
    ADMINISTER = "administer"
    CROSS_SCHOOLS = "crossSchools"


Abilities = frozenset[Ability]

ON_ANSWERS = frozenset({Ability.COUNT, Ability.READ, Ability.REVEAL, Ability.HANDLE})
ON_A_FORM = ON_ANSWERS | {Ability.VIEW, Ability.DESIGN, Ability.SHARE}
CREATING = (Ability.CREATE, Ability.CREATE_FOR_CLASSES)
AUTHORING = (Ability.VIEW, *CREATING)
WORKING_ON_FORMS = (*AUTHORING, Ability.COUNT)

BY_MODULE: Mapping[Module, Abilities] = {
    Module.STATS: frozenset({Ability.COUNT}),
    Module.DATA: ON_ANSWERS,
    Module.FORMS: frozenset({Ability.VIEW, Ability.DESIGN, Ability.CREATE}),
    Module.CLASS_FORMS: frozenset({Ability.CREATE_FOR_CLASSES}),
    Module.DICTS: frozenset({Ability.MANAGE_DICTIONARIES}),
}
BY_SHARE: Mapping[str, Abilities] = {
    Access.COUNT: frozenset({Ability.COUNT}),
    Access.READ: frozenset({Ability.COUNT, Ability.READ}),
    Access.HANDLE: ON_ANSWERS,
    Access.MANAGE: ON_A_FORM,
}


# In a school


def school_wide(viewer: Viewer) -> Abilities:
    abilities = set[Ability]().union(*(BY_MODULE[module] for module in viewer.rights.modules))
    if viewer.is_admin:
        abilities.add(Ability.ADMINISTER)
    if viewer.is_admin and Ability.HANDLE in abilities:
        abilities |= {Ability.SHARE, Ability.ERASE}
    if viewer.super_admin:
        abilities.add(Ability.CROSS_SCHOOLS)
    return frozenset(abilities)


def abilities_anywhere(viewer: Viewer) -> Abilities:
    """In the school, or on at least one form. A deleted form counts for its manager, who may restore it."""
    shares = _shares_of(viewer).filter(Q(form__live=True) | Q(access=Access.MANAGE))
    levels = {
        *shares.values_list("access", flat=True).distinct(),
        *_bureau_shares_here(viewer).values_list("access", flat=True).distinct(),
    }
    return school_wide(viewer).union(*(BY_SHARE[access] for access in levels))


def may(viewer: Viewer, *any_of: Ability) -> bool:
    """Whether a page or an endpoint is open at all. An action on a form must also check `rights_on`."""
    if not school_wide(viewer).isdisjoint(any_of):
        return True
    return not ON_A_FORM.isdisjoint(any_of) and not abilities_anywhere(viewer).isdisjoint(any_of)


def require(viewer: Viewer, *any_of: Ability) -> None:
    if not may(viewer, *any_of):
        raise _lacking(any_of[0])


def may_open_console(viewer: Viewer) -> bool:
    return may(viewer, *Ability)


def may_change(viewer: Viewer, school_id: int) -> bool:
    """Whether the viewer may change that school's rows. Only the super admin changes the platform's."""
    return school_id != PLATFORM or viewer.super_admin


def require_may_change(viewer: Viewer, school_id: int) -> None:
    if not may_change(viewer, school_id):
        raise Forbidden(
            "platform_read_only", _("Only the super admin may change what the platform provides.")
        )


def forms_open_to(viewer: Viewer, ability: Ability) -> Q:
    """A condition on the school's and the platform's forms."""
    require(viewer, ability, *(CREATING if ability is Ability.VIEW else ()))
    if viewer.super_admin:
        return Q()
    here = Q() if ability in school_wide(viewer) else Q(id__in=forms_shared_with(viewer, ability))
    as_leader = _bureau_shares_here(viewer).filter(access__in=_levels_with(ability))
    return (here & asking_school(viewer)) | Q(id__in=as_leader.values("form"))


def asks_school(viewer: Viewer, form: Form) -> bool:
    """A school that a platform form does not pick has no sight of it."""
    return form.school_id != PLATFORM or viewer.super_admin or settings_of(form).asks_school(viewer.school_id)


def asking_school(viewer: Viewer) -> Q:
    """`asks_school` as a condition on forms."""
    if viewer.super_admin:
        return Q()
    picks = Q(school_id=PLATFORM, settings__regex=r'"schools":\[[0-9]')
    return ~picks | Q(settings__regex=rf'"schools":\[([0-9]+,)*{viewer.school_id}(,|\])')


def require_asked_school(viewer: Viewer, form: Form) -> None:
    if not asks_school(viewer, form):
        raise Forbidden("not_in_audience", _("This form is not meant for your school."))


# With one form


@dataclass(frozen=True)
class Holder:
    """Someone with a share."""

    user_id: int
    name: str
    access: str

    def may(self, ability: Ability) -> bool:
        return ability in BY_SHARE[self.access]


@dataclass(frozen=True)
class Leader(Holder):
    """A bureau leader with a share across schools."""

    bureau_id: int
    schools: list[int]


@dataclass(frozen=True)
class FormRights:
    viewer: Viewer
    form: Form
    holders: Collection[Holder]
    """Everyone in the viewer's school who has a share of the form."""
    as_leader: Leader | None = None
    """The viewer's own share across schools."""

    @property
    def spans_schools(self) -> bool:
        """Whether the viewer works on the answers of several schools together."""
        viewer = self.viewer
        if viewer.super_admin:
            return viewer.school_id == self.form.school_id == PLATFORM
        return (
            bool(self.as_leader and self.as_leader.bureau_id == viewer.school_id) and not viewer.names_school
        )

    @property
    def schools_covered(self) -> list[int] | None:
        """None for just the viewer's school."""
        if not self.spans_schools:
            return None
        if self.as_leader:
            return self.as_leader.schools
        return list(School.objects.order_by("id").values_list("id", flat=True))

    def in_school(self, school_id: int) -> "FormRights":
        """For one of the schools that these rights span."""
        return FormRights(viewer_in(self.viewer, school_id), self.form, (), self.as_leader)

    @property
    def managers(self) -> list[Holder]:
        return [holder for holder in self.holders if holder.access == Access.MANAGE]

    @property
    def by_share(self) -> Abilities:
        own = [holder for holder in self.holders if holder.user_id == self.viewer.user_id]
        if not asks_school(self.viewer, self.form):
            own = []
        if self.as_leader and self.spans_schools:
            own = [self.as_leader]
        elif self.as_leader and self.viewer.school_id in self.as_leader.schools:
            own.append(self.as_leader)
        return frozenset[Ability]().union(*(BY_SHARE[holder.access] for holder in own))

    @property
    def by_module(self) -> Abilities:
        if not asks_school(self.viewer, self.form):
            return frozenset()
        abilities = school_wide(self.viewer) & ON_A_FORM
        if self.as_leader and self.spans_schools:
            abilities -= ON_ANSWERS
        is_managed = self.managers and not self.viewer.is_admin
        if is_managed or not may_change(self.viewer, self.form.school_id):
            return abilities - {Ability.DESIGN}
        return abilities

    @property
    def abilities(self) -> Abilities:
        return self.by_module | self.by_share

    def require(self, *any_of: Ability) -> None:
        if not self.abilities.isdisjoint(any_of):
            return
        if any_of[0] is Ability.DESIGN and Ability.VIEW in self.abilities:
            require_may_change(self.viewer, self.form.school_id)
            raise Forbidden("not_a_manager", _("Only the form's managers and school admins may change it."))
        if self.by_share:
            raise Forbidden("module_forbidden", _("Your share of this form does not allow this."))
        require_asked_school(self.viewer, self.form)
        raise _lacking(any_of[0])


def rights_on(viewer: Viewer, form: Form) -> FormRights:
    return rights_on_each(viewer, [form])[0]


def rights_on_each(viewer: Viewer, forms: Collection[Form]) -> list[FormRights]:
    holders = share_holders(() if viewer.is_guest else forms, viewer.school_id)
    as_leader = _leaders(_bureau_shares_of(viewer).filter(form__in=forms))
    return [
        FormRights(viewer, form, holders[form.id], as_leader.get((form.id, viewer.user_id))) for form in forms
    ]


# Shares


def share_holders(forms: Iterable[Form], school_id: int) -> Mapping[int, list[Holder]]:
    """By form id, in one query."""
    holders = defaultdict(list)
    for form_id, *holder in _holder_rows(Q(form__in=forms), school_id):
        holders[form_id].append(Holder(*holder))
    return holders


def holders_of(form: Form, school_id: int) -> list[Holder]:
    return [Holder(*holder) for _form, *holder in _holder_rows_of(form.id, school_id)]


@prepared(True, 1, *STAFF_ROLES)
def _holder_rows_of(form_id: int, school_id: int) -> QuerySet[Share, Any]:
    return _holder_rows(Q(form=form_id), school_id)


def _holder_rows(forms: Q, school_id: int) -> QuerySet[Share, Any]:
    shares = _shares_in(school_id).filter(forms).order_by("member__person")
    return shares.values_list("form", "member__person", "member__person__name", "access")


def forms_shared_with(viewer: Viewer, ability: Ability) -> QuerySet[Share, int]:
    """As a member of the school's staff."""
    return _shares_of(viewer).filter(access__in=_levels_with(ability)).values_list("form", flat=True)


def _levels_with(ability: Ability) -> list[str]:
    return [access for access, abilities in BY_SHARE.items() if ability in abilities]


def left_without_manager(school_id: int) -> Q:
    """A condition on forms."""
    managed = _shares_in(school_id).filter(access=Access.MANAGE).values("form")
    return Q(had_manager=True) & ~Q(id__in=managed)


def share_levels(form: Form) -> list[Access]:
    """A platform form has no manager: a school can share only its own answers to it."""
    return [access for access in Access if access != Access.MANAGE or form.school_id != PLATFORM]


def may_hold_share(user_id: int, school_id: int) -> bool:
    profile = directory().profile(user_id)
    return bool(profile and school_id in profile.schools and profile.roles_in(school_id) & STAFF_ROLES)


def _shares_in(school_id: int) -> QuerySet[Share]:
    is_staff = Exists(MembershipRole.objects.filter(membership=OuterRef("member"), role__in=STAFF_ROLES))
    return Share.objects.filter(is_staff, member__school=school_id, member__person__is_active=True)


def _shares_of(viewer: Viewer) -> QuerySet[Share]:
    if viewer.roles.isdisjoint(STAFF_ROLES):
        return Share.objects.none()  # no query for pupils and parents
    return _shares_in(viewer.school_id).filter(member__person=viewer.user_id)


# Shares across schools


def schools_covered(viewer: Viewer, form: Form) -> list[int] | None:
    """The schools whose answers the viewer works on together. None for just the viewer's school."""
    return rights_on(viewer, form).schools_covered


def visiting(viewer: Viewer, school_id: int) -> Viewer:
    """As `Viewer.acting_in`, but a bureau leader is let into the schools that a share of theirs names."""
    if school_id != viewer.school_id and _bureau_shares_of(viewer).filter(school_id=school_id).exists():
        return viewer_in(viewer, school_id)
    return viewer.acting_in(school_id)


def viewer_in(viewer: Viewer, school_id: int) -> Viewer:
    """For a row that was found `within_reach`. In another school, only a share gives anything."""
    if school_id == viewer.school_id or viewer.super_admin:
        return viewer.acting_in(school_id)
    return replace(viewer, school_id=school_id, names_school=True, is_guest=True)


def within_reach(viewer: Viewer) -> Q:
    """A condition on rows with a `form` and a `school_id`: where to look for what the viewer may open."""
    here = Q(school_id=viewer.school_id)
    if viewer.super_admin and viewer.school_id == PLATFORM:
        return here | Q(form__school_id=PLATFORM)
    if not leads_a_bureau(viewer) or (viewer.names_school and not viewer.is_guest):
        return here
    return here & shared_across(viewer) if viewer.is_guest else here | shared_across(viewer)


def shared_across(viewer: Viewer) -> Q:
    """The same kind of condition: what the viewer's shares as a bureau leader name."""
    return Q(Exists(_bureau_shares_of(viewer).filter(form=OuterRef("form"), school_id=OuterRef("school_id"))))


def leads_a_bureau(viewer: Viewer) -> bool:
    """In any of their schools. The super admin needs no share, and so counts as none."""
    return not viewer.super_admin and any(role == Role.BUREAU for _school, role in viewer.profile.roles)


def works_across_schools(viewer: Viewer) -> bool:
    """Whether the viewer is in their bureau, and has a share across schools."""
    return _bureau_shares_of(viewer).filter(bureau_school_id=viewer.school_id).exists()


def bureau_of(user_id: int) -> int | None:
    """The school in which someone is a bureau leader. This calls the directory."""
    profile = directory().profile(user_id)
    if profile is None or profile.super_admin:
        return None
    return next((school for school in profile.schools if Role.BUREAU in profile.roles_in(school)), None)


def leaders_of(form: Form, school_id: int) -> list[Leader]:
    """Those whose share names that school, which is not told of the others. For the platform, all."""
    if form.school_id != PLATFORM:
        return []
    shares = _bureau_shares().filter(form=form)
    return list(_leaders(shares if school_id == PLATFORM else shares.filter(school_id=school_id)).values())


def lapsed_bureau_shares(bureau_id: int) -> QuerySet[BureauShare]:
    return BureauShare.objects.filter(~_holds_the_post(), bureau_school_id=bureau_id)


def _leaders(shares: QuerySet[BureauShare]) -> dict[tuple[int, int], Leader]:
    """By form and person."""
    leaders: dict[tuple[int, int], Leader] = {}
    rows = shares.values_list("form", "school_id", "person", "person__name", "access", "bureau_school_id")
    for form_id, school_id, person, name, access, bureau_id in rows.order_by("person", "school_id"):
        leader = leaders.setdefault((form_id, person), Leader(person, name, access, bureau_id, []))
        leader.schools.append(school_id)
    return leaders


def _holds_the_post() -> Exists:
    post = {"membership__person": OuterRef("person"), "membership__school": OuterRef("bureau_school_id")}
    return Exists(MembershipRole.objects.filter(role=Role.BUREAU, membership__person__is_active=True, **post))


def _bureau_shares() -> QuerySet[BureauShare]:
    return BureauShare.objects.filter(_holds_the_post())


def _bureau_shares_of(viewer: Viewer) -> QuerySet[BureauShare]:
    if not leads_a_bureau(viewer):
        return BureauShare.objects.none()  # no query for anyone else
    return _bureau_shares().filter(person=viewer.user_id, form__live=True)


def _bureau_shares_here(viewer: Viewer) -> QuerySet[BureauShare]:
    from_bureau = Q() if viewer.names_school else Q(bureau_school_id=viewer.school_id)
    return _bureau_shares_of(viewer).filter(Q(school_id=viewer.school_id) | from_bureau)


# Class forms


def is_limited_to_classes(viewer: Viewer) -> bool:
    """Such a person asks only their own pupils, and gets a random code, so as to shadow no platform form."""
    return Ability.CREATE not in school_wide(viewer)


def own_classes(viewer: Viewer) -> set[UUID]:
    return set(classes_taught_by(viewer.user_id, viewer.school_id))


def require_allowed_roster(viewer: Viewer, roster: Roster | None) -> None:
    if not is_limited_to_classes(viewer):
        return
    pupils = pupils_taught_by(viewer.user_id, viewer.school_id)
    if not (roster and roster.classes <= own_classes(viewer) and roster.people.issubset(pupils)):
        message = _("Your form can go only to classes that you teach. Choose at least one, and no other.")
        raise Forbidden("outside_classes", message)


def require_allowed_targets(viewer: Viewer, settings: FormSettings) -> None:
    """A form's manager reads its answers, and these would be about their colleagues."""
    if settings.per_teacher and is_limited_to_classes(viewer):
        message = _("A class form cannot rate teachers. That needs the right to the module “%(module)s”.")
        raise Forbidden("rates_teachers", message % {"module": Module.FORMS.label})


def _lacking(ability: Ability) -> Forbidden:
    match ability:
        case Ability.SHARE:
            message = _(
                "Only the form's managers, and school admins with the right to answers, may share it."
            )
            return Forbidden("not_a_manager", message)
        case Ability.ERASE:
            message = _("Only a school admin with the right to answers may erase people.")
            return Forbidden("admin_only", message)
        case Ability.ADMINISTER:
            return AdminOnly()
        case Ability.CROSS_SCHOOLS:
            return SuperAdminOnly()
    module = next(module for module, abilities in BY_MODULE.items() if ability in abilities)
    if ability in ON_A_FORM:
        message = _("This needs a share from the form's manager, or the right to the module “%(module)s”.")
    else:
        message = _("You have no right to the module “%(module)s”.")
    return Forbidden("module_forbidden", message % {"module": module.label})


@dataclass(frozen=True)
class Permit:
    """Proof that an app may read one school's answers to a form.

    Only `access` makes one and `answers` takes it, so the two need not know each other.
    """

    form: Form
    school_id: int
