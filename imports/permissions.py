"""What a person may import. Each importer asks the policy of what it writes."""

from django.utils.translation import gettext as _

from formcenter.errors import Forbidden
from identity.permissions import Viewer
from imports.importers.registry import IMPORTERS


def permitted_kinds(viewer: Viewer) -> list[str]:
    return [name for name, importer in IMPORTERS.items() if importer.is_open_to(viewer)]


def no_right_to_import() -> Forbidden:
    return Forbidden("module_forbidden", _("You have no right to import anything."))
