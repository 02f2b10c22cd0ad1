"""Which dictionary a code means in a school, and where groups refer to one."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from typing import Any

from django.db.models import QuerySet

from forms_app.fields.base import Spec
from forms_app.fields.options import DICTIONARY_PREFIX
from forms_app.models import Dictionary, as_seen_from


def dictionaries_of(school_id: int) -> QuerySet[Dictionary]:
    return as_seen_from(school_id, Dictionary.objects.all(), "code")


def dictionary_code(spec: Spec) -> str | None:
    options = spec.get("options")
    return options.removeprefix(DICTIONARY_PREFIX) if isinstance(options, str) else None


def specs_in(groups: Iterable[Spec]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each field and table column of checked groups, with the keys that lead to it."""
    for group in groups:
        for spec in group["fields"]:
            yield (spec["key"],), spec
            yield from (((spec["key"], column["key"]), column) for column in spec.get("columns", ()))


def codes_used(groups: Iterable[Spec]) -> set[str]:
    return {code for _keys, spec in specs_in(groups) if (code := dictionary_code(spec))}


def dictionaries_used(school_id: int, groups: Iterable[Spec]) -> QuerySet[Dictionary]:
    return dictionaries_of(school_id).filter(code__in=codes_used(groups)).order_by("id")


def with_items(groups: list[Spec], items_by_code: Mapping[str, Any]) -> list[Spec]:
    """Checked groups, with the references to these dictionaries replaced by their items."""
    inlined = deepcopy(groups)
    for _keys, spec in specs_in(inlined):
        if (code := dictionary_code(spec)) and code in items_by_code:
            spec["options"] = items_by_code[code]
    return inlined
