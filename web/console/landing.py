from django.http import HttpResponseRedirect
from django.urls import reverse

from forms_app.permissions import Ability, may
from identity.directory import is_built_in
from identity.models import School
from identity.permissions import Viewer


def to_first_school(viewer: Viewer) -> HttpResponseRedirect | None:
    """On a new installation, the home pages have nothing to show the super admin yet."""
    if may(viewer, Ability.CROSS_SCHOOLS) and is_built_in() and not School.objects.exists():
        return HttpResponseRedirect(reverse("admin:identity_school_add"))
    return None
