"""Questions as fields. Each setting goes through the form's validation, and gets a remark if it fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput
from forms_app.fields.base import Field
from forms_app.fields.registry import build_field
from forms_app.fields.types.choices import OptionListField
from forms_app.schema.drafts import checked_groups
from identity.models.roles import PLATFORM
from imports.form_import.keys import Keys
from imports.form_import.proposal import LABEL_LENGTH
from imports.form_import.xlsform.choices import Choices
from imports.form_import.xlsform.constraints import constraint_settings
from imports.form_import.xlsform.field_types import Settings, UnsupportedQuestion, type_settings
from imports.form_import.xlsform.formulas import is_formula
from imports.form_import.xlsform.labels import label_and_help, plain_text
from imports.form_import.xlsform.lines import Line
from imports.form_import.xlsform.outline import Node
from spreadsheets.reading.cells import BadCell


@dataclass(frozen=True)
class Question:
    line: Line
    name: str
    """What formulas call it; empty if they cannot."""
    spec: dict[str, Any]
    relevant: str = ""


def field_problem(spec: dict[str, Any]) -> str:
    """The first reason why a form would not take the field, if there is one."""
    try:
        checked_groups(PLATFORM, [{"key": "trial", "fields": [spec]}])
    except InvalidInput as refusal:
        return refusal.problems[0].msg
    return ""


def common_settings(node: Node, keys: Keys) -> dict[str, Any]:
    required = {"required": True} if node.line.take_flag("required") else {}
    key = keys.claim(node.name, f"q{node.line.number}")
    if node.name and key != node.name:
        node.line.remark("name", _("Its key is “%(key)s”.") % {"key": key})
    return {"key": key} | label_and_help(node.line) | required


def questions_of(node: Node, choices: Choices, keys: Keys) -> Iterator[Question]:
    """The question's field; and for `or_other`, the text field that follows it."""
    line = node.line
    try:
        settings = type_settings(node, choices) | _kobo_rows(node)
        if node.or_other and "options" in settings:
            settings["options"] = _with_other(settings["options"])
        spec = common_settings(node, keys) | settings
        if spec["type"] == "note":
            spec.pop("required", None)
        if problem := field_problem(spec):
            raise UnsupportedQuestion(_("Left out: %(cause)s") % {"cause": problem})
    except UnsupportedQuestion as cause:
        node.leave_out(str(cause))
        return
    _constrain(node, spec)
    _set_default(line, spec)
    if line.peek("choice_filter"):
        line.remark("choice_filter", _("The filter is not carried over, so all choices are offered."))
    yield Question(line, node.name, spec, line.take("relevant"))
    if node.or_other and "options" in spec:
        other = {"key": keys.claim(f"{spec['key']}_other", ""), "type": "text", "label": _("Other: which?")}
        yield Question(line, f"{node.name}_other", other, f"selected(${{{node.name}}}, 'other')")


def _with_other(options: Sequence[Settings]) -> list[Settings]:
    has_one = any(option["value"] == "other" for option in options)
    return [*options] if has_one else [*options, {"value": "other", "label": _("Other")}]


def _kobo_rows(node: Node) -> Settings:
    """KoboToolbox writes a rating's rows, and a ranking's places, between a `begin` and an `end`."""
    rows = [
        {
            "value": row.name or f"r{row.line.number}",
            "label": plain_text(row.line, "label", LABEL_LENGTH) or row.name,
        }
        for row in node.children
    ]
    required = [row.line.take_flag("required") for row in node.children]
    return ({"rows": rows} if node.kind == "begin_score" else {}) | (
        {"required": True} if any(required) else {}
    )


def _constrain(node: Node, spec: dict[str, Any]) -> None:
    if not (constraint := node.line.take("constraint")):
        return
    settings, complete = constraint_settings(build_field(spec), node.name, constraint)
    if settings and (problem := field_problem(spec | settings)):
        node.line.remark("constraint", _("Not carried over: %(cause)s") % {"cause": problem})
        return
    spec |= settings
    if not complete and settings:
        node.line.remark("constraint", _("Only the fixed limits and the pattern of this rule are checked."))
    elif not complete:
        node.line.remark(
            "constraint", _("This rule is not checked: a field has only fixed limits and a pattern.")
        )


def _set_default(line: Line, spec: dict[str, Any]) -> None:
    if not (text := line.take("default")):
        return
    try:
        default = _value(build_field(spec), text)
        problem = field_problem(spec | {"default": default})
    except BadCell as error:
        problem = error.message
    if problem:
        line.remark("default", _("Not carried over: %(cause)s") % {"cause": problem})
    else:
        spec["default"] = default


def _value(field: Field, text: str) -> Any:
    if is_formula(text):
        raise BadCell(_("A default is a fixed value, not a formula."))
    if isinstance(field, OptionListField):
        return text.split()
    return text if "options" in field.spec else field.parse(text)
