from typing import NamedTuple
from uuid import UUID

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from identity.actions.snapshot import managed_school
from identity.admin.editing import EditForm, Fact, Facts
from identity.directory import is_built_in
from identity.models.grades import grade_in, promoted
from identity.selectors.classes import classes_in, pupil_counts


class ThisYear(NamedTuple):
    name: str
    grade: str
    pupils: int


class RollOverForm(EditForm):
    """A class's fields are named by its id."""

    page_template = "identity/admin/roll_over.html"

    leave_school = forms.BooleanField(
        label=_("Graduates leave the school, and so do parents who have no other child here"), required=False
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.classes = _classes(self.facts)
        for key, row in self.classes.items():
            self.fields[key.hex] = forms.CharField(label=row.name, initial=promoted(row.name), required=False)
            if row.grade != grade_in(row.name):
                self.fields[f"grade_{key.hex}"] = forms.CharField(
                    label=_("Grade"), initial=promoted(row.grade), required=False
                )
            self.fields[f"close_{key.hex}"] = forms.BooleanField(label=_("Graduates"), required=False)
        if not is_built_in():
            self.drop("leave_school")

    def read(self) -> Facts:
        facts, classes = {}, classes_in(self.viewer.school_id)
        counts = pupil_counts(self.viewer.school_id, classes)
        for row in classes:
            now = ThisYear(row.name, row.grade, counts[row.id])
            pupils = ngettext("%(count)s pupil", "%(count)s pupils", now.pupils) % {"count": now.pupils}
            text = " · ".join(filter(None, [now.name, now.grade, pupils]))
            facts[str(row.id)] = Fact(list(now), _("Class"), text)
        return facts

    def lock(self) -> None:
        managed_school(self.viewer, lock=True)

    def merge(self, data: QueryDict, shown: Facts) -> None:
        """A class that was renamed or added meanwhile is not promoted: it may have been already."""
        before = _classes(shown)
        for key, row in self.classes.items():
            for name, column in ((key.hex, "name"), (f"grade_{key.hex}", "grade")):
                now, old = getattr(row, column), getattr(before.get(key), column, None)
                if old is None or name not in data or (old != now and data[name] == promoted(old)):
                    data[name] = now

    def rows(self) -> list[tuple[ThisYear, forms.BoundField, forms.BoundField | None, forms.BoundField]]:
        fields = {field.name: field for field in self.visible_fields()}
        return [
            (row, fields[key.hex], fields.get(f"grade_{key.hex}"), fields[f"close_{key.hex}"])
            for key, row in self.classes.items()
        ]


def _classes(facts: Facts) -> dict[UUID, ThisYear]:
    return {UUID(key): ThisYear(*fact.value) for key, fact in facts.items()}
