from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from access.actions.grants import grant_access, revoke_access
from access.admin.base import FormRowsAdmin
from access.admin.forms import FormAndAppForm
from access.models import Grant
from access.selectors import visible_grants
from formcenter.api.serializers import MAX_ID
from identity.admin.base import EditableAdmin
from identity.admin.forms import ActionForm
from identity.api.session import viewer_of
from identity.models.roles import PLATFORM


class GrantForm(FormAndAppForm):
    school_id = forms.IntegerField(label=_("School id"), min_value=1, max_value=MAX_ID)
    read_allowed = forms.BooleanField(
        label=_("May read"), required=False, help_text=_("Every answer and file of this school, unmasked.")
    )
    subscribe_allowed = forms.BooleanField(
        label=_("May subscribe"), required=False, help_text=_("Is told of each change by webhook.")
    )


class WithholdingForm(ActionForm):
    warning = _("Webhooks that have not been sent yet are withheld. They can be replayed under a new grant.")


@admin.register(Grant)
class GrantAdmin(FormRowsAdmin, EditableAdmin):  # type: ignore[misc]
    icon, rank = "vpn_key", 20
    purpose = _("Let another system read a form's answers, or hear of new ones.")
    list_display = [
        *("form_title", "school_id", "app_key"),
        *("read_allowed", "subscribe_allowed", "enabled", "version", "updated_at"),
    ]
    list_filter = ["enabled", "app_key"]
    search_fields = [*FormRowsAdmin.search_fields, "app_key"]
    actions = ["revoke", "grant_again"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Grant]:
        viewer = viewer_of(request)
        grants = visible_grants(viewer).order_by("-updated_at")
        return grants if viewer.school_id == PLATFORM else grants.filter(school_id=viewer.school_id)

    def edit(self, request: HttpRequest, row: Grant | None) -> HttpResponse:
        current = row or Grant(school_id=viewer_of(request).school_id, read_allowed=True)
        form = GrantForm(request, row, school_id=current.school_id or None, **_flags(current))
        if form.viewer.school_id != PLATFORM:
            form.make_read_only("school_id")
            form.fields["school_id"].widget = forms.HiddenInput()
        if row:
            form.make_read_only("school_id", "app_key")
            form.warning = (
                WithholdingForm.warning if row.enabled else _("Saving puts this revoked grant back in force.")
            )

        def on_submit(data: dict[str, Any]) -> None:
            del data["in_school"]
            grant_access(form.viewer, **data)

        return self.form_page(request, row or _("Grant access"), form, on_submit)

    @admin.action(description=_("Revoke these grants"), permissions=["change"])
    def revoke(self, request: HttpRequest, rows: QuerySet[Grant]) -> HttpResponse:
        def on_submit(data: dict[str, Any]) -> HttpResponse:
            viewer, in_force = viewer_of(request), rows.filter(enabled=True)
            return self.apply_to_each(request, in_force, lambda row: revoke_access(viewer, *_key(row)))

        return self.confirm_page(request, _("Revoke these grants"), WithholdingForm(request), on_submit, rows)

    @admin.action(description=_("Grant these again"), permissions=["change"])
    def grant_again(self, request: HttpRequest, rows: QuerySet[Grant]) -> HttpResponse:
        def on_submit(data: dict[str, Any]) -> HttpResponse:
            viewer, revoked = viewer_of(request), rows.filter(enabled=False)
            return self.apply_to_each(
                request, revoked, lambda row: grant_access(viewer, *_key(row), **_flags(row))
            )

        return self.confirm_page(request, _("Grant these again"), ActionForm(request), on_submit, rows)


def _key(grant: Grant) -> tuple[UUID, int, str]:
    return grant.form.uuid, grant.school_id, grant.app_key


def _flags(grant: Grant) -> dict[str, Any]:
    return {"read_allowed": grant.read_allowed, "subscribe_allowed": grant.subscribe_allowed}
