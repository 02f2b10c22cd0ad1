"""Gives each field its checked formulas and conditions, and lists those that a page may evaluate."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput, Problem
from forms_app.fields.base import Field, Logic, Spec
from forms_app.formulas.checking import BrokenInput, Formula, Names, checked_formula
from forms_app.formulas.parsing import FormulaError
from forms_app.formulas.types import SCALAR, Type
from forms_app.schema.conditions import formula_of

NAMING_FACTS = ("name", "number")


class LogicReader:
    """Reads a form's groups and fields in their order. Each method raises a refusal with relative paths."""

    def __init__(self, labels: Mapping[str, str], anonymous: bool = False) -> None:
        self.earlier: dict[str, Field | None] = {}
        self._names = Names(self.earlier, labels, subject=not anonymous)
        # Whether a note shows leaves no trace in an anonymous answer. A check does: it says what is stored.
        self._names_for_notes = replace(self._names, subject=True)

    def show_if(self, spec: Spec, path: str = "showIf", names: Names | None = None) -> Formula | None:
        if (show_if := spec.get("showIf")) is None:
            return None
        if "formula" in show_if:
            return formula_at(show_if["formula"], f"{path}.formula", names or self._names, Type.BOOL)
        return formula_of(show_if, self.earlier)

    def with_logic(self, field: Field) -> Field:
        """The field, or for a computed one the field of its result's type."""
        spec, start = field.spec, None
        if field.is_computed:
            start = formula_at(spec["formula"], "formula", replace(self._names, secrets=True))
            field = field.for_result(start.type)
        elif "prefill" in spec:
            start = self._prefill(field)
        if start:
            field.is_secret |= start.is_secret
            inputs = [each for key in start.inputs if (each := self.earlier[key])]
            field.sensitive |= any(each.sensitive for each in inputs)
            field.singles_out |= not start.facts.isdisjoint(NAMING_FACTS) or any(
                each.singles_out and each.logic.start for each in inputs
            )
        show_if = self.show_if(spec, names=None if field.takes_value else self._names_for_notes)
        options = {
            option["value"]: formula
            for index, option in enumerate(spec.get("options", ()))
            if "showIf" in option and (formula := self.show_if(option, f"options[{index}].showIf"))
        }
        field.logic = Logic(
            start=start,
            show_if=show_if,
            options={} if field.read_only else options,  # nobody could choose another
            check=_check(field, self._names) if "check" in spec else None,
        )
        return field

    def _prefill(self, field: Field) -> Formula:
        if field.is_list or field.formula_type not in SCALAR:
            raise InvalidInput(
                Problem("prefill", _("This type of field cannot start with a formula's value."))
            )
        return formula_at(field.spec["prefill"], "prefill", self._names, field.formula_type)


def _check(field: Field, names: Names) -> Formula:
    if field.staff_only:
        raise InvalidInput(Problem("check", _("Nobody who fills the form sees this, so it takes no check.")))
    with_itself = replace(names, earlier=ChainMap({field.key: field}, dict(names.earlier)))
    return formula_at(field.spec["check"]["formula"], "check.formula", with_itself, Type.BOOL)


def formula_at(text: str, path: str, names: Names, wanted: Type | None = None) -> Formula:
    try:
        return checked_formula(text, names, wanted)
    except FormulaError as error:
        words = {"problem": error.message, "position": error.position}
        message = _("%(problem)s (character %(position)d)") % words
        raise InvalidInput(Problem(path, message, error.position)) from None
    except BrokenInput:
        raise InvalidInput from None


def formula_texts(spec: Spec) -> Iterator[str]:
    """Of a group or field whose settings are valid."""
    options = spec.get("options")
    parts = [spec, spec.get("check", {}), spec.get("showIf", {})]
    parts += (option.get("showIf", {}) for option in options) if isinstance(options, list) else ()
    yield from (part[name] for part in parts for name in ("formula", "prefill") if name in part)


def served_logic(groups: Iterable[tuple[Spec, Formula | None]], fields: Iterable[Field]) -> dict[str, Any]:
    """The trees that a page evaluates. A secret one is not among them, and none of them reads one."""
    served: list[Formula] = []

    def trees(formulas: Mapping[str, Formula | None]) -> dict[str, Any]:
        served.extend(filter(None, formulas.values()))
        return {name: each.tree for name, each in formulas.items() if each}

    def of_field(field: Field) -> dict[str, Any]:
        logic = field.logic
        value = logic.start if field.is_fixed and not field.is_secret else None
        options = {"options": trees(logic.options)} if logic.options else {}
        return trees({"showIf": logic.show_if, "value": value, "check": logic.check}) | options

    return {
        "groups": trees({spec["key"]: show_if for spec, show_if in groups}),
        "fields": {field.key: logic for field in fields if (logic := of_field(field))},
        "formulas": any(each.is_written for each in served),
        "facts": sorted({fact for each in served for fact in each.facts}),
    }
