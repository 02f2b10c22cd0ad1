from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from access.actions.owners import remove_owner, set_owner
from access.admin.base import FormRowsAdmin
from access.admin.forms import FormAndAppForm
from access.models import Ownership
from access.selectors import visible_owners
from identity.admin.base import EditableAdmin
from identity.admin.editing import ChosenRowsForm
from identity.api.session import viewer_of


class OwnerForm(FormAndAppForm):
    warning = _("The owner reads every answer without a grant: on a platform form, those of all schools.")
    watched = ("app_key",)


class RemoveForm(ChosenRowsForm):
    watched = ("app_key",)


@admin.register(Ownership)
class OwnershipAdmin(FormRowsAdmin, EditableAdmin):  # type: ignore[misc]
    icon, rank = "verified_user", 22
    purpose = _("Name the system that a form belongs to. It may read the answers.")
    list_display = ["form_title", "app_key", "updated_at"]
    list_filter = ["app_key"]
    search_fields = [*FormRowsAdmin.search_fields, "app_key"]
    actions = ["remove"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Ownership]:
        return visible_owners(viewer_of(request)).order_by("-updated_at")

    def edit(self, request: HttpRequest, row: Ownership | None) -> HttpResponse:
        form = OwnerForm(request, row)

        def on_submit(data: dict[str, Any]) -> None:
            if not row or form.differs():
                set_owner(form.viewer, data["form_uuid"], data["app_key"], only_new=not row)

        return self.form_page(request, row or _("Set a form's owner"), form, on_submit)

    @admin.action(description=_("Leave these forms without an owner"), permissions=["change"])
    def remove(self, request: HttpRequest, rows: QuerySet[Ownership]) -> HttpResponse:
        def on_submit(data: dict[str, Any]) -> HttpResponse:
            return self.apply_to_each(request, rows.all(), lambda row: remove_owner(viewer_of(request), row))

        title = _("Leave these forms without an owner")
        return self.confirm_page(request, title, RemoveForm(request, rows), on_submit, rows)
