"""What a person may do with one form."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext as _

from formcenter.errors import Forbidden
from forms_app.models import Access, Form
from forms_app.permissions.abilities import (
    BY_SHARE,
    ON_A_FORM,
    ON_ANSWERS,
    Abilities,
    Ability,
    may_change,
    refusal_without,
    require_may_change,
    school_wide,
)
from forms_app.permissions.bureau import Leader, bureau_shares_of, leaders_in, viewer_in
from forms_app.permissions.picked_schools import asks_school, require_asked_school
from forms_app.permissions.shares import Holder, share_holders
from identity.models import School
from identity.models.roles import PLATFORM
from identity.permissions import Viewer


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
        raise refusal_without(any_of[0])


def rights_on(viewer: Viewer, form: Form) -> FormRights:
    return rights_on_each(viewer, [form])[0]


def rights_on_each(viewer: Viewer, forms: Collection[Form]) -> list[FormRights]:
    holders = share_holders(() if viewer.is_guest else forms, viewer.school_id)
    as_leader = leaders_in(bureau_shares_of(viewer).filter(form__in=forms))
    return [
        FormRights(viewer, form, holders[form.id], as_leader.get((form.id, viewer.user_id))) for form in forms
    ]


def schools_covered(viewer: Viewer, form: Form) -> list[int] | None:
    """The schools whose answers the viewer works on together. None for just the viewer's school."""
    return rights_on(viewer, form).schools_covered
