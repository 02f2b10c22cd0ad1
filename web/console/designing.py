"""The pages for forms, dictionaries and quick apps. Their scripts do the work through the API."""

from io import BytesIO
from uuid import UUID

import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from formcenter.api.public_urls import public_url
from forms_app.fields.palette import palette
from forms_app.models import DEFAULT_APP_CODE
from forms_app.permissions import AUTHORING, Ability
from forms_app.selectors.authoring import visible_form
from identity.api.session import viewer_of
from web.console.base import ConsolePage


class FormsPage(ConsolePage):
    needs = AUTHORING
    title = _("Forms")
    script = "web/form_list/main.js"
    stylesheets = ("web/form_list/form_list.css",)


class DesignerPage(ConsolePage):
    title = _("Forms")
    template_name = "console/designer.html"
    script = "web/designer/main.js"
    stylesheets = ("web/form/form.css", "web/designer/designer.css", "web/lib/console/options/options.css")

    def authorize(self) -> None:
        self.form = visible_form(self.viewer, self.kwargs["uuid"])

    def page_data(self) -> dict[str, object]:
        return super().page_data() | {
            "formUuid": self.form.uuid.hex,
            "link": _fill_link(self.request, self.form.uuid),
            "defaultAppCode": DEFAULT_APP_CODE,
            "timeZone": settings.TIME_ZONE,
            "types": palette(),
        }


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


@require_safe
def qr_code(request: HttpRequest, uuid: UUID) -> HttpResponse:
    form = visible_form(viewer_of(request), uuid)
    picture = BytesIO()
    segno.make_qr(_fill_link(request, form.uuid), error="m").save(picture, kind="png", scale=16)
    return HttpResponse(picture.getvalue(), content_type="image/png")


def _fill_link(request: HttpRequest, uuid: UUID) -> str:
    """The link uses the uuid: a code may later mean another form, and a printed link cannot be changed."""
    return public_url(request, reverse("fill-by-uuid", args=[uuid]))
