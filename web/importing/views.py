"""The page for importing. Its scripts do the work through the API."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from formcenter.errors import Forbidden
from forms_app.palette import palette
from web.console.base import ConsolePage
from web.importing.kinds import kinds_open_to


class ImportPage(ConsolePage):
    title = pgettext_lazy("page", "Import")
    script = "web/importing/main.js"
    stylesheets = ("web/importing/importing.css",)

    def authorize(self) -> None:
        if not kinds_open_to(self.viewer):
            raise Forbidden("module_forbidden", _("You have no right to import anything."))

    def page_data(self) -> dict[str, object]:
        return super().page_data() | {"kinds": kinds_open_to(self.viewer), "types": palette()}
