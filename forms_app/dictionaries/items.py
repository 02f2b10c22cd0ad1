"""A dictionary's items: their validation, and the options that they give a field."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from formcenter.api.serializers import Serializer, parse
from formcenter.errors import InvalidInput, Problem, refuse_any
from forms_app.fields.base import Spec
from forms_app.fields.limits import MAX_OPTIONS
from forms_app.fields.options import OptionList, duplicate_value_problems
from forms_app.fields.registry import FIELD_TYPES
from forms_app.fields.types.cascade_and_matrix import BranchSpec, level_problems


class ItemsSpec(Serializer):
    items = OptionList(child=BranchSpec(level=1))


def checked_items(items: object) -> list[Spec]:
    if item_count(items) > MAX_OPTIONS:
        message = _("A dictionary holds at most %(limit)d items.")
        raise InvalidInput(Problem("items", message % {"limit": MAX_OPTIONS}))
    checked: list[Spec] = parse(ItemsSpec, {"items": items})["items"]
    refuse_any((level_problems if has_levels(checked) else duplicate_value_problems)(checked, "items"))
    return checked


def has_levels(items: Sequence[Spec]) -> bool:
    return any(item.get("children") for item in items)


def item_count(items: Any) -> int:
    """On all levels. They need not be valid."""
    count, lists = 0, [items]
    while lists:
        if isinstance(level := lists.pop(), list):
            count += len(level)
            lists += (item["children"] for item in level if isinstance(item, dict) and "children" in item)
    return count


def options_for(spec: Spec, items: Sequence[Spec]) -> list[Spec]:
    """A flat field takes the first level, so adding classes under grades changes no list of grades."""
    if FIELD_TYPES[spec["type"]].has_levels:
        return list(map(_without_dead_ends, items))
    return [{key: each for key, each in item.items() if key != "children"} for item in items]


def _without_dead_ends(item: Spec) -> Spec:
    """Disables an item below which nothing can be chosen."""
    if not (children := [_without_dead_ends(child) for child in item.get("children", ())]):
        return item
    is_dead_end = all(child.get("disabled") for child in children)
    return {**item, "children": children, **({"disabled": True} if is_dead_end else {})}
