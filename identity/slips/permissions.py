"""For whom someone may make a slip. Whoever holds the paper can become that person, its maker included."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet

from formcenter.db.chunks import chunks
from formcenter.db.keyed import KeyedExists
from identity.actions.snapshot import in_other_school, may_manage_account
from identity.models import ClassMember, Guardianship, Membership, MembershipRole
from identity.models.roles import Role
from identity.permissions import Viewer
from identity.selectors.login_modes import uses_passwords
from identity.selectors.rosters import members
from identity.selectors.slips import classes_for_slips


def open_to_slips(viewer: Viewer, user_ids: Collection[int]) -> dict[int, Membership]:
    """Those of them for whom the viewer may make one now. It is asked again when a slip is used."""
    if not uses_passwords():
        return {}
    # Nobody makes their own: an open tab would then do in place of the current password.
    people = members(viewer.school_id).exclude(person=viewer.user_id).select_related("person")
    people = people if viewer.administers else _new_to_her_classes(viewer, people)
    return {
        member.person_id: member
        for some in chunks(list(user_ids))
        for member in people.filter(person__in=some).annotate(elsewhere=in_other_school(viewer.school_id))
        if may_manage_account(viewer, member.elsewhere, member.person.super_admin)
        and (viewer.administers or not (member.modules or member.sees_all))
    }


def _new_to_her_classes(viewer: Viewer, people: QuerySet[Membership]) -> QuerySet[Membership]:
    """Pupils and guardians who have never logged in, with no other role and no child in another class."""
    hers = list(classes_for_slips(viewer).values_list("id", flat=True))
    pupils = ClassMember.objects.filter(school_class__in=hers, teaches=False).values("person")
    wards = Guardianship.objects.filter(guardian=OuterRef("person"))
    roles = MembershipRole.objects.filter(membership=OuterRef("id"))
    return people.filter(
        Q(person__in=pupils) | KeyedExists(wards.filter(pupil__in=pupils, pupil__is_active=True)),
        ~KeyedExists(wards.exclude(pupil__in=pupils)),
        ~Exists(roles.exclude(role__in=[Role.STUDENT, Role.PARENT])),
        person__has_logged_in=False,
    )
