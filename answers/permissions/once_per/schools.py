"""Who answers for a school, on a form that takes one answer from each.

- Its admins and leaders do, and its delegates: the staff whom an admin names, for as long as they are staff.
- No module right or share lets anyone else answer, and a school that the form does not pick has nobody.
- Each of them reads the school's answer and corrects it, whoever sent it.
"""

from collections.abc import Iterable, Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from answers.models import Delegate, Ledger
from answers.permissions.relations import Relations
from formcenter.errors import Conflict, Forbidden
from forms_app.models import Form
from forms_app.schema.settings import settings_of
from identity.models import Membership, MembershipRole
from identity.models.roles import PLATFORM, STAFF_ROLES, Role
from identity.permissions import Viewer

BY_OFFICE = frozenset({Role.SCHOOL_ADMIN, Role.LEADER})


class NotForSchool(Forbidden):
    def __init__(self) -> None:
        message = _(
            "This form is answered for the whole school, by its admins and leaders "
            "and by the staff whom an admin names."
        )
        super().__init__("not_in_audience", message)


def answers_for_school(relations: Relations, form: Form) -> bool:
    viewer, settings = relations.viewer, settings_of(form)
    if not (settings.per_school and settings.asks_school(viewer.school_id)):
        return False
    return bool(viewer.roles & BY_OFFICE) or form.id in relations.delegated_forms


def answerers(form: Form, school_id: int) -> QuerySet[Membership]:
    """The people for whom `answers_for_school` holds."""
    picked = settings_of(form).schools
    return _answering(form.id).filter(Q(school__in=picked) if picked else Q(), school=school_id)


def have_answerers(ledgers: Sequence[Ledger]) -> list[bool]:
    """Whether each has any `answerers`, given that its form asks its school. In two queries."""
    members = Membership.objects.filter(
        school__in={each.school_id for each in ledgers}, person__is_active=True
    )
    by_office = set(members.filter(_holds(BY_OFFICE)).values_list("school", flat=True))
    delegates = Delegate.objects.filter(
        form__in={each.form.id for each in ledgers}, member__in=members.filter(_holds(STAFF_ROLES))
    )
    named = set(delegates.values_list("form", "member__school"))
    return [each.school_id in by_office or (each.form.id, each.school_id) in named for each in ledgers]


def bureaus_among(school_ids: Iterable[int]) -> set[int]:
    """The directory lists a bureau as a school, whose staff are bureau leaders."""
    leaders = Membership.objects.filter(_holds(frozenset({Role.BUREAU})), school__in=school_ids)
    return set(leaders.values_list("school", flat=True))


def person_answers_for_school() -> Exists:
    """A condition on rows with a `person`, a `school_id` and a `form` that takes one answer from each."""
    people = _answering(OuterRef(OuterRef("form")))
    return Exists(people.filter(person=OuterRef("person"), school=OuterRef("school_id")))


def delegates_of(form: Form, school_id: int) -> QuerySet[Membership]:
    return staff_of(school_id).filter(_is_delegate(form.id))


def staff_of(school_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(_holds(STAFF_ROLES), school=school_id, person__is_active=True)


def may_name_delegates(viewer: Viewer) -> bool:
    return viewer.is_admin and viewer.school_id != PLATFORM


def require_may_name_delegates(viewer: Viewer, form: Form) -> None:
    viewer.require_admin()
    settings = settings_of(form)
    if not settings.per_school:
        raise Conflict("not_per_school", _("This form does not take one answer for each school."))
    if not may_name_delegates(viewer):
        raise Forbidden("school_required", _("An answer belongs to a school. Switch to one first."))


def _answering(form: int | OuterRef) -> QuerySet[Membership]:
    may_answer = _holds(BY_OFFICE) | (_holds(STAFF_ROLES) & _is_delegate(form))
    return Membership.objects.filter(may_answer, person__is_active=True)


def _holds(roles: frozenset[Role]) -> Exists:
    return Exists(MembershipRole.objects.filter(membership=OuterRef("id"), role__in=roles))


def _is_delegate(form: int | OuterRef) -> Exists:
    return Exists(Delegate.objects.filter(form=form, member=OuterRef("id")))
