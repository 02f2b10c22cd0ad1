from django.utils.translation import gettext_lazy as _

from forms_app.permissions import Ability
from web.console.base import ConsolePage


class GuidePage(ConsolePage):
    """The teachers' guide, in Chinese only, for anyone who may open the console."""

    needs = tuple(Ability)
    title = _("Teachers' guide (Chinese)")
    template_name = "console/guide.html"
    stylesheets = ("web/guide/guide.css",)
