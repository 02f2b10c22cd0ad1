"""People who are named in the values of an answer or a draft."""

from collections.abc import Mapping, Set
from typing import Any

from forms_app.fields.types.person import PersonField
from forms_app.models import Form
from forms_app.schema.versions import Schema, fields_ever


def may_name_people(form: Form) -> bool:
    return any(isinstance(field, PersonField) for field in fields_ever(form).values())


def without_people(schema: Schema, values: Mapping[str, Any], people: Set[int]) -> dict[str, Any]:
    """A field that named nobody else is left out. The values may be a draft's, which nothing has checked."""
    kept = dict(values)
    for key, value in values.items():
        if isinstance(schema.fields[key], PersonField) and isinstance(value, list) and value:
            kept[key] = [each for each in value if not (isinstance(each, int) and each in people)]
            if not kept[key]:
                del kept[key]
    return kept
