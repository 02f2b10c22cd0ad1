from django.utils.translation import gettext_lazy as _

from forms_app.permissions import Ability, may
from identity.directory import is_built_in
from identity.models import School
from identity.models.roles import PLATFORM
from web.console.base import ConsolePage
from web.console.frame import PLATFORM_NAME


class SchoolsPage(ConsolePage):
    """Offers the schools that the person may switch to."""

    title = _("Switch school")
    script = "web/schools/main.js"

    def authorize(self) -> None:
        """Anyone may see their own schools."""

    def page_data(self) -> dict[str, object]:
        schools = dict(self.viewer.profile.schools)
        if anywhere := may(self.viewer, Ability.CROSS_SCHOOLS):
            known = dict(School.objects.order_by("id").values_list("id", "name"))
            schools = {PLATFORM: str(PLATFORM_NAME)} | known | schools
        return super().page_data() | {
            "schools": [{"id": school_id, "name": name} for school_id, name in schools.items()],
            # An external directory may have schools from which nobody has logged in here yet.
            "takesAnyId": anywhere and not is_built_in(),
        }
