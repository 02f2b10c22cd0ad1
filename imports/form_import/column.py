"""Which field types take a column's cells, and which of them its author most likely meant.

A type fits if the field itself reads and accepts every cell, so the sheet then imports into the form.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import time
from functools import cached_property
from itertools import islice, takewhile
from typing import Any

from django.utils.translation import gettext as _

from forms_app.fields.limits import MAX_TEXT_LENGTH
from forms_app.fields.options import PIECE
from forms_app.fields.registry import build_field
from forms_app.fields.search_terms import TERM_LENGTH
from forms_app.fields.types.text import TextareaField
from imports.form_import.proposal import MAX_RADIO_OPTIONS
from spreadsheets.reading.cells import BadCell, as_text, excerpt, folded, is_blank
from spreadsheets.reading.workbook.number_formats import Code

Settings = dict[str, Any]

TYPES = (
    *("text", "textarea", "number", "rating", "date", "datetime", "time"),
    *("radio", "select", "multiselect", "switch", "phone", "email", "idcard"),
)
MAX_COLUMN_OPTIONS, MAX_PROPOSED_OPTIONS = 500, 60
LONG_TEXT, LONG_OPTION = 80, 30
SAMPLE = 100
SUGGESTED_BY_HEADING = {
    "idcard": r"身份证|id ?card",
    "phone": r"电话|手机|phone|mobile|\btel\b",
    "email": r"邮箱|邮件|e-?mail",
    "switch": r"^是否|\?$|吗$",
    "date": r"日期|生日|出生|\bdate\b|birth",
    "rating": r"评分|满意度|星级|rating|stars",
    "textarea": r"备注|说明|意见|建议|原因|描述|remark|comment|notes?\b|reason",
    "text": r"姓名|名字|地址|住址|[号码]$|name\b|address|\b(id|no|code)\b|(student|staff) number",
}
"""The heading decides where the cells are ambiguous: 20260901 is a date, a student number or an amount."""
CODE = re.compile(r"\+.*|0[0-9].*|[0-9]{8,}|[0-9]+e[0-9]+", re.IGNORECASE)
"""Digits that a number field would change, or that are an identifier and not an amount."""
WITH_UNIT = re.compile(r"-?[0-9][0-9.,]* ?([^\W\d]{1,6}|[%℃㎡])")


class Column:
    def __init__(self, heading: str, cells: Iterable[tuple[int, object]]) -> None:
        """`cells` come with their row numbers."""
        self.heading = heading
        self.filled = 0
        self._first_rows: dict[tuple[type, object], int] = {}  # by type too, as True == 1
        self._problems: dict[str, tuple[int, str] | None] = {}
        for row, cell in cells:
            if not is_blank(cell):
                self.filled += 1
                self._first_rows.setdefault((type(cell), cell), row)

    @cached_property
    def texts(self) -> list[str]:
        """Its distinct cells, in the order of the sheet."""
        return list(dict.fromkeys(_text(cell) for _type, cell in self._first_rows))

    def settings(self, type_name: str) -> Settings:
        match type_name:
            case "radio" | "select":
                return {"type": type_name, "options": _options(self.texts)}
            case "multiselect":
                return {"type": type_name, "options": _options(self._parts())}
            case "number" if self._unit:
                return {"type": type_name, "unit": self._unit}
            case "rating" if any(text in ("6", "7", "8", "9", "10") for text in self.texts):
                return {"type": type_name, "max": 10}
            case "textarea" if self._longest() > TextareaField.default_max_length:
                return {"type": type_name, "maxLength": MAX_TEXT_LENGTH}
        return {"type": type_name}

    def first_problem(self, type_name: str) -> tuple[int, str] | None:
        """The first row that such a field would refuse, and why."""
        if type_name not in self._problems:
            self._problems[type_name] = next(self._refused(self.settings(type_name)), None)
        return self._problems[type_name]

    def nearly_fits(self, type_name: str) -> bool:
        """Such a field would take at least half of the first cells."""
        first = list(islice(self._first_rows.values(), SAMPLE))
        refused = takewhile(lambda problem: problem[0] <= first[-1], self._refused(self.settings(type_name)))
        return bool(first) and len(list(refused)) * 2 <= len(first)

    def likeliest(self) -> str:
        return next((each for each in self._candidates() if not self.first_problem(each)), "text")

    def suggested(self) -> list[str]:
        heading = self.heading.casefold().replace("？", "?")
        return [name for name, words in SUGGESTED_BY_HEADING.items() if re.search(words, heading)]

    def _refused(self, settings: Settings) -> Iterator[tuple[int, str]]:
        if "options" in settings and not settings["options"]:
            message = _("Options need 1 to %(count)d different values, of up to %(length)d characters.")
            yield 0, message % {"count": MAX_COLUMN_OPTIONS, "length": TERM_LENGTH}
        field = build_field({"key": "trial", "label": self.heading} | settings)
        for (_type, cell), row in self._first_rows.items():
            try:
                yield from ((row, problem.msg) for problem in field.answer_problems(field.parse(cell)))
            except BadCell as error:
                yield row, error.message

    def _candidates(self) -> Iterator[str]:
        if self._longest() > LONG_TEXT or any("\n" in text for text in self.texts):
            yield from ["multiselect"] * self._lists_options()
            yield "textarea"
        yield from self.suggested()
        if not self.texts:
            return
        yield from ("idcard", "phone", "email")
        if self._unit == "%":
            yield "number"
        if not self._unit and not self._has_codes() and not self.first_problem("number"):
            yield "text" if any(map(CODE.fullmatch, self.texts)) else "number"
        if any(not text.isdigit() for text in self.texts):
            yield from ("switch", "date", "datetime", "time")
        yield from ["multiselect"] * self._lists_options()
        count = len(_options(self.texts))
        if count <= min(MAX_PROPOSED_OPTIONS, self.filled * 2 // 3) and self._longest() <= LONG_OPTION:
            yield "radio" if count <= MAX_RADIO_OPTIONS else "select"
        yield from ["number"] * bool(self._unit)

    @cached_property
    def _unit(self) -> str:
        """What follows the number in every cell, as in `171 cm`."""
        units = {
            found[1] if (found := WITH_UNIT.fullmatch(text.replace("％", "%"))) else "" for text in self.texts
        }
        return units.pop() if len(units) == 1 else ""

    def _has_codes(self) -> bool:
        return any(kind is Code for kind, _cell in self._first_rows)

    def _lists_options(self) -> bool:
        """Some cells list several items, which recur in other combinations, unlike clauses of prose."""
        parts = list(self._parts())
        uses = Counter(map(folded, parts))
        recurring = sum(count > 1 for count in uses.values())
        return (
            len(parts) > len(self.texts)
            and len(uses) <= min(MAX_PROPOSED_OPTIONS, 2 * recurring)
            and max(map(len, parts)) <= LONG_OPTION
        )

    def _parts(self) -> Iterator[str]:
        return filter(None, (part.strip() for text in self.texts for part in PIECE.findall(text)))

    def _longest(self) -> int:
        return max(map(len, self.texts), default=0)


def _text(cell: object) -> str:
    try:
        return cell.isoformat("seconds") if isinstance(cell, time) else as_text(cell)
    except BadCell:
        return excerpt(cell)["cell"]


def _options(texts: Iterable[str]) -> list[Settings]:
    """Texts that differ only by case, width or spaces are one option. Empty if they cannot all be options."""
    labels: dict[str, str] = {}
    for text in texts:
        labels.setdefault(folded(text), text)
        if len(labels) > MAX_COLUMN_OPTIONS or not 0 < len(text) <= TERM_LENGTH:
            return []
    return [{"value": label, "label": label} for label in labels.values()]
