from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold import decorators

from identity.actions.classes import roll_over, save_class
from identity.admin.base import EditableAdmin
from identity.admin.class_form import ClassForm
from identity.admin.forms import ActionForm
from identity.admin.roll_over_form import RollOverForm
from identity.api.session import viewer_of
from identity.models import ClassMember, SchoolClass
from identity.models.roles import PLATFORM, Role
from identity.selectors.classes import class_members_in, classes_in, heads_in, pupil_counts

View = TypeVar("View")

# Unfold's annotation wrongly says that its decorator returns the action record that it builds later.
list_button: Callable[..., Callable[[View], View]] = decorators.action  # type: ignore[assignment]


class DeleteForm(ActionForm):
    warning = _(
        "Their pupils stay in the school with no class, and drop off any roster that names the class."
    )


@admin.register(SchoolClass)
class ClassAdmin(EditableAdmin):
    icon, rank = "groups", 11
    purpose = _("Classes and their teachers, for rosters and progress.")
    search_fields = ["name", "grade"]
    actions = ["close"]
    actions_list: Any = ["new_year"]

    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return super().has_view_permission(request) and viewer_of(request).school_id != PLATFORM

    def get_queryset(self, request: HttpRequest) -> QuerySet[SchoolClass]:
        school_id = viewer_of(request).school_id
        teachers = class_members_in(school_id).filter(teaches=True).select_related("person")
        return classes_in(school_id).prefetch_related(Prefetch("members", teachers, "teachers"))

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        """Counts afterwards: in the list's own query, every class would be counted before the page is cut."""
        page = super().get_changelist_instance(request)
        counts = pupil_counts(viewer_of(request).school_id, page.result_list)
        for row in page.result_list:
            row.pupils = counts[row.id]
        return page

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        heads = cache(partial(_heads_by_grade, viewer_of(request).school_id))

        @admin.display(description=_("Grade head"))
        def head_names(row: SchoolClass) -> str:
            return ", ".join(heads()[row.grade])

        return ["name", "grade", "pupil_count", "class_teacher_names", "subject_teacher_names", head_names]

    @admin.display(description=_("Pupils"))
    def pupil_count(self, row: Any) -> str:
        people = reverse(
            "admin:identity_membership_changelist", query={"class": row.id.hex, "role": Role.STUDENT}
        )
        return format_html('<a class="link" href="{}">{}</a>', people, row.pupils)

    @admin.display(description=_("Class teacher"))
    def class_teacher_names(self, row: Any) -> str:
        return _with_subjects(member for member in row.teachers if member.is_class_teacher)

    @admin.display(description=_("Subject teachers"))
    def subject_teacher_names(self, row: Any) -> str:
        return _with_subjects(member for member in row.teachers if not member.is_class_teacher)

    def edit(self, request: HttpRequest, row: SchoolClass | None) -> HttpResponse:
        form = ClassForm(request, row)

        def save(data: dict[str, Any]) -> None:
            save_class(form.viewer, row.id if row else None, data["name"], form.teachers(), data["grade"])

        return self.form_page(request, row or _("Add a class"), form, save)

    @admin.action(description=_("Delete these classes"), permissions=["change"])
    def close(self, request: HttpRequest, rows: QuerySet[SchoolClass]) -> HttpResponse:
        def on_submit(data: dict[str, Any]) -> None:
            roll_over(viewer_of(request), {}, closing=[row.id for row in rows])

        return self.confirm_page(request, _("Delete these classes"), DeleteForm(request), on_submit, rows)

    @list_button(description=_("New school year"), url_path="new-year", permissions=["change"], icon="update")
    def new_year(self, request: HttpRequest) -> HttpResponse:
        form = RollOverForm(request)

        def on_submit(data: dict[str, Any]) -> None:
            names = {key: data[key.hex] for key in form.classes}
            closing = [key for key in form.classes if data[f"close_{key.hex}"]]
            grades = {key: data[name] for key in form.classes if (name := f"grade_{key.hex}") in data}
            roll_over(form.viewer, names, closing, data.get("leave_school", False), grades)

        return self.form_page(request, _("New school year"), form, on_submit)


def _with_subjects(class_members: Iterable[ClassMember]) -> str:
    return ", ".join(
        sorted(
            f"{each} ({each.school_subject})" if each.school_subject else str(each) for each in class_members
        )
    )


def _heads_by_grade(school_id: int) -> defaultdict[str, list[str]]:
    names = defaultdict(list)
    for head in heads_in(school_id).select_related("person").order_by("person__name"):
        names[head.grade].append(str(head))
    return names
