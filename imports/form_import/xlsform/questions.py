"""Questions as fields. Each setting goes through the form's validation, and gets a remark if it fails."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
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
from imports.form_import.xlsform.field_types import (
    Settings,
    UnsupportedQuestion,
    follows_calculation,
    is_calculation,
    is_shown,
    type_settings,
)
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
    constraint: str = ""
    calculation: str = ""
    prefill: str = ""
    is_integer: bool = False
    is_read_only: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """Of a table: each column's key, by what formulas call it."""


def field_problem(spec: dict[str, Any]) -> str:
    """The first reason why a form would not take the field, if there is one."""
    try:
        checked_groups(PLATFORM, [{"key": "trial", "fields": [spec]}])
    except InvalidInput as refusal:
        return refusal.problems[0].msg
    return ""


def not_carried_over(line: Line, column: str, cause: object) -> None:
    line.remark(column, _("Not carried over: %(cause)s") % {"cause": cause})


def common_settings(node: Node, keys: Keys) -> dict[str, Any]:
    required = {"required": True} if node.line.take_flag("required") else {}
    key = keys.claim(node.name, f"q{node.line.number}")
    if node.name and key != node.name:
        node.line.remark("name", _("Its key is “%(key)s”.") % {"key": key})
    return {"key": key} | label_and_help(node.line) | required


def questions_of(node: Node, choices: Choices, keys: Keys) -> Iterator[Question]:
    """The question's field; and for `or_other`, the text field that follows it."""
    line = node.line
    if is_calculation(node):
        yield _calculation(node, keys)
        return
    try:
        settings = type_settings(node, choices) | _kobo_rows(node)
        if node.or_other and "options" in settings:
            settings["options"] = _with_other(settings["options"])
        spec = common_settings(node, keys) | settings
        if spec["type"] == "note" and spec.pop("required", None):
            line.remark("required", _("Not carried over: a note never stops an answer."))
        if problem := field_problem(spec):
            raise UnsupportedQuestion(_("Left out: %(cause)s") % {"cause": problem})
    except UnsupportedQuestion as cause:
        node.leave_out(str(cause))
        return
    prefill = line.take("calculation") if follows_calculation(line) else ""
    if not prefill and is_formula(line.peek("default")):
        prefill = line.take("default")
    elif not prefill:
        _set_default(line, spec)
    if line.peek("choice_filter"):
        line.remark("choice_filter", _("The filter is not carried over, so all choices are offered."))
    is_read_only = line.take_flag("read_only") or follows_calculation(line)
    rules = line.take("relevant"), "" if spec["type"] == "note" else line.take("constraint")
    yield Question(line, node.name, spec, *rules, prefill=prefill, is_read_only=is_read_only)
    if node.or_other and "options" in spec:
        other = {"key": keys.claim(f"{spec['key']}_other", ""), "type": "text", "label": _("Other: which?")}
        yield Question(line, f"{node.name}_other", other, f"selected(${{{node.name}}}, 'other')")


def _calculation(node: Node, keys: Keys) -> Question:
    line = node.line
    spec = (
        common_settings(node, keys) | {"type": "computed"} | ({} if is_shown(node) else {"staffOnly": True})
    )
    spec.pop("required", None)
    line.take("read_only")
    rules = line.take("relevant"), line.take("constraint")
    return Question(
        line, node.name, spec, *rules, line.take("calculation"), is_integer=node.kind == "integer"
    )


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


def _set_default(line: Line, spec: dict[str, Any]) -> None:
    if not (text := line.take("default")):
        return
    try:
        default = _value(build_field(spec), text)
        problem = field_problem(spec | {"default": default})
    except BadCell as error:
        problem = error.message
    if problem:
        not_carried_over(line, "default", problem)
    else:
        spec["default"] = default


def _value(field: Field, text: str) -> Any:
    if isinstance(field, OptionListField):
        return text.split()
    return text if "options" in field.spec else field.parse(text)
