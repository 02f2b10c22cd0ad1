"""The pages for forms, dictionaries and quick apps. Their scripts do the work through the API."""

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from forms_app.fields.palette import palette
from forms_app.permissions import AUTHORING, WORKING_ON_FORMS, Ability
from web.console.base import ConsolePage
from web.console.place import QUESTIONS, SHARING, FormPage


class FormsPage(ConsolePage):
    needs = WORKING_ON_FORMS
    title = _("Forms")
    script = "web/form_list/main.js"
    stylesheets = ("web/form_list/form_list.css",)


class DesignerPage(FormPage):
    """Its script also draws the settings tab."""

    tab = QUESTIONS
    template_name = "console/designer.html"
    script = "web/designer/main.js"
    stylesheets = ("web/form/form.css", "web/designer/designer.css", "web/lib/console/options/options.css")

    def page_data(self) -> dict[str, object]:
        return super().page_data() | {"timeZone": settings.TIME_ZONE, "types": palette()}


class SharingPage(FormPage):
    tab = SHARING
    script = "web/sharing/main.js"
    stylesheets = ("web/sharing/sharing.css",)


class PreviewPage(ConsolePage):
    """What the designer's phone shows: the fill page's styles and renderer, and no data of its own."""

    needs = AUTHORING
    title = _("Preview")
    template_name = "console/preview.html"


class DictionariesPage(ConsolePage):
    needs = (Ability.MANAGE_DICTIONARIES,)
    title = _("Dictionaries")
    script = "web/dictionaries/main.js"
    stylesheets = ("web/lib/console/options/options.css", "web/dictionaries/dictionaries.css")


class QuickAppsPage(ConsolePage):
    needs = (Ability.ADMINISTER,)
    title = _("Quick apps")
    script = "web/quick_apps/main.js"
