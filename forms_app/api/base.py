from typing import ClassVar

from rest_framework.request import Request

from forms_app.permissions import ON_ANSWERS, Ability, require, visiting
from identity.api.base import AdminView
from identity.permissions import Viewer


class PolicyView(AdminView):
    """For those who have one of `needs` in the school, or on some form. Anyone else learns nothing more."""

    needs: ClassVar[tuple[Ability, ...]]

    def acting(self, viewer: Viewer, school_id: int | None) -> Viewer:
        """Only a call about a form's answers lets a bureau leader into another school."""
        if school_id is not None and ON_ANSWERS.issuperset(self.needs):
            return visiting(viewer, school_id)
        return viewer.acting_in(school_id)

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        require(self.viewer, *self.needs)
