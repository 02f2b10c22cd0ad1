from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from identity.actions.classes import Teacher
from identity.actions.snapshot import managed_school
from identity.admin.editing import Fact, Facts, RowForm, put
from identity.models import ClassMember, Membership, SchoolClass
from identity.models.roles import TEACHING_ROLES, Role
from identity.selectors.changes import duty_text
from identity.selectors.person_values import with_number

ROWS = 8
SPARE_ROWS = 3
COLUMNS = ("teacher", "school_subject", "is_class_teacher")
TAUGHT_BY = "taught by "
"""With a user id, the key of a fact. Its value is that teacher's row."""


class ClassForm(RowForm):
    """Has a row of three fields for each teacher, and some empty rows."""

    page_template = "identity/admin/class.html"
    watched = ("name", "grade")

    name = forms.CharField(label=_("Class name"))
    grade = forms.CharField(
        label=_("Grade"), required=False, help_text=_("If left empty, it is read from the name.")
    )

    def __init__(self, request: HttpRequest, row: SchoolClass | None) -> None:
        super().__init__(request, row)
        self.staff = self._staff()
        taught = list(_teacher_rows(self.facts).values())
        # As many rows as were sent: the class may have lost teachers since the page was opened.
        sent = sum(name.startswith("teacher_") for name in self.data)
        self._add_rows(max(ROWS, len(taught) + SPARE_ROWS, sent))
        self.initial = {**self.initial, **_cells(taught)}

    def read(self) -> Facts:
        if not self.row:
            return {}
        members = ClassMember.objects.filter(school_class=self.row.pk, teaches=True, person__in=self._staff())
        return super().read() | {
            f"{TAUGHT_BY}{each.person_id}": Fact(
                [each.person_id, each.school_subject, each.is_class_teacher],
                str(each),
                duty_text(each.school_subject, each.is_class_teacher),
            )
            for each in members.select_related("person").order_by("-is_class_teacher", "person__name")
        }

    def lock(self) -> None:
        managed_school(self.viewer, lock=True)

    def merge(self, data: QueryDict, shown: Facts) -> None:
        """Teacher by teacher, since their rows may have moved."""
        typed = [[field.data or "" for field in row] for row in self.rows()]
        super().merge(data, shown)
        before, now = _teacher_rows(shown), _teacher_rows(self.facts)
        merged = []
        for row in typed:
            old, new = before.get(row[0]), now.get(row[0])
            if old and new:
                merged.append(
                    [
                        stored if (was or "") == cell else cell
                        for cell, was, stored in zip(row, old, new, strict=True)
                    ]
                )
            elif row[0] and not old:  # one who was taken out meanwhile stays out
                merged.append(row)
        merged += [row for key, row in now.items() if key not in {*before, *(each[0] for each in typed)}]
        self._add_rows(max(self.row_count, len(merged)))
        cells = _cells(merged)
        for names in self._names():
            for name in names:
                put(data, name, cells.get(name) or None)

    def rows(self) -> list[list[forms.BoundField]]:
        return [[self[name] for name in names] for names in self._names()]

    def teachers(self) -> list[Teacher]:
        rows = ([self.cleaned_data[field.name] for field in row] for row in self.rows())
        return [Teacher(*row) for row in rows if row[0]]

    def _names(self) -> list[list[str]]:
        return [[f"{column}_{n}" for column in COLUMNS] for n in range(self.row_count)]

    def _add_rows(self, count: int) -> None:
        self.row_count = count
        for teacher, subject, is_class_teacher in self._names():
            if teacher in self.fields:
                continue
            self.fields[teacher] = forms.TypedChoiceField(
                label=_("Teacher"), choices=[("", "—"), *self.staff.items()], coerce=int, required=False
            )
            self.fields[subject] = forms.CharField(label=pgettext_lazy("taught", "Subject"), required=False)
            self.fields[is_class_teacher] = forms.BooleanField(label=_("Class teacher"), required=False)

    def _staff(self) -> dict[int, str]:
        staff = Membership.objects.filter(school=self.viewer.school_id, roles__role__in=TEACHING_ROLES)
        people = staff.exclude(roles__role=Role.STUDENT).order_by("person__name").distinct()
        return {
            user_id: with_number(name, number)
            for user_id, name, number in people.values_list("person", "person__name", "number")
        }


def _teacher_rows(facts: Facts) -> dict[str, list[Any]]:
    """By user id."""
    return {str(fact.value[0]): fact.value for key, fact in facts.items() if key.startswith(TAUGHT_BY)}


def _cells(rows: list[list[Any]]) -> dict[str, Any]:
    return {
        f"{column}_{n}": cell for n, row in enumerate(rows) for column, cell in zip(COLUMNS, row, strict=True)
    }
