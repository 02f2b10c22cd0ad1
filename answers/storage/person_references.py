"""People who are named in the values of an answer or a draft."""

from collections.abc import Mapping, Set
from typing import Any

from forms_app.fields.types.person import PersonField
from forms_app.models import Form
from forms_app.schema.versions import Schema, fields_ever


def person_keys(form: Form) -> set[str]:
    return {key for key, field in fields_ever(form).items() if isinstance(field, PersonField)}


def may_name_people(form: Form) -> bool:
    return bool(person_keys(form))


def without_people(schema: Schema, values: Mapping[str, Any], people: Set[int]) -> dict[str, Any]:
    """Drops a field that becomes empty. The values may be a draft's, which are not validated."""
    remaining = dict(values)
    for key, value in values.items():
        if isinstance(schema.fields[key], PersonField) and isinstance(value, list) and value:
            remaining[key] = [each for each in value if not (isinstance(each, int) and each in people)]
            if not remaining[key]:
                del remaining[key]
    return remaining
