"""What differs between two states of an answer's values."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from forms_app.fields.base import is_empty
from forms_app.formulas.checking import TODAY
from forms_app.schema.values import Known, checked_values
from forms_app.schema.versions import Schema


def changed_keys(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """A value that is empty counts as one that is left out, in a table's rows too."""
    old, new = _without_empty(before), _without_empty(after)
    return [key for key in {**old, **new} if old.get(key) != new.get(key)]


def known_on(day: date, kept: Mapping[str, Any] | None) -> Known:
    """From the day of an answer's submit, and its `known`."""
    kept = kept or {"facts": {}, "row": {}}
    return Known(kept["facts"] | {TODAY: day.isoformat()}, kept["row"])


def changed_from_row(schema: Schema, known: Known, values: Mapping[str, Any]) -> dict[str, Any]:
    """The imported row's values where the answer's differ. A question that was not shown is no change."""
    keys = {key for key in changed_keys(known.row, values) if key in known.row}
    if absent := {key: known.row[key] for key in keys - values.keys()}:
        keys -= absent.keys() - checked_values(schema, {**values, **absent}, known).values.keys()
    return {key: known.row[key] for key, field in schema.fields.items() if key in keys and not field.is_fixed}


def _without_empty(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_empty(each) for each in value]
    if isinstance(value, Mapping):
        parts = {key: _without_empty(each) for key, each in value.items()}
        return {key: each for key, each in parts.items() if not is_empty(each) and each != {}}
    return value
