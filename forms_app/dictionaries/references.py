"""Which dictionary a code means in a school, and where groups refer to one."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from typing import Any

from django.db.models import QuerySet

from forms_app.dictionaries.items import options_for
from forms_app.fields.base import Spec
from forms_app.fields.options import DICTIONARY_PREFIX
from forms_app.models import Dictionary, Form, FormVersion, as_seen_from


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


def codes_by_field(groups: Iterable[Spec]) -> dict[str, str]:
    """By key, or by `table.column`."""
    return {".".join(keys): code for keys, spec in specs_in(groups) if (code := dictionary_code(spec))}


def codes_used(groups: Iterable[Spec]) -> set[str]:
    return set(codes_by_field(groups).values())


def dictionaries_used(school_id: int, groups: Iterable[Spec]) -> QuerySet[Dictionary]:
    return dictionaries_of(school_id).filter(code__in=codes_used(groups)).order_by("id")


def with_items(groups: list[Spec], items_by_code: Mapping[str, Any]) -> list[Spec]:
    """Checked groups, with the references to these dictionaries replaced by their items."""
    inlined = deepcopy(groups)
    for _keys, spec in specs_in(inlined):
        if (code := dictionary_code(spec)) and code in items_by_code:
            spec["options"] = options_for(spec, items_by_code[code])
    return inlined


def with_references(form: Form, version: FormVersion) -> list[Spec]:
    """A version's groups as a draft holds them. A dictionary that is gone stays written out."""
    groups: list[Spec] = deepcopy(version.groups)
    in_draft = codes_by_field(form.groups)
    wanted = dictionaries_of(form.school_id).filter(
        code__in={*version.dictionaries.values(), *in_draft.values()}
    )
    items_by_code = dict(wanted.values_list("code", "items"))
    for keys, spec in specs_in(groups):
        code, linked_since = version.dictionaries.get(path := ".".join(keys)), in_draft.get(path)
        # Linking a question to a dictionary with the very same items makes no version.
        linked_items = items_by_code.get(linked_since) if linked_since else None
        if not code and linked_items and options_for(spec, linked_items) == spec.get("options"):
            code = linked_since
        if code in items_by_code:
            spec["options"] = DICTIONARY_PREFIX + code
    return groups
