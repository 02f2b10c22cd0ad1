"""The imported row that a subject's form starts with."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from answers.models import PrefillRow
from answers.permissions.filling import Filler
from answers.permissions.prefill import require_row, uses_rows
from formcenter.db.prepared import prepared
from forms_app.fields.base import Field, is_empty
from forms_app.schema.versions import Schema, schema_of


def row_for(filler: Filler, subject_id: int) -> dict[str, Any]:
    """Refuses whoever may not have it. On a form without rows it makes no query."""
    if not uses_rows(form := filler.form):
        return {}
    for values in _rows(form.id, filler.viewer.school_id, subject_id):
        require_row(filler, subject_id)
        return fitting(schema_of(form), values[0])
    return {}


def fitting(schema: Schema, values: Mapping[str, Any]) -> dict[str, Any]:
    """A later version may have lost a question or an option, or have narrowed a limit."""
    return {
        key: value
        for key, value in values.items()
        if (field := schema.fields.get(key)) and field.can_be_prefilled and _fits(field, value)
    }


def _fits(field: Field, value: Any) -> bool:
    return is_empty(value) or not list(field.problems(value))


@prepared()
def _rows(form_id: int, school_id: int, subject_id: int) -> QuerySet[PrefillRow, Any]:
    rows = PrefillRow.objects.filter(form=form_id, member__school=school_id, member__person=subject_id)
    return rows.values_list("values")
