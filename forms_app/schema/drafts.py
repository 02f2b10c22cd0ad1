"""Validates a draft's groups, and copies its dictionaries into them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Self
from uuid import UUID

from django.utils.translation import gettext as _

from formcenter.api.serializers import Serializer, parse
from formcenter.errors import InvalidInput, Problem, refuse_any
from forms_app.dictionaries.items import options_for
from forms_app.dictionaries.references import dictionaries_of, dictionary_code
from forms_app.fields.base import Field, FieldType, Spec, is_empty
from forms_app.fields.inputs import Json, Key, OptionalText
from forms_app.fields.limits import (
    MAX_FIELDS,
    MAX_FORMULAS_LENGTH,
    MAX_GROUPS,
    MAX_MARKDOWN_LENGTH,
    MAX_OPTIONS_IN_FORM,
    MAX_PASSES,
)
from forms_app.fields.registry import FIELD_TYPES
from forms_app.fields.spec import ShowIfSpec
from forms_app.formulas.checking import Formula
from forms_app.formulas.parsing import MAX_LENGTH
from forms_app.markdown import TextFormat, markdown_notes
from forms_app.models import DEFAULT_APP_CODE
from forms_app.schema.conditions import show_if_problems
from forms_app.schema.logic import LogicReader, formula_texts

Groups = list[dict[str, Any]]


@dataclass(frozen=True)
class Definition:
    """A whole form as its author writes it. `groups` and `settings` are JSON that has yet to be checked."""

    code: str
    """Empty to have one made."""
    name: str
    audience: Sequence[str]
    groups: Any
    app_code: str = DEFAULT_APP_CODE
    description: str = ""
    format: str = TextFormat.PLAIN
    settings: Any = field(default_factory=dict)

    def without_people(self) -> Self:
        """A copy is seldom for the same people, and on another server their ids are someone else's."""
        if not isinstance(self.settings, dict):
            return self
        settings = {key: value for key, value in self.settings.items() if key != "roster"}
        if isinstance(steps := settings.get("steps"), list):
            settings["steps"] = [_without_people(step) for step in steps]
        return replace(self, settings=settings)

    def for_classes(self, classes: Sequence[UUID]) -> Self:
        if not (classes and isinstance(self.settings, dict)):
            return self
        return replace(self, settings=self.settings | {"roster": {"classes": [each.hex for each in classes]}})


def _without_people(step: Any) -> Any:
    names_people = isinstance(step, dict) and isinstance(step.get("by"), dict)
    return step | {"by": {"people": []}} if names_people else step


class GroupSpec(Serializer):
    key = Key()
    title = OptionalText(max_length=200)
    description = OptionalText(max_length=5_000)
    show_if = ShowIfSpec(required=False)
    fields = Json()  # type: ignore[assignment]


def checked_groups(
    school_id: int, groups: Any, *, anonymous: bool = False, dictionaries: Mapping[str, Any] | None = None
) -> Groups:
    """Returns the groups as a version would store them, or raises a refusal that lists every problem.

    `dictionaries` has items by code, and takes precedence over the school's own.
    """
    reader = _DraftReader(school_id, anonymous, dictionaries or {})
    inlined = reader.read(groups)
    refuse_any(reader.problems)
    refuse_any(_markdown_problems(inlined))
    return inlined


def refuse_oversized(field_count: int, option_count: int) -> None:
    if field_count > MAX_FIELDS:
        message = _("A form may have at most %(limit)d fields.") % {"limit": MAX_FIELDS}
        raise InvalidInput(Problem("groups", message))
    if option_count > MAX_OPTIONS_IN_FORM:
        message = _("A form may have at most %(limit)d options in all.") % {"limit": MAX_OPTIONS_IN_FORM}
        raise InvalidInput(Problem("groups", message))


def missing_dictionary(path: str, code: str) -> Problem:
    return Problem(path, _("There is no dictionary “%(code)s”.") % {"code": code})


