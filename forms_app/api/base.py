from typing import ClassVar

from rest_framework.request import Request

from forms_app.permissions import Ability, require
from identity.api.base import AdminView


class PolicyView(AdminView):
    """For those who have one of `needs` in the school, or on some form. Anyone else learns nothing more."""

    needs: ClassVar[tuple[Ability, ...]]

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        require(self.viewer, *self.needs)
