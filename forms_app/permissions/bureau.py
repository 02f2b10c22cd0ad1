"""A bureau leader's shares across schools, and how far they reach."""

from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef, Q, QuerySet

from forms_app.models import BureauShare, Form
from forms_app.permissions.shares import Holder
from identity.directory import directory
from identity.models import MembershipRole
from identity.models.roles import PLATFORM, Role
from identity.permissions import Viewer


@dataclass(frozen=True)
class Leader(Holder):
    """A bureau leader with a share across schools."""

    bureau_id: int
    schools: list[int]


def visiting(viewer: Viewer, school_id: int) -> Viewer:
    """As `Viewer.acting_in`, but a bureau leader is let into the schools that a share of theirs names."""
    if school_id != viewer.school_id and bureau_shares_of(viewer).filter(school_id=school_id).exists():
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
    return Q(Exists(bureau_shares_of(viewer).filter(form=OuterRef("form"), school_id=OuterRef("school_id"))))


def leads_a_bureau(viewer: Viewer) -> bool:
    """In any of their schools. The super admin needs no share, and so counts as none."""
    return not viewer.super_admin and any(role == Role.BUREAU for _school, role in viewer.profile.roles)


def works_across_schools(viewer: Viewer) -> bool:
    """Whether the viewer is in their bureau, and has a share across schools."""
    return bureau_shares_of(viewer).filter(bureau_school_id=viewer.school_id).exists()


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
    return list(leaders_in(shares if school_id == PLATFORM else shares.filter(school_id=school_id)).values())


def lapsed_bureau_shares(bureau_id: int) -> QuerySet[BureauShare]:
    return BureauShare.objects.filter(~_holds_the_post(), bureau_school_id=bureau_id)


def leaders_in(shares: QuerySet[BureauShare]) -> dict[tuple[int, int], Leader]:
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


def bureau_shares_of(viewer: Viewer) -> QuerySet[BureauShare]:
    if not leads_a_bureau(viewer):
        return BureauShare.objects.none()  # no query for anyone else
    return _bureau_shares().filter(person=viewer.user_id, form__live=True)


def bureau_shares_here(viewer: Viewer) -> QuerySet[BureauShare]:
    from_bureau = Q() if viewer.names_school else Q(bureau_school_id=viewer.school_id)
    return bureau_shares_of(viewer).filter(Q(school_id=viewer.school_id) | from_bureau)
