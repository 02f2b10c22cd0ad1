from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from unfold.sites import UnfoldAdminSite

from formcenter.errors import Forbidden
from forms_app.permissions import may_open_console
from identity.api.session import viewer_of
from web.console.landing import HomePage, to_first_school


class ConsoleSite(UnfoldAdminSite):
    """The Django admin, with the API's rights: `is_staff` and model permissions are not used."""

    def has_permission(self, request: HttpRequest) -> bool:
        return may_open_console(viewer_of(request))

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return to_first_school(viewer_of(request)) or HomePage.as_view()(request)

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Leaves out the lists that Django's own apps bring, such as groups: they know nothing of schools."""
        from identity.admin.base import ConsoleAdmin  # that package registers its lists with this site

        if admin_class and issubclass(admin_class, ConsoleAdmin):
            super().register(model_or_iterable, admin_class, **options)

    def get_urls(self) -> list[Any]:
        """Drops Django's `r/<type>/<id>/`, which fetches any row of any table without a permission check."""
        return [url for url in super().get_urls() if getattr(url, "name", None) != "view_on_site"]

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        """Refuses outright. Django would redirect to the login, which would only redirect back here."""
        protected = super().admin_view(view, cacheable)

        @wraps(protected)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if not self.has_permission(request):
                raise Forbidden("console_forbidden", _("You have no right to any part of the console."))
            return protected(request, *args, **kwargs)

        return guarded
