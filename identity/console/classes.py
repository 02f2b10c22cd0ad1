from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.contrib import admin
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold import decorators

from identity.actions.classes import roll_over, save_class
from identity.classes import classes_in, places_in
from identity.console.base import EditableAdmin
from identity.console.forms import ActionForm, ticks
from identity.directory import is_built_in
from identity.grades import promoted
from identity.models import Membership, SchoolClass
from identity.roles import PLATFORM, TEACHING_ROLES, Role
from identity.session import viewer_of

View = TypeVar("View")

# Unfold annotates its decorator as the record that it makes later.
list_button: Callable[..., Callable[[View], View]] = decorators.action  # type: ignore[assignment]


class ClassForm(ActionForm):
    name = forms.CharField(label=_("Class name"))

    def __init__(self, request: HttpRequest, row: SchoolClass | None) -> None:
        teachers = list(row.members.filter(teaches=True).values_list("person", flat=True)) if row else []
        super().__init__(request, name=row and row.name, teachers=teachers)
        staff = Membership.objects.filter(school=self.viewer.school_id, roles__role__in=TEACHING_ROLES)
        people = staff.exclude(roles__role=Role.STUDENT).order_by("person__name").distinct()
        self.fields["teachers"] = ticks(
            _("Teachers"),
            [
                (user_id, f"{name} ({number})" if number else name)
                for user_id, name, number in people.values_list("person", "person__name", "number")
            ],
            int,
            help_text=_(
                "To put pupils in, tick them in the list of people and choose “Move to another class”."
            ),
        )


class RollOverForm(ActionForm):
    page_template = "identity/console/roll_over.html"

    leave_school = forms.BooleanField(
        label=_("Graduates leave the school, and so do parents who have no other child here"), required=False
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.classes = list(classes_in(self.viewer.school_id))
        for row in self.classes:
            self.fields[row.id.hex] = forms.CharField(
                label=row.name, initial=promoted(row.name), required=False
            )
            self.fields[f"close_{row.id.hex}"] = forms.BooleanField(label=_("Graduates"), required=False)
        if not is_built_in():
            self.drop("leave_school")

    def rows(self) -> list[tuple[SchoolClass, forms.BoundField, forms.BoundField]]:
        self.visible_fields()  # styles them
        return [(row, self[row.id.hex], self[f"close_{row.id.hex}"]) for row in self.classes]


class DeleteForm(ActionForm):
    warning = _(
        "Their pupils stay in the school with no class, and drop off any roster that names the class."
    )


@admin.register(SchoolClass)
class ClassAdmin(EditableAdmin):
    icon, rank = "groups", 11
    purpose = _("Classes and their teachers, for rosters and progress.")
    list_display = ["name", "pupil_count", "teacher_names"]
    search_fields = ["name"]
    actions = ["close"]
    actions_list: Any = ["new_year"]

    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return super().has_view_permission(request) and viewer_of(request).school_id != PLATFORM

    def get_queryset(self, request: HttpRequest) -> QuerySet[SchoolClass]:
        school_id = viewer_of(request).school_id
        teachers = places_in(school_id).filter(teaches=True).select_related("person")
        return classes_in(school_id).prefetch_related(Prefetch("members", teachers, "teachers"))

    @admin.display(description=_("Pupils"))
    def pupil_count(self, row: Any) -> str:
        people = reverse(
            "admin:identity_membership_changelist", query={"class": row.id.hex, "role": Role.STUDENT}
        )
        return format_html('<a class="link" href="{}">{}</a>', people, row.pupils)

    @admin.display(description=_("Teachers"))
    def teacher_names(self, row: Any) -> str:
        return ", ".join(sorted(map(str, row.teachers)))

    def edit(self, request: HttpRequest, row: SchoolClass | None) -> HttpResponse:
        def save(data: dict[str, Any]) -> None:
            save_class(viewer_of(request), row.id if row else None, data["name"], data["teachers"])

        return self.form_page(request, row or _("Add a class"), ClassForm(request, row), save)

    @admin.action(description=_("Delete these classes"), permissions=["change"])
    def close(self, request: HttpRequest, rows: QuerySet[SchoolClass]) -> HttpResponse:
        def act(data: dict[str, Any]) -> None:
            roll_over(viewer_of(request), {}, closing=[row.id for row in rows])

        return self.confirm_page(request, _("Delete these classes"), DeleteForm(request), act, rows)

    @list_button(description=_("New school year"), url_path="new-year", permissions=["change"], icon="update")
    def new_year(self, request: HttpRequest) -> HttpResponse:
        form = RollOverForm(request)

        def act(data: dict[str, Any]) -> None:
            names = {row.id: data[row.id.hex] for row in form.classes}
            closing = [row.id for row in form.classes if data[f"close_{row.id.hex}"]]
            roll_over(form.viewer, names, closing, data.get("leave_school", False))

        return self.form_page(request, _("New school year"), form, act)
