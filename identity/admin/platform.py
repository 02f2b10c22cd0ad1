"""The super admin's lists. With UserBase there is nothing to manage in them."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from formcenter.api.serializers import MAX_ID
from identity.actions.platform import (
    add_school,
    dismiss_super_admins,
    register_app,
    rename_app,
    rename_school,
    unregister_apps,
)
from identity.admin.base import EditableAdmin
from identity.admin.editing import RowForm
from identity.admin.forms import ActionForm
from identity.api.session import switch_school, viewer_of
from identity.directory import is_built_in
from identity.models import Person, RegisteredApp, School
from identity.selectors.registered_apps import secrets_of


class PlatformAdmin(EditableAdmin):
    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return viewer_of(request).super_admin and is_built_in()


class SchoolForm(RowForm):
    watched = ("name",)

    name = forms.CharField(label=_("School name"))
    school_id = forms.IntegerField(
        label=_("School id"),
        required=False,
        min_value=1,
        max_value=MAX_ID // 2,  # leaves room for the auto-increment ids that follow it
        help_text=_("Leave it empty, unless other apps already know the school by an id."),
    )


@admin.register(School)
class SchoolAdmin(PlatformAdmin):
    icon, rank = "school", 12
    purpose = _("The schools that use this platform.")
    list_display = ["name", "school_id", "people"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[School]:
        return School.objects.annotate(people=Count("memberships")).order_by("id")

    @admin.display(description=_("School id"), ordering="id")
    def school_id(self, row: School) -> str:
        return str(row.id)

    @admin.display(description=_("people"), ordering="people")
    def people(self, row: Any) -> int:
        return int(row.people)

    def edit(self, request: HttpRequest, row: School | None) -> HttpResponse:
        form = SchoolForm(request, row)
        if row:
            form.drop("school_id")
            return self.form_page(
                request, row, form, lambda data: rename_school(form.viewer, row.id, data["name"])
            )

        def enter(school_id: int) -> HttpResponse:
            switch_school(request, school_id)
            self.message_user(request, _("You are now in the new school. Add its first admin."), "success")
            return HttpResponseRedirect(reverse("admin:identity_membership_add"))

        return self.form_page(
            request,
            _("Add a school") if School.objects.exists() else _("Add your first school"),
            form,
            on_submit=lambda data: enter(add_school(form.viewer, data["name"], data["school_id"]).id),
            on_repeat=lambda entry: enter(int(entry.target)),
        )


class AppForm(RowForm):
    watched = ("key", "name")

    key = forms.CharField(label=_("App key"), help_text=_("Its secret goes in FORMCENTER_TRUSTED_APPS."))
    name = forms.CharField(label=_("App name"))


class UnregisterForm(ActionForm):
    warning = _(
        "Their calls are refused at once. Their grants stay, and count again if the key is registered again."
    )


@admin.register(RegisteredApp)
class RegisteredAppAdmin(PlatformAdmin):
    icon, rank = "key", 14
    purpose = _("The other systems that may call the signed API.")
    list_display = ["key", "name", "has_secret"]
    search_fields = ["key", "name"]
    ordering = ["key"]
    actions = ["unregister"]

    @admin.display(description=_("Has a secret"), boolean=True)
    def has_secret(self, row: RegisteredApp) -> bool:
        return bool(secrets_of(row.key))

    def edit(self, request: HttpRequest, row: RegisteredApp | None) -> HttpResponse:
        form = AppForm(request, row)
        form.fields["key"].disabled = row is not None
        title, save = (row, rename_app) if row else (_("Register an app"), register_app)
        return self.form_page(request, title, form, lambda data: save(form.viewer, data["key"], data["name"]))

    @admin.action(description=_("Unregister these apps"), permissions=["change"])
    def unregister(self, request: HttpRequest, rows: QuerySet[RegisteredApp]) -> HttpResponse:
        def on_submit(data: dict[str, Any]) -> None:
            unregister_apps(viewer_of(request), [row.id for row in rows])

        return self.confirm_page(
            request, _("Unregister these apps"), UnregisterForm(request), on_submit, rows
        )


@admin.register(Person)
class SuperAdminAdmin(PlatformAdmin):
    """A super admin may belong to no school, so the schools' lists of people would miss some."""

    icon, rank = "shield_person", 13
    purpose = _("Those who manage every school.")
    list_display = ["person_name", "login_name", "user_id"]
    list_display_links = None
    actions = ["dismiss"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Person]:
        return Person.objects.filter(super_admin=True).order_by("id")

    @admin.display(description=pgettext_lazy("of a person", "Name"))
    def person_name(self, row: Person) -> str:
        return row.name

    @admin.display(description=_("Login name"))
    def login_name(self, row: Person) -> str | None:
        return row.username

    @admin.display(description=_("User id"))
    def user_id(self, row: Person) -> str:
        return str(row.id)

    @admin.action(description=_("Dismiss as super admins"), permissions=["view"])
    def dismiss(self, request: HttpRequest, rows: QuerySet[Person]) -> HttpResponse:
        def on_submit(data: dict[str, Any]) -> None:
            dismiss_super_admins(viewer_of(request), [row.id for row in rows])

        return self.confirm_page(request, _("Dismiss as super admins"), ActionForm(request), on_submit, rows)
