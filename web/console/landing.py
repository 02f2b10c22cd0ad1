from typing import Any

from django.http import HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from forms_app.permissions import WORKING_ON_FORMS, Ability, may
from identity.directory import is_built_in
from identity.models import School
from identity.permissions import Viewer
from web.console.base import ConsolePage


class HomePage(ConsolePage):
    needs = tuple(Ability)
    title = _("Form Center")
    template_name = "admin/index.html"
    script = "web/home/main.js"
    stylesheets = ("web/home/home.css",)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(works_on_forms=may(self.viewer, *WORKING_ON_FORMS), **kwargs)


def to_first_school(viewer: Viewer) -> HttpResponseRedirect | None:
    """On a new installation, the home pages have nothing to show the super admin yet."""
    if may(viewer, Ability.CROSS_SCHOOLS) and is_built_in() and not School.objects.exists():
        return HttpResponseRedirect(reverse("admin:identity_school_add"))
    return None
