from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from identity.actions.classes import Teacher
from identity.admin.forms import ActionForm
from identity.models import Membership, SchoolClass
from identity.models.roles import TEACHING_ROLES, Role

ROWS = 8
SPARE_ROWS = 3
COLUMNS = ("teacher", "school_subject", "is_class_teacher")


class ClassForm(ActionForm):
    """Has a row of three fields for each teacher, and some empty rows."""

    page_template = "identity/admin/class.html"

    name = forms.CharField(label=_("Class name"))
    grade = forms.CharField(
        label=_("Grade"), required=False, help_text=_("If left empty, it is read from the name.")
    )

    def __init__(self, request: HttpRequest, row: SchoolClass | None) -> None:
        super().__init__(request, name=row and row.name, grade=row and row.grade)
        staff = self._staff()
        class_members = row.members.filter(teaches=True, person__in=staff) if row else None
        taught = list(class_members.order_by("-is_class_teacher", "person__name")) if class_members else []
        # As many rows as were sent: the class may have lost teachers since the page was opened.
        sent = sum(name.startswith("teacher_") for name in self.data)
        self.row_count = max(ROWS, len(taught) + SPARE_ROWS, sent)
        for n in range(self.row_count):
            member = taught[n] if n < len(taught) else None
            self.fields[f"teacher_{n}"] = forms.TypedChoiceField(
                label=_("Teacher"),
                choices=[("", "—"), *staff.items()],
                coerce=int,
                initial=member and member.person_id,
                required=False,
            )
            self.fields[f"school_subject_{n}"] = forms.CharField(
                label=pgettext_lazy("taught", "Subject"),
                initial=member and member.school_subject,
                required=False,
            )
            self.fields[f"is_class_teacher_{n}"] = forms.BooleanField(
                label=_("Class teacher"), initial=member and member.is_class_teacher, required=False
            )

    def rows(self) -> list[list[forms.BoundField]]:
        return [[self[f"{column}_{n}"] for column in COLUMNS] for n in range(self.row_count)]

    def teachers(self) -> list[Teacher]:
        rows = ([self.cleaned_data[field.name] for field in row] for row in self.rows())
        return [Teacher(*row) for row in rows if row[0]]

    def _staff(self) -> dict[int, str]:
        staff = Membership.objects.filter(school=self.viewer.school_id, roles__role__in=TEACHING_ROLES)
        people = staff.exclude(roles__role=Role.STUDENT).order_by("person__name").distinct()
        return {
            user_id: f"{name} ({number})" if number else name
            for user_id, name, number in people.values_list("person", "person__name", "number")
        }
