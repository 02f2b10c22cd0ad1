"""What of a definition may go to whoever fills or reads a form, and to apps.

A setting that is not listed here stays with the authors, as a quiz's key and a calculation's formula must.
"""

from collections.abc import Mapping
from typing import Any

SERVED = frozenset(
    {
        *("key", "type", "title", "description", "label", "help", "format", "placeholder", "default"),
        *("required", "searchable", "sensitive", "readOnly", "staffOnly", "showIf", "check"),
        *("min", "max", "minLength", "maxLength", "minItems", "maxItems", "maxSize"),
        *("decimals", "unit", "pattern", "accept"),
        *("options", "rows", "children", "value", "quota", "disabled"),
    }
)
OPTION_LISTS = frozenset({"options", "rows", "children"})


def served_settings(spec: Mapping[str, Any]) -> dict[str, Any]:
    """Of a group, a field or an option."""
    return {
        name: [served_settings(option) for option in setting] if name in OPTION_LISTS else setting
        for name, setting in spec.items()
        if name in SERVED
    }
