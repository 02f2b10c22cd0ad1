"""The number formats that change what a cell means: percentages, and codes such as `000101`.

Any other format only rounds or decorates an amount, so the stored number is the better value.
"""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from spreadsheets.reading.limits import EXACT_DIGITS

BUILT_IN = {9: "0%", 10: "0.00%", 67: "0%", 68: "0.00%"}
"""The other formats that a workbook need not spell out are amounts and dates."""
TOKEN = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].|general|g/通用格式|e[+-]|.', re.IGNORECASE | re.DOTALL)
CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?[0-9]+(?:\.[0-9]+)?)]")
COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
DIGITS = ("0", "#", "?")
OF_AN_AMOUNT = {".", ",", "e+", "e-", "@"}
CURRENCY = re.compile("RMB|CNY|USD|EUR|GBP|HKD|人民币")


class Code(str):
    """A whole number that its format mixes with other text. A number question still takes the number."""

    __slots__ = ("number",)
    number: float

    def strip(self, chars: str | None = None) -> str:
        """Trimming that removes nothing must not lose the number."""
        return self if (stripped := super().strip(chars)) == self else stripped


class Section(NamedTuple):
    """A part of a format, between semicolons."""

    condition: re.Match[str] | None
    show: Callable[[float], object] | None


class NumberFormat:
    def __init__(self, code: str) -> None:
        parts: list[list[str]] = [[]]
        for token in TOKEN.findall(code):
            if token == ";":
                parts.append([])
            else:
                parts[-1].append("#" if token.lower() in ("general", "g/通用格式") else token)
        self.sections = list(map(_section, parts))

    def shown(self, cell: object) -> object:
        if isinstance(cell, int | float) and not isinstance(cell, bool) and abs(cell) < 10**EXACT_DIGITS:
            # Sections for negative numbers and zero only restyle them, and are not looked at.
            for condition, show in self.sections:
                if not condition or COMPARISONS[condition[1]](cell, float(condition[2])):
                    return show(cell) if show else cell
        return cell


def formats_by_style(format_ids: Iterable[int], codes: Mapping[int, str]) -> dict[int, NumberFormat]:
    """Of a workbook's cell styles, given as the id of each one's format, those that change a meaning."""
    formats = {key: NumberFormat(code) for key, code in {**BUILT_IN, **codes}.items()}
    telling = {key for key, each in formats.items() if any(section.show for section in each.sections)}
    return {style: formats[key] for style, key in enumerate(format_ids) if key in telling}


def _section(tokens: list[str]) -> Section:
    condition = next(filter(None, map(CONDITION.fullmatch, tokens)), None)
    if "%" in tokens:
        return Section(condition, _percentage)
    tokens = [token for token in tokens if token[0] not in "[_*"]  # colours, locales and padding
    places = [token for token in tokens if token in DIGITS]
    texts = [""]  # before, between and after the digits
    for token in tokens:
        if token in DIGITS:
            texts.append("")
        else:
            texts[-1] += token.removeprefix("\\").strip('"')
    is_code = (
        "0" in places[:-1]
        or any(text.strip() for text in texts[1:-1])
        or (any(map(str.isalnum, texts[0])) if places else condition and texts[0].strip())
    )
    if not is_code or _is_amount(tokens, "".join(texts)):
        return Section(condition, None)
    return Section(condition, lambda number: _code(number, places, texts))


def _is_amount(tokens: list[str], text: str) -> bool:
    return (
        any(token.lower() in OF_AN_AMOUNT for token in tokens)
        or ("/" in tokens and "?" in tokens)  # a fraction
        or any(unicodedata.category(character) == "Sc" for character in text)
        or bool(CURRENCY.search(text))
    )


def _percentage(number: float) -> str:
    return f"{Decimal(f'{number:.{EXACT_DIGITS}g}').scaleb(2):f}%"


def _code(number: float, places: list[str], texts: list[str]) -> object:
    if number < 0 or number != int(number):
        return number
    digits, text = str(int(number)), texts[-1]
    if not any(texts):
        return digits.zfill(len(places) - places.index("0"))
    for index in reversed(range(len(places))):
        taken = digits[-1:] if index else digits  # the first place takes all that are left
        digits = digits[:-1]
        text = texts[index] + (taken or ("0" if places[index] == "0" else "")) + text
    code = Code(text.strip())
    code.number = number
    return code