class _DraftReader:
    """One pass over a draft. It continues after a problem, so that the author sees them all."""

    def __init__(self, school_id: int, anonymous: bool, dictionaries: Mapping[str, Any]) -> None:
        self.school_id, self.anonymous = school_id, anonymous
        self.problems: list[Problem] = []
        self.labels: dict[str, str] = {}
        self.logic = LogicReader(self.labels, anonymous)
        self.items_by_code = dict(dictionaries)
        self.group_keys: set[str] = set()
        self.field_keys: set[str] = set()
        self.field_count = self.option_count = self.formulas_length = self.passes = 0

    def read(self, groups: Any) -> Groups:
        if not isinstance(groups, list) or len(groups) > MAX_GROUPS:
            message = _("Must be a list of at most %(limit)d groups.") % {"limit": MAX_GROUPS}
            raise InvalidInput(Problem("groups", message))
        self.labels.update(_labels(groups))
        return [self._group(group, f"groups[{index}]") for index, group in enumerate(groups)]

    def _group(self, group: Any, path: str) -> dict[str, Any]:
        if self._is_valid(GroupSpec, group, path):
            self._claim_key(group, path, self.group_keys)
            if self._has_valid_conditions(group, path):
                show_if = None
                with self._reporting(path):
                    show_if = self.logic.show_if(group)
                self._count_passes([show_if] if show_if else ())
        if not isinstance(group, dict) or group.get("fields") is None:
            return {}
        if not isinstance(group["fields"], list):
            self._report(path, [Problem("fields", _("Must be a list."))])
            return {}
        return group | {
            "fields": [
                self._member(spec, f"{path}.fields[{index}]") for index, spec in enumerate(group["fields"])
            ]
        }

    def _member(self, spec: Any, path: str) -> Spec | None:
        field = self._field(spec, path, FIELD_TYPES, self.field_keys)
        if field and self._has_valid_conditions(field.spec, path):
            with self._reporting(path):
                field = self.logic.with_logic(field)
            self._count_passes(field.logic.formulas())
        if isinstance(spec, dict) and isinstance(spec.get("key"), str):
            # A calculation has no type until its formula is right.
            is_untyped = field and field.is_computed and not field.logic.start
            self.logic.earlier[spec["key"]] = None if is_untyped else field
        return field.spec if field else None

    def _field(self, spec: Any, path: str, types: Mapping[str, FieldType], keys: set[str]) -> Field | None:
        self._count(fields=1)
        self._claim_key(spec, path, keys)
        field_type = self._type_of(spec, path, types)
        if field_type is None or not self._is_valid(field_type.spec_serializer, spec, path):
            return None
        if (inlined := self._inlined(spec, path, field_type)) is None:
            return None
        field = field_type(inlined)
        if self._report(path, field.spec_problems()):
            return None
        self._count(options=field.option_count())
        self._report(f"{path}.default", _default_problems(field))
        self._report(f"{path}.correct", field.correct_problems() if field.has_correct else ())
        if self.anonymous and field.identifies:
            self._report(path, [Problem("type", _("An anonymous form cannot ask for files or people."))])
        return field

    def _type_of(self, spec: Any, path: str, types: Mapping[str, FieldType]) -> FieldType | None:
        if not isinstance(spec, dict):
            self._report(path, [Problem("", _("Must be an object."))])
        elif isinstance(name := spec.get("type"), str) and name in types:
            return types[name]
        else:
            self._report(
                path, [Problem("type", _("Must be one of: %(types)s") % {"types": ", ".join(types)})]
            )
        return None

    def _inlined(self, spec: dict[str, Any], path: str, field_type: FieldType) -> Spec | None:
        if code := dictionary_code(spec):
            if code not in self.items_by_code:
                found = dictionaries_of(self.school_id).filter(code=code)
                self.items_by_code[code] = found.values_list("items", flat=True).first()
            if self.items_by_code[code] is None:
                self._report(path, [missing_dictionary("options", code)])
                return None
            return spec | {"options": options_for(spec, self.items_by_code[code])}
        if field_type.column_types:
            keys: set[str] = set()
            columns = [
                self._field(column, f"{path}.columns[{index}]", field_type.column_types, keys)
                for index, column in enumerate(spec["columns"])
            ]
            return spec | {"columns": [each.spec for each in columns if each]} if all(columns) else None
        return spec

    def _has_valid_conditions(self, spec: Spec, path: str) -> bool:
        """Its own and its options'. It also counts the formulas, before any is parsed."""
        self.formulas_length += sum(min(len(text), MAX_LENGTH) for text in formula_texts(spec))
        if self.formulas_length > MAX_FORMULAS_LENGTH:
            message = _("A form's formulas may have at most %(limit)d characters in all.")
            raise InvalidInput(Problem("groups", message % {"limit": MAX_FORMULAS_LENGTH}))
        options = enumerate(spec.get("options", ()))
        parts = [("", spec), *((f"options[{index}]", each) for index, each in options if "showIf" in each)]
        problems = (
            problem.under(step)
            for step, part in parts
            for problem in show_if_problems(part.get("showIf"), self.logic.earlier, self.labels)
        )
        return not self._report(path, problems)

    @contextmanager
    def _reporting(self, path: str) -> Iterator[None]:
        try:
            yield
        except InvalidInput as refusal:
            self._report(path, refusal.problems)

    def _is_valid(self, serializer: type[Serializer], spec: Any, path: str) -> bool:
        try:
            parse(serializer, spec)
        except InvalidInput as refusal:
            return not self._report(path, refusal.problems)
        return True

    def _claim_key(self, spec: Any, path: str, taken: set[str]) -> None:
        if isinstance(spec, dict) and isinstance(key := spec.get("key"), str):
            if key.lower() in taken:
                message = _("The key “%(key)s” is already in use; case does not count.")
                self._report(path, [Problem("key", message % {"key": key[:64]})])
            taken.add(key.lower())

    def _count(self, fields: int = 0, options: int = 0) -> None:
        self.field_count += fields
        self.option_count += options
        refuse_oversized(self.field_count, self.option_count)

    def _count_passes(self, formulas: Iterable[Formula]) -> None:
        self.passes += sum(each.passes for each in formulas)
        if self.passes > MAX_PASSES:
            message = _(
                "A form's formulas may use tables' columns and SCORE() at most %(limit)d times in all."
            )
            raise InvalidInput(Problem("groups", message % {"limit": MAX_PASSES}))

    def _report(self, path: str, problems: Iterable[Problem]) -> bool:
        found = [problem.under(path) for problem in problems]
        self.problems += found
        return bool(found)


def _markdown_problems(groups: Groups) -> Iterator[Problem]:
    length = 0
    for path, text in markdown_notes(groups):
        if (length := length + len(text)) > MAX_MARKDOWN_LENGTH:
            message = _("A form's formatted notes may have at most %(limit)d characters in all.")
            yield Problem(path, message % {"limit": MAX_MARKDOWN_LENGTH})
            return


def _labels(groups: list[Any]) -> Iterator[tuple[str, str]]:
    """The keys and labels of groups that have yet to be checked."""
    for group in groups:
        match group:
            case {"fields": list(specs)}:
                for spec in specs:
                    match spec:
                        case {"key": str(key), "label": str(label)}:
                            yield key, label[:500]


def _default_problems(field: Field) -> Iterable[Problem]:
    if is_empty(default := field.spec.get("default")):
        return ()
    if field.identifies:
        return [Problem("", _("This type of field cannot have a default."))]
    return field.problems(default)
