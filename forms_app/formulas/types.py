"""The types of a formula's values, and how one is made to fit another."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from forms_app.formulas.evaluation import Tree, without_zero_seconds
from forms_app.formulas.parsing import FormulaError


class Type(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    BOOL = "bool"
    DATE = "date"
    DATETIME = "datetime"
    TIME = "time"
    OPAQUE = "opaque"
    """Files, people and rows, which can only be counted."""
    EMPTY = "empty"
    """Of the literal `""`, which fits anywhere."""


ORDERED = (Type.NUMBER, Type.DATE, Type.DATETIME, Type.TIME)
SCALAR = (*ORDERED, Type.TEXT, Type.BOOL)

DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
CLOCK = "([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?"
MOMENTS = {
    Type.DATE: (DAY, "2026-09-01"),
    Type.DATETIME: (f"{DAY}T{CLOCK}", "2026-09-01T09:30"),
    Type.TIME: (CLOCK, "09:30"),
}
"""How each is written: a pattern, and an example."""


@dataclass(frozen=True)
class Operand:
    """What a formula may know of a field."""

    label: str
    type: Type
    """Of its value, or of the items of a list."""
    reading: str
    """A key of `READINGS`."""
    is_list: bool = False
    options: Collection[str] | None = None
    columns: Mapping[str, "Operand"] = field(default_factory=dict)
    is_scored: bool = False
    is_secret: bool = False
    """Whoever fills the form may not learn its value while they fill."""


@dataclass(frozen=True)
class Typed:
    """A checked part of a formula."""

    tree: Tree
    type: Type
    position: int
    is_list: bool = False
    source: Operand | None = None

    @property
    def literal_text(self) -> str | None:
        return self.tree[1] if self.tree[0] == "constant" and self.type is Type.TEXT else None


def name_of(kind: Type) -> str:
    return {
        Type.NUMBER: pgettext("formula type", "a number"),
        Type.TEXT: pgettext("formula type", "text"),
        Type.BOOL: pgettext("formula type", "true or false"),
        Type.DATE: pgettext("formula type", "a date"),
        Type.DATETIME: pgettext("formula type", "a date and time"),
        Type.TIME: pgettext("formula type", "a time"),
    }[kind]


def single(part: Typed) -> Typed:
    if part.type is Type.OPAQUE:
        raise FormulaError(_("Only FILLED and COUNT can take this question."), part.position)
    if part.is_list:
        raise FormulaError(_("This holds several values. Use HAS, COUNT or SUM on it."), part.position)
    return part


def item_of(part: Typed) -> Typed:
    """For a function that takes lists as well as single values."""
    return replace(part, is_list=False)


def fitted(part: Typed, wanted: Type) -> Tree:
    if single(part).type in (wanted, Type.EMPTY):
        return part.tree
    if wanted in MOMENTS and part.literal_text:
        return fitted(_moment(part, part.literal_text, wanted), wanted)
    if (part.type, wanted) == (Type.DATE, Type.DATETIME) and part.tree[0] != "column":
        return ["midnight", part.tree]
    if wanted is Type.NUMBER and part.type in MOMENTS:
        raise FormulaError(_("Use DAYS or HOURS to calculate with dates and times."), part.position)
    message = _("This is %(found)s, but %(wanted)s is needed here.")
    raise FormulaError(message % {"found": name_of(part.type), "wanted": name_of(wanted)}, part.position)


def common_type(parts: Sequence[Typed], among: Sequence[Type] = SCALAR) -> Type:
    """The type that all the parts must fit. A literal text gives way, since it may spell a date."""
    firm = [each.type for each in map(single, parts) if each.type in among and not each.literal_text]
    if not firm:
        return Type.TEXT if Type.TEXT in among and any(each.literal_text for each in parts) else among[0]
    return Type.DATETIME if firm[0] is Type.DATE and Type.DATETIME in firm else firm[0]


def require_option(choice: Typed, value: Typed) -> None:
    """An option's label in place of its value would never be equal, and nobody would notice."""
    source, text = choice.source, value.literal_text
    if source and source.options is not None and text and text not in source.options:
        message = _("“%(label)s” has no option with the value “%(value)s”.")
        raise FormulaError(message % {"label": source.label, "value": text[:40]}, value.position)


def _moment(part: Typed, text: str, wanted: Type) -> Typed:
    text = text.replace(" ", "T")
    for kind, (pattern, _example) in MOMENTS.items():
        if re.fullmatch(pattern, text) and (kind is Type.TIME or _exists(text)):
            return Typed(["constant", without_zero_seconds(text)], kind, part.position)
    raise FormulaError(_("Write it like %(example)s.") % {"example": MOMENTS[wanted][1]}, part.position)


def _exists(moment: str) -> bool:
    try:
        return bool(datetime.fromisoformat(moment))
    except ValueError:
        return False
