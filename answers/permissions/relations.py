from functools import cached_property
from uuid import UUID

from answers.models import Delegate
from forms_app.permissions import Ability, forms_shared_with
from identity.models.roles import STAFF_ROLES
from identity.permissions import Viewer
from identity.selectors import rosters
from identity.selectors.classes import children_of, classes_taught_by, pupils_taught_by, pupils_with_teachers


class Relations:
    """One person's children, classes and handled forms in a school. Each is looked up once, for all forms."""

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
    def with_teachers(self) -> set[int]:
        return set(pupils_with_teachers(self.viewer.school_id).filter(person__in=self.family))

    @cached_property
    def roles(self) -> dict[int, set[int]]:
        return rosters.roles_by_member(self.viewer.school_id, self.family)

    @cached_property
    def pupils(self) -> list[int]:
        return sorted(pupils_taught_by(self.viewer.user_id, self.viewer.school_id))

    @cached_property
    def classes_taught(self) -> set[UUID]:
        return set(classes_taught_by(self.viewer.user_id, self.viewer.school_id))

    @cached_property
    def handled_forms(self) -> set[int]:
        return set(forms_shared_with(self.viewer, Ability.HANDLE))

    @cached_property
    def delegated_forms(self) -> set[int]:
        """Those that an admin has named this person to answer for the school."""
        if self.viewer.roles.isdisjoint(STAFF_ROLES):
            return set()
        own = Delegate.objects.filter(
            member__person=self.viewer.user_id, member__school=self.viewer.school_id
        )
        return set(own.values_list("form", flat=True))
