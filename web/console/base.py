"""The base class of the console's pages."""

from typing import Any, ClassVar

from django.contrib import admin
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.csrf import get_token
from django.utils.functional import Promise
from django.views.generic import TemplateView

from forms_app.permissions import Ability, abilities_anywhere, require, works_across_schools
from identity.api.session import viewer_of
from identity.permissions import Viewer


class ConsolePage(TemplateView):
    """The console's layout around `script`, for people who have one of the abilities in `needs`."""

    template_name = "console/page.html"
    needs: ClassVar[tuple[Ability, ...]]
    title: ClassVar[str | Promise] = ""
    script: ClassVar[str] = ""
    """The static path of the ES module that fills `#app`."""
    libraries: ClassVar[tuple[str, ...]] = ()
    """Classic scripts that run before it."""
    stylesheets: ClassVar[tuple[str, ...]] = ()
    viewer: Viewer

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.viewer = viewer_of(request)
        self.authorize()
        get_token(request)  # sets the cookie that the page's writes need
        return super().dispatch(request, *args, **kwargs)

    def authorize(self) -> None:
        require(self.viewer, *self.needs)

    def page_data(self) -> dict[str, object]:
        """The data that the script starts with, as `pageData`."""
        return {
            "userId": self.viewer.user_id,
            "schId": self.viewer.school_id,
            "acrossSchools": works_across_schools(self.viewer),
            "abilities": sorted(abilities_anywhere(self.viewer)),
        }

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return admin.site.each_context(self.request) | super().get_context_data(title=self.title, **kwargs)
