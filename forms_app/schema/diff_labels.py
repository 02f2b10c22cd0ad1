"""The wording of a changed setting for the author, and of its effect on the existing answers."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

LIMITS = ("min", "max", "minLength", "maxLength", "minItems", "maxItems", "maxSize")
RULES = frozenset({*LIMITS, "decimals", "pattern", "accept", "showIf", "optionShowIf", "check"})
CALCULATION = frozenset({"formula", "correct", "points", "score"})


def setting_name(setting: str) -> str:
    return {
        "name": pgettext("setting", "name"),
        "description": pgettext("setting", "description"),
        "format": pgettext("setting", "text formatting"),
        "audience": pgettext("setting", "audience"),
        "title": pgettext("setting", "title"),
        "type": pgettext("setting", "type"),
        "label": pgettext("setting", "label"),
        "help": pgettext("setting", "help text"),
        "placeholder": pgettext("setting", "placeholder"),
        "default": pgettext("setting", "default"),
        "required": pgettext("setting", "required"),
        "searchable": pgettext("setting", "searchable"),
        "sensitive": pgettext("setting", "sensitive"),
        "showIf": pgettext("setting", "when it is shown"),
        "min": pgettext("setting", "lower limit"),
        "max": pgettext("setting", "upper limit"),
        "minLength": pgettext("setting", "shortest length"),
        "maxLength": pgettext("setting", "longest length"),
        "minItems": pgettext("setting", "fewest items"),
        "maxItems": pgettext("setting", "most items"),
        "maxSize": pgettext("setting", "largest file"),
        "decimals": pgettext("setting", "decimals"),
        "unit": pgettext("setting", "unit"),
        "pattern": pgettext("setting", "format"),
        "accept": pgettext("setting", "kinds of file"),
        "formula": pgettext("setting", "formula"),
        "prefill": pgettext("setting", "starting value"),
        "readOnly": pgettext("setting", "read-only"),
        "staffOnly": pgettext("setting", "for staff only"),
        "check": pgettext("setting", "check"),
        "correct": pgettext("setting", "right answer"),
        "points": pgettext("setting", "points"),
        "score": pgettext("setting", "options' scores"),
        "optionShowIf": pgettext("setting", "when its options are shown"),
        "quota": pgettext("setting", "seats"),
    }[setting]


def setting_effect(setting: str, after: Any) -> str:
    if setting in RULES or (setting == "required" and after):
        return _("Only new answers must meet this. Old ones stay valid.")
    if setting in CALCULATION:
        return _("Old answers are not worked out again. They keep their results.")
    return {
        ("staffOnly", True): _("Those who answered no longer see it, in old answers too."),
        ("staffOnly", False): _("Only new answers show it to those who sent them."),
        ("searchable", True): _("Old answers become searchable too. With many of them this takes a while."),
        ("searchable", False): _("The question leaves filters and statistics. Its values are kept."),
        ("sensitive", True): _("Its values are masked in lists and exports, in old answers too."),
        ("sensitive", False): _("Its values are no longer masked, even in old answers."),
        ("label", True): _("Old answers keep the old wording, but share the export column under the new."),
        ("unit", bool(after)): _("Old numbers are not converted, and are counted together with the new."),
        ("audience", True): _("Old answers are kept. Who may fill the form and see its answers may change."),
        ("quota", True): _("Seats already taken stay taken, even past the new number."),
        ("quota", False): _("Its seat limits end."),
    }.get((setting, bool(after)), "")
