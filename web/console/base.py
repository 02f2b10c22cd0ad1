"""What every page of the console starts from."""

from typing import Any, ClassVar

from django.contrib import admin
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.csrf import get_token
from django.utils.functional import Promise
from django.views.generic import TemplateView

from identity.roles import Module
from identity.session import viewer_of
from identity.viewer import Viewer


class ConsolePage(TemplateView):
    """The console's frame around `script`, for those who may open one of `modules`."""

    template_name = "console/page.html"
    modules: ClassVar[tuple[Module, ...]]
    title: ClassVar[str | Promise]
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
        self.viewer.require(*self.modules)

    def page_data(self) -> dict[str, object]:
        """What the script is told at the start, as `pageData`."""
        held = {
            "create": self.viewer.may_open(Module.FORMS),
            "count": self.viewer.may_open(Module.DATA, Module.STATS),
            "read": self.viewer.may_open(Module.DATA),
            "crossSchools": self.viewer.super_admin,
        }
        return {
            "userId": self.viewer.user_id,
            "schId": self.viewer.school_id,
            "abilities": [name for name, is_held in held.items() if is_held],
        }

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return admin.site.each_context(self.request) | super().get_context_data(title=self.title, **kwargs)
