"""What staff see of an answer. Sensitive values are masked until they ask to reveal them, which is logged."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from answers.models.items import Item
from answers.permissions.scopes import with_visible_number
from formcenter.db.transactions import retried_on_deadlock, writing
from forms_app.fields.base import is_empty
from forms_app.models import Form
from forms_app.schema.versions import Schema, sensitive_keys
from identity.actions import audit
from identity.models import Membership
from identity.permissions import Viewer


def masks_for(schema: Schema, values: Mapping[str, Any], keys: Collection[str]) -> dict[str, str]:
    return {key: schema.fields[key].masked(values[key]) for key in keys if not is_empty(values.get(key))}


def masked(item: Item, keys: Collection[str]) -> Item:
    masks = masks_for(item.schema, item.values, keys)
    return replace(item, values={**item.values, **masks}, masked=frozenset(masks))


@retried_on_deadlock
def log_disclosure(viewer: Viewer, form: Form, action: str, keys: Collection[str], **detail: object) -> None:
    """Searches and counts are logged too, because they reveal a field's values just as showing them does."""
    if disclosed := sorted(sensitive_keys(form).intersection(keys)):
        with writing():
            audit.record(viewer, action, form.uuid.hex, fields=disclosed, **detail)


def with_numbers(items: Sequence[Item], visible: QuerySet[Membership]) -> list[Item]:
    subjects = visible.filter(person__in={item.subject_id for item in items})
    numbers: dict[int | None, str | None] = dict(subjects.values_list("person", "number"))
    return [replace(item, subject_number=numbers.get(item.subject_id)) for item in items]


def with_pupil_numbers(viewer: Viewer, items: Sequence[Item]) -> list[Item]:
    return with_numbers(items, with_visible_number(viewer, pupils_only=True))
