"""The field type, and its own settings, for each type of question."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput
from imports.form_import.proposal import MAX_RADIO_OPTIONS
from imports.form_import.xlsform.choices import Choices, Options
from imports.form_import.xlsform.lines import Line
from imports.form_import.xlsform.outline import Node, problem_at
from spreadsheets.reading.cells import BadCell, as_number, excerpt

Settings = dict[str, Any]

PLAIN: dict[str, Settings] = {
    "text": {"type": "text"},
    "integer": {"type": "number", "decimals": 0},
    "decimal": {"type": "number"},
    "date": {"type": "date"},
    "time": {"type": "time"},
    "datetime": {"type": "datetime"},
    "note": {"type": "note"},
    "image": {"type": "image", "maxItems": 1},
    "file": {"type": "upload", "maxItems": 1},
    "audio": {"type": "upload", "maxItems": 1, "accept": [".aac", ".amr", ".m4a", ".mp3", ".ogg", ".wav"]},
    "video": {"type": "upload", "maxItems": 1, "accept": [".3gp", ".mov", ".mp4", ".webm"]},
}
WITH_OPTIONS = {"select_one": "radio", "select_multiple": "multiselect", "rank": "ranking"}
AS_TEXT = ("barcode", "select_one_from_file", "select_multiple_from_file")
HIDDEN = ("calculate", "hidden")
COMPUTED = ("text", "integer", "decimal", "note")
METADATA = ("start", "end", "today", "username", "deviceid", "phonenumber", "email", "audit")
KINDS = {
    *(*PLAIN, *WITH_OPTIONS, *AS_TEXT, *METADATA, *HIDDEN),
    *("range", "acknowledge", "geopoint", "geotrace", "geoshape"),
    *("score__row", "rank__level"),
    *(f"{end}_{block}" for end in ("begin", "end") for block in ("group", "repeat", "score", "rank")),
}
"""The types by which a survey is recognized, whether or not they are carried over."""


class UnsupportedQuestion(Exception):
    """Why a question is left out."""


def type_settings(node: Node, choices: Choices) -> Settings:
    line = node.line
    if node.kind in HIDDEN or (line.peek("calculation") and not is_shown(node)):
        raise UnsupportedQuestion(_("Left out: a hidden value needs a calculation, and can have no trigger."))
    if line.take_flag("read_only") and not (line.peek("default") or follows_calculation(line)):
        return {"type": "note"}
    if node.kind in PLAIN:
        return _by_appearance(line, PLAIN[node.kind])
    if node.kind in WITH_OPTIONS:
        return _by_appearance(
            line, {"type": WITH_OPTIONS[node.kind], "options": _list(node.list_name, choices)}
        )
    if node.kind in AS_TEXT:
        line.remark("type", _("Became a text field: nothing is scanned or read from another file."))
        return {"type": "text"}
    return _special(node, choices)


def is_shown(node: Node) -> bool:
    return node.kind not in HIDDEN and bool(node.line.take_text("label") or node.line.take_text("hint"))


def follows_calculation(line: Line) -> bool:
    """Without a trigger, ODK replaces whatever was typed."""
    return bool(line.peek("calculation")) and not line.peek("trigger")


def is_calculation(node: Node) -> bool:
    """A date or a choice that is shown keeps its type, as a read-only field."""
    return (
        follows_calculation(node.line) and not node.children and (node.kind in COMPUTED or not is_shown(node))
    )


def require_choices_sheet(nodes: Iterable[Node]) -> None:
    """For a file without one, whose form would lack all its choice questions."""
    for node in (each for top in nodes for each in top.walk()):
        if node.kind in WITH_OPTIONS and not node.list_name.startswith("${"):
            message = _(
                "This question needs the XLSForm's choices sheet, which the file lacks. "
                "Saving as CSV keeps only one sheet: import the whole workbook."
            )
            raise InvalidInput(problem_at(node.line, message))


def _special(node: Node, choices: Choices) -> Settings:
    match node.kind:
        case "range":
            return _range(node.line)
        case "acknowledge":
            return {"type": "radio", "options": [{"value": "OK", "label": _("I confirm")}]}
        case "begin_score":
            return {"type": "matrix", "options": _list(node.line.take("kobo--score-choices"), choices)}
        case "begin_rank":
            options = _list(node.line.take("kobo--rank-items"), choices)
            return {"type": "ranking", "options": options, "maxItems": len(node.children)}
        case kind if kind in METADATA:
            raise UnsupportedQuestion(
                _("Left out: an answer records its submitter and time, and nothing of the device.")
            )
    raise UnsupportedQuestion(
        _("Left out: no field type is like “%(cell)s”.") % excerpt(node.line.peek("type"))
    )


def _list(name: str, choices: Choices) -> Options:
    if not (options := choices.options(name)):
        raise UnsupportedQuestion(_("Left out: the choices sheet has no list “%(cell)s”.") % excerpt(name))
    return options


def _by_appearance(line: Line, settings: Settings) -> Settings:
    appearances = set(line.peek("appearance").lower().split())
    match settings["type"]:
        case "text" if "multiline" in appearances:
            known, settings = {"multiline"}, {"type": "textarea"}
        case "image" if "signature" in appearances:
            known, settings = {"signature"}, {"type": "signature"}
        case "radio" if (
            appearances & {"minimal", "autocomplete"} or len(settings["options"]) > MAX_RADIO_OPTIONS
        ):
            known, settings = {"minimal", "autocomplete"}, settings | {"type": "select"}
        case _:
            known = set()
    if appearances <= known:
        line.take("appearance")
    return settings


def _range(line: Line) -> Settings:
    given = dict(re.findall(r"\b(start|end|step) ?= ?([^\s,;]+)", line.take("parameters").lower()))
    try:
        start, end, step = (as_number(given.get(*each)) for each in (("start", 1), ("end", 10), ("step", 1)))
    except BadCell as error:
        raise UnsupportedQuestion(_("Left out: %(cause)s") % {"cause": error.message}) from None
    if line.peek("appearance").lower() == "rating" and (start, step) == (1, 1) and end in range(2, 11):
        line.take("appearance")
        return {"type": "rating", "max": end}
    decimals = max(max(0, -int(Decimal(repr(each)).as_tuple().exponent)) for each in (start, step))
    if abs(step) != 10**-decimals:
        line.remark("parameters", _("The ends are kept, but not the step."))
    return {"type": "number", "min": min(start, end), "max": max(start, end), "decimals": decimals}
