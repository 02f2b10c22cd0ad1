from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext_lazy as _

from access.actions.grants import grant_access, revoke_access
from access.admin.base import FormRowsAdmin
from access.admin.forms import FormAndAppForm
from access.models import Grant, Ownership
from access.selectors import visible_grants
from formcenter.api.serializers import MAX_ID
from identity.admin.base import EditableAdmin
from identity.admin.editing import ChosenRowsForm
from identity.admin.forms import ActionForm
from identity.api.session import viewer_of
from identity.directory import directory
from identity.models.roles import PLATFORM

FLAGS = ("read_allowed", "subscribe_allowed")


class GrantForm(FormAndAppForm):
    watched = ("school_id", "app_key", "enabled", *FLAGS)

    school_id = forms.IntegerField(label=_("School id"), min_value=1, max_value=MAX_ID)
    read_allowed = forms.BooleanField(
        label=_("May read"), required=False, help_text=_("Every answer and file of this school, unmasked.")
    )
    subscribe_allowed = forms.BooleanField(
        label=_("May subscribe"), required=False, help_text=_("Is told of each change by webhook.")
    )


class WithholdingForm(ActionForm):
    warning: Any = _(
        "Webhooks that have not been sent yet are withheld. They can be replayed under a new grant."
    )


class GrantAgainForm(ChosenRowsForm):
    watched = ("enabled", *FLAGS)

    def clean(self) -> None:
        super().clean()
        for row in self.rows:
            directory().knows_app(row.app_key)  # the request remembers the reply, as in `AppChoiceForm`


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
        form = GrantForm(request, row, school_id=viewer_of(request).school_id or None, read_allowed=True)
        if form.viewer.school_id != PLATFORM:
            form.make_read_only("school_id")
            form.fields["school_id"].widget = forms.HiddenInput()
        revoked = row is not None and not form.initial.get("enabled")
        if row:
            form.make_read_only("school_id", "app_key")
            form.warning = (
                _("Saving puts this revoked grant back in force.")
                if revoked
                else _("A change withholds the webhooks that have not been sent yet. They can be replayed.")
            )

        def on_submit(data: dict[str, Any]) -> HttpResponse | None:
            if row and not (revoked or form.differs()):
                self.message_user(request, _("Nothing was changed."), "info")
                return HttpResponseRedirect(self.list_url())
            flags = {name: data[name] for name in FLAGS}
            key = data["form_uuid"], data["school_id"], data["app_key"]
            grant = grant_access(form.viewer, *key, **flags, only_new=not row)
            if not grant.read_allowed:
                self._warn_of_owners(request, [grant])
            return None

        verb = _("Grant it again") if revoked else None
        return self.form_page(request, row or _("Grant access"), form, on_submit, verb=verb)

    @admin.action(description=_("Revoke these grants"), permissions=["change"])
    def revoke(self, request: HttpRequest, rows: QuerySet[Grant]) -> HttpResponse:
        def on_submit(data: dict[str, Any]) -> HttpResponse:
            viewer, in_force = viewer_of(request), rows.filter(enabled=True)
            self._warn_of_owners(request, rows)
            return self.apply_to_each(request, in_force, lambda row: revoke_access(viewer, *_key(row)))

        form = WithholdingForm(request)
        form.warning = " ".join([str(form.warning), *_owners_still_read(rows)])
        return self.confirm_page(request, _("Revoke these grants"), form, on_submit, rows)

    @admin.action(description=_("Grant these again"), permissions=["change"])
    def grant_again(self, request: HttpRequest, rows: QuerySet[Grant]) -> HttpResponse:
        def on_submit(data: dict[str, Any]) -> HttpResponse:
            viewer, revoked = viewer_of(request), rows.filter(enabled=False)
            return self.apply_to_each(
                request, revoked, lambda row: grant_access(viewer, *_key(row), **_flags(row))
            )

        return self.confirm_page(
            request, _("Grant these again"), GrantAgainForm(request, rows), on_submit, rows
        )

    def _warn_of_owners(self, request: HttpRequest, grants: Iterable[Grant]) -> None:
        for sentence in _owners_still_read(grants):
            self.message_user(request, sentence, "warning")


def _owners_still_read(grants: Iterable[Grant]) -> list[str]:
    held = {(grant.form_id, grant.app_key) for grant in grants}
    owners = Ownership.objects.filter(form__in={form_id for form_id, _app_key in held}).select_related("form")
    sentence = _(
        "“%(app)s” owns “%(form)s”, so it can still read every answer. "
        "To stop that, remove it under “Form owners”."
    )
    return [
        sentence % {"app": owner.app_key, "form": owner.form}
        for owner in owners
        if (owner.form_id, owner.app_key) in held
    ]


def _key(grant: Grant) -> tuple[UUID, int, str]:
    return grant.form.uuid, grant.school_id, grant.app_key


def _flags(grant: Grant) -> dict[str, Any]:
    return {name: getattr(grant, name) for name in FLAGS}
