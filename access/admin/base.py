from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext_lazy as _

from access.admin.forms import title_of
from formcenter.errors import Refusal
from identity.admin.base import ConsoleAdmin
from identity.api.session import viewer_of
from identity.models.roles import PLATFORM


class FormRowsAdmin(ConsoleAdmin):
    """Lists rows that belong to forms: those of the current school, or of all schools on the platform."""

    search_fields = ["form__name", "form__code"]
    show_facets = admin.ShowFacets.NEVER

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        every_school = viewer_of(request).school_id == PLATFORM
        return [column for column in self.list_display if every_school or column != "school_id"]

    @admin.display(description=_("Form"), ordering="form__name")
    def form_title(self, row: Any) -> str:
        return title_of(row.form)

    def apply_to_each(
        self, request: HttpRequest, rows: Iterable[Any], change: Callable[[Any], object]
    ) -> HttpResponse:
        """A row that is refused gets an error message, and the other rows are still changed."""
        changed = 0
        for row in rows:
            try:
                change(row)
                changed += 1
            except Refusal as refusal:
                self.message_user(request, f"{row} — {refusal.message}", "error")
        self.message_user(
            request, _("Changed: %(count)d.") % {"count": changed}, "success" if changed else "warning"
        )
        return HttpResponseRedirect(self.list_url())
