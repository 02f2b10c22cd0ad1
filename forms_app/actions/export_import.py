"""Exports and imports a form's definition with its dictionaries, to move it between schools and servers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from uuid import UUID

from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import InvalidInput, Problem, refuse_any
from forms_app.actions.dictionaries import create_dictionary
from forms_app.actions.drafting import (
    NO_OPTIONS,
    FormOptions,
    create_form,
    portable_definition,
    require_may_create,
)
from forms_app.dictionaries.items import checked_items
from forms_app.dictionaries.references import codes_used, dictionaries_of, dictionaries_used, with_items
from forms_app.fields.base import Spec, duplicate_problems
from forms_app.models import Form
from forms_app.permissions import Ability, may
from forms_app.schema.drafts import Definition, checked_groups
from forms_app.selectors.authoring import visible_form
from identity.permissions import Viewer


@dataclass(frozen=True)
class PackedDictionary:
    code: str
    name: str
    items: Sequence[Spec]


@dataclass(frozen=True)
class Package:
    form: Definition
    dicts: Sequence[PackedDictionary]


class DictionaryOutcome(StrEnum):
    """What the import did with a dictionary. In each case the form gets the options that it came with."""

    REUSED = "reused"
    CREATED = "created"
    INLINED = "inlined"
    """Copied into the fields: the code has other items here, or the person may not manage dictionaries."""


@dataclass(frozen=True)
class Imported:
    form: Form
    dicts: Mapping[str, DictionaryOutcome]


def export_form(viewer: Viewer, uuid: UUID) -> Package:
    form = visible_form(viewer, uuid)
    return Package(
        portable_definition(form, form.code, form.name),
        [
            PackedDictionary(each.code, each.name, each.items)
            for each in dictionaries_used(form.school_id, form.groups)
        ],
    )


def import_form(viewer: Viewer, package: Package, options: FormOptions = NO_OPTIONS) -> Imported:
    """Makes a draft and the dictionaries that it needs, or nothing. It never changes an existing one."""
    require_may_create(viewer)
    refuse_any(_dictionary_problems(package.dicts))
    try:
        packed = {each.code: each for each in package.dicts}
        return _import(viewer, package.form.without_people(), packed, options)
    except InvalidInput as refusal:
        raise InvalidInput(*(problem.under("form") for problem in refusal.problems)) from None


def _dictionary_problems(dicts: Sequence[PackedDictionary]) -> Iterator[Problem]:
    yield from duplicate_problems([each.code for each in dicts], "dicts[{}].code")
    for index, each in enumerate(dicts):
        try:
            checked_items(each.items)
        except InvalidInput as refusal:
            yield from (problem.under(f"dicts[{index}]") for problem in refusal.problems)


@retried_on_deadlock
def _import(
    viewer: Viewer, definition: Definition, packed: Mapping[str, PackedDictionary], options: FormOptions
) -> Imported:
    items = {code: each.items for code, each in packed.items()}
    checked_groups(viewer.school_id, definition.groups, dictionaries=items)
    codes = sorted(codes_used(definition.groups) & packed.keys())
    with writing():
        outcomes = {code: _import_dictionary(viewer, packed[code]) for code in codes}
        inline = {code: items[code] for code in codes if outcomes[code] is DictionaryOutcome.INLINED}
        form = create_form(viewer, replace(definition, groups=with_items(definition.groups, inline)), options)
    return Imported(form, outcomes)


def _import_dictionary(viewer: Viewer, packed: PackedDictionary) -> DictionaryOutcome:
    if existing := dictionaries_of(viewer.school_id).filter(code=packed.code).first():
        return DictionaryOutcome.REUSED if existing.items == packed.items else DictionaryOutcome.INLINED
    if not may(viewer, Ability.MANAGE_DICTIONARIES):
        return DictionaryOutcome.INLINED
    create_dictionary(viewer, packed.code, packed.name, packed.items)
    return DictionaryOutcome.CREATED
