"""Erasing in the console: an action on the list of people, and a list of those who have left."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from forms_app.permissions import Ability, may
from identity.admin.base import ConsoleAdmin
from identity.admin.forms import ActionForm
from identity.admin.people import PeopleAdmin
from identity.api.session import viewer_of
from identity.models import Membership, Person
from privacy.actions.erasure import Erasure, leavers
from privacy.models import Leaver


class EraseForm(ActionForm):
    warning = _(
        "They leave the school, and every answer about them is erased with its files and history. "
        "This cannot be undone."
    )

    with_given = forms.BooleanField(
        label=_("Also erase the answers that they gave about other people"),
        help_text=_("Otherwise those stay, with no submitter."),
        required=False,
    )
    understood = forms.BooleanField(label=_("I understand that nothing can bring this back"))


class ErasingAdmin(ConsoleAdmin):
    user_id_column: str

    def has_erase_permission(self, request: HttpRequest) -> bool:
        return may(viewer_of(request), Ability.ERASE)

    @admin.action(description=_("Erase for good"), permissions=["erase"])
    def erase(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse:
        def on_submit(data: dict[str, Any]) -> HttpResponse:
            user_ids = list(rows.values_list(self.user_id_column, flat=True))
            counts = Erasure.for_viewer(viewer_of(request), user_ids, data["with_given"]).run()
            self.message_user(request, f"{_('Erased.')} {counts}", "success")
            return HttpResponseRedirect(self.list_url())

        return self.confirm_page(request, _("Erase for good"), EraseForm(request), on_submit, rows)


# `identity` knows nothing of answers, so its list gets the action from here.
admin.site.unregister(Membership)


@admin.register(Membership)
class ErasablePeopleAdmin(ErasingAdmin, PeopleAdmin):  # type: ignore[misc]  # Unfold's own bases disagree
    actions = [*PeopleAdmin.actions, "erase"]
    user_id_column = "person"


@admin.register(Leaver)
class LeaverAdmin(ErasingAdmin):
    icon, rank = "person_off", 40
    purpose = _("Those who have left the school, whose data can be erased.")
    list_display = ["person_name", "user_id"]
    list_display_links = None
    fields = readonly_fields = ("person_name", "user_id")
    search_fields = ["name"]
    actions = ["erase"]
    user_id_column = "id"

    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return self.has_erase_permission(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Leaver]:
        return Leaver.objects.filter(id__in=leavers(viewer_of(request)).values("id")).order_by("id")

    @admin.display(description=pgettext_lazy("of a person", "Name"))
    def person_name(self, row: Person) -> str:
        return row.name

    @admin.display(description=_("User id"))
    def user_id(self, row: Person) -> str:
        return str(row.id)
