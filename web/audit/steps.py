"""A form's steps in words, as the designer gives them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from forms_app.formulas.parsing import TEXT
from web.audit.entries import Entry

TEXT_OR_REFERENCE = re.compile(f"({TEXT})|[{{｛]([^{{}}｛｝]*)[}}｝]")


def steps_text(entry: Entry, steps: Sequence[Mapping[str, Any]]) -> str:
    numbered = (f"{number}. {_step(entry, step)}" for number, step in enumerate(steps, 1))
    return pgettext("between readers", "; ").join(numbered)


def _step(entry: Entry, step: Mapping[str, Any]) -> str:
    match step["by"]:
        case "classTeacher":
            who = pgettext("step", "Class teacher")
        case "gradeHead":
            who = pgettext("step", "Grade head")
        case "assignee":
            who = _("someone named at the step before")
        case by:
            who = entry.people(by["people"])
    text = who if step["name"] == who else _("%(name)s (%(who)s)") % {"name": step["name"], "who": who}
    if not step.get("if"):
        return text
    return _("%(step)s, if %(condition)s") % {"step": text, "condition": _condition(entry, step["if"])}


def _condition(entry: Entry, formula: str) -> str:
    """With questions and options by their labels."""
    form, names = entry.row.target, entry.names
    facts = {
        "$name": _("Pupil's name"),
        "$number": _("Pupil's number"),
        "$class": _("Pupil's class"),
        "$grade": _("Pupil's grade"),
    }
    options: dict[str, str] = {}

    def labelled(match: re.Match[str]) -> str:
        if text := match[1]:
            return f"“{options.get(text[1:-1], text[1:-1])}”"
        key = match[2].strip().partition(".")[0]
        if field := names.field(form, key):
            options.update((option.value, option.label) for option in field.filter_options())
            return field.label
        return facts.get(key) or _("a question that is not published")

    return TEXT_OR_REFERENCE.sub(labelled, formula)
