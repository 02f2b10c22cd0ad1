"""What staff see of an answer. Sensitive values are masked until they ask to reveal them, which is logged."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from answers.models.items import Item
from answers.permissions.filling import Filler
from answers.permissions.prefill import looks_as_staff
from answers.permissions.scopes import DataScope, reads_comments, with_visible_number
from formcenter.db.transactions import retried_on_deadlock, writing
from forms_app.fields.base import MASK, is_empty
from forms_app.models import Form
from forms_app.permissions import FormRights
from forms_app.schema.versions import Schema, sensitive_keys, staff_only_keys
from identity.actions import audit
from identity.models import Membership
from identity.permissions import Viewer
from identity.selectors.names import school_names

COMMENTS = "$comments"
"""Among the masked keys, it stands for the comments on a request."""


def keys_masked_for(rights: FormRights) -> frozenset[str]:
    sensitive = sensitive_keys(rights.form)
    return sensitive | {COMMENTS} if sensitive and not reads_comments(rights) else sensitive


def shown_comment(comment: str, masked_keys: Collection[str]) -> str:
    return MASK if comment and COMMENTS in masked_keys else comment


def masks_for(schema: Schema, values: Mapping[str, Any], keys: Collection[str]) -> dict[str, str]:
    return {key: schema.fields[key].masked(values[key]) for key in keys if not is_empty(values.get(key))}


def withheld_keys(
    form: Form, schema: Schema, subject_id: int | None, data_scope: DataScope | None
) -> set[str]:
    """`data_scope` is None for whoever reads their own answer."""
    return set() if data_scope and data_scope.covers_as_staff(subject_id) else staff_only_keys(form, schema)


def shown_values(
    values: Mapping[str, Any], withheld: Collection[str], masks: Mapping[str, str]
) -> dict[str, Any]:
    return {key: masks.get(key, value) for key, value in values.items() if key not in withheld}


def masked_items(items: list[Item], keys: Collection[str], data_scope: DataScope | None) -> list[Item]:
    """With `keys` masked, and without the values for staff only where the reader does not read as staff."""
    if _hides_nothing(keys, data_scope):
        return items
    return [_masked(item, keys, data_scope) for item in items]


def masked_values(
    form: Form,
    schema: Schema,
    values: Sequence[Mapping[str, Any]],
    subject_ids: Sequence[int | None],
    keys: Collection[str],
    data_scope: DataScope,
) -> Sequence[Mapping[str, Any]]:
    """As `masked_items`, for only the values of some answers of one version."""
    if _hides_nothing(keys, data_scope):
        return values
    withheld = {each: withheld_keys(form, schema, each, data_scope) for each in set(subject_ids)}
    return [
        shown_values(each, withheld[subject_id], masks_for(schema, each, keys))
        for each, subject_id in zip(values, subject_ids, strict=True)
    ]


def _hides_nothing(keys: Collection[str], data_scope: DataScope | None) -> bool:
    return not keys and data_scope is not None and data_scope.is_whole


def _masked(item: Item, keys: Collection[str], data_scope: DataScope | None) -> Item:
    withheld = withheld_keys(item.form, item.schema, item.subject_id, data_scope)
    masks = masks_for(item.schema, item.values, keys)
    if item.review and COMMENTS in keys:
        decisions = [
            replace(each, comment=shown_comment(each.comment, keys)) for each in item.review.decisions
        ]
        review = replace(item.review, decisions=decisions)
        item = replace(item, review=review, remark=shown_comment(item.remark, keys))
    return replace(
        item,
        values=shown_values(item.values, withheld, masks),
        prefilled=shown_values(item.prefilled, withheld, masks_for(item.schema, item.prefilled, keys)),
        masked=frozenset(masks) - withheld,
    )


@retried_on_deadlock
def log_disclosure(
    viewer: Viewer,
    form: Form,
    action: str,
    keys: Collection[str],
    schools: Sequence[int] = (),
    **detail: object,
) -> None:
    """Searches and counts are logged too, because they reveal a field's values just as showing them does."""
    if disclosed := sorted(sensitive_keys(form).intersection(keys)):
        with writing():
            audit.record_in_each(
                schools or [viewer.school_id],
                viewer.user_id,
                action,
                form.uuid.hex,
                fields=disclosed,
                **detail,
            )


def log_row_disclosure(filler: Filler, subject_id: int, shown: Mapping[str, Any]) -> None:
    """For values of a prefilled row. A family's look at its own is not logged."""
    if shown and looks_as_staff(filler, subject_id):
        keys = [key for key, value in shown.items() if not is_empty(value)]
        log_disclosure(filler.viewer, filler.form, "sensitive.revealed", keys, subject=subject_id)


def with_numbers(items: Sequence[Item], visible: QuerySet[Membership]) -> list[Item]:
    subjects = visible.filter(person__in={item.subject_id for item in items})
    numbers: dict[tuple[int, int | None], str | None] = {
        (school, person): number
        for school, person, number in subjects.values_list("school", "person", "number")
    }
    return [replace(item, subject_number=numbers.get((item.school_id, item.subject_id))) for item in items]


def with_pupil_numbers(viewer: Viewer, items: Sequence[Item]) -> list[Item]:
    return with_numbers(items, with_visible_number(viewer, pupils_only=True))


def with_school_names(viewer: Viewer, items: Sequence[Item]) -> list[Item]:
    own = viewer.profile.schools
    names = {**own, **school_names({item.school_id for item in items} - own.keys())}
    return [replace(item, school_name=names[item.school_id]) for item in items]
