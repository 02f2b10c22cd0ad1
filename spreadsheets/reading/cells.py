"""Converts workbook and CSV cells to values. Each `as_*` function raises BadCell if it cannot."""

import math
import re
import string
import unicodedata
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from django.utils.translation import gettext as _

from spreadsheets.reading.limits import EXACT_DIGITS
from spreadsheets.reading.workbook.number_formats import Code

EPOCH = datetime.fromisoformat("1899-12-30")
SERIALS = range(10_000, 100_000)
"""1927 to 2173. A smaller number is more likely a year, a month or a count."""
DAY = timedelta(days=1)

INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202c\u202d\u2060\ufe0f\ufeff"))
BLANKS = "".join([*filter(str.isspace, map(chr, range(0x3001))), *map(chr, INVISIBLE)])
TO_HALF_WIDTH = (
    INVISIBLE
    | dict.fromkeys(map(ord, "\u00a0\u202f\u3000"), " ")
    | {ord(character) + 0xFEE0: character for character in string.digits + string.ascii_letters}
)

SHORTENED_NUMBER = re.compile(r"[0-9](\.[0-9]+)?E\+[1-9][0-9]")
NUMBERED_CODE = re.compile(r"[0-9]{5,}\.0")
NUMBER = re.compile(r"[+-]?(([1-9]\d{0,2}([, ]\d{3})+|\d+)(\.\d*)?|\.\d+)(e[+-]?\d{1,2})?", re.ASCII)
SERIAL = re.compile(r"\d{5}(\.\d+)?", re.ASCII)
CLOCK_PART = r"(?:(?:t| |(?<=[日号])) ?(?P<clock>.+))?"
YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?: ?[日号])?" + CLOCK_PART, re.ASCII)
COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\.0)?" + CLOCK_PART, re.ASCII)
YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})" + CLOCK_PART, re.ASCII)
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
MONTH_NUMBERS = {name[:length]: n for n, name in enumerate(MONTHS, 1) for length in (3, 4, None)}
WEEKDAY = re.compile(
    r"\(?(?:\b(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?"
    r"|(?:星期|周)[一二三四五六日天])\)?,?",
    re.ASCII,
)
MONTH_NAME = rf"(?P<month>{'|'.join(MONTH_NUMBERS)})"
DAY_NUMBER = r"(?P<day>\d\d?)(?!\d)(?:st|nd|rd|th)?"
GAP = r"(?:[-/., ]{0,3}| of )"
NAMED_MONTH_DATES = [
    re.compile(GAP.join(parts) + r"(?:(?:,? at |,? - |, ?|[ t:])(?P<clock>.+))?", re.ASCII)
    for parts in (
        (DAY_NUMBER, MONTH_NAME, r"(?P<year>\d{4})"),
        (MONTH_NAME, DAY_NUMBER, r"(?P<year>\d{4})"),
        (r"(?P<year>\d{4})", MONTH_NAME, DAY_NUMBER),
    )
]
PARTIAL_DATE = re.compile(rf"(?:{DAY_NUMBER}{GAP})?{MONTH_NAME}(?![a-z])(?!.*\d{{4}})", re.ASCII)
"""`1-Sep-26` may be in 1926, or the 26th in 2001."""
CLOCK = re.compile(
    r"(上午|下午)? ?(\d\d?)(?::(?=\d\d)|[时点]|(?= ?[ap]))(?:(\d\d?)分?(?::?(\d\d?)(?:\.0+|秒)?)?)?"
    r" ?(?:([ap])\.?m\.?)?",
    re.ASCII,
)
TRUTHS = {
    **dict.fromkeys(["是", "有", "对", "√", "✓", "✔", "☑", "✅", "yes", "y", "true", "1"], True),
    **dict.fromkeys(["否", "无", "不是", "×", "✗", "✘", "☐", "❌", "no", "n", "false", "0"], False),
}


class BadCell(Exception):
    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip(BLANKS))


def folded(text: str) -> str:
    """For matching names: without regard to case, width or spaces."""
    return "".join(_plain(text).split())


def excerpt(cell: object) -> dict[str, str]:
    """A cell, cut short, for the `%(cell)s` of a message."""
    text = str(cell).strip()
    return {"cell": text if len(text) <= 40 else f"{text[:40]}…"}


def as_text(cell: object) -> str:
    """Trimmed, with full-width digits and letters made plain. Punctuation stays as it was typed."""
    match cell:
        case str():
            text = cell.translate(TO_HALF_WIDTH).strip()
            if SHORTENED_NUMBER.fullmatch(text):
                raise digits_lost(text)
            return text[:-2] if NUMBERED_CODE.fullmatch(text) else text
        case None:
            return ""
        case bool():
            return str(cell).upper()
        case int() | float():
            if abs(cell) >= 10**EXACT_DIGITS:
                raise digits_lost(cell)
            return format(Decimal(f"{cell:.{EXACT_DIGITS}g}"), "f")
        case datetime() if cell.time() == time.min:
            return str(cell.date())
        case _:
            return str(cell)


def as_number(cell: object, unit: str = "") -> int | float:
    """The unit may follow the number."""
    if isinstance(cell, Code):
        cell = cell.number
    elif isinstance(cell, str) and unit and (text := folded(cell)).endswith(folded(unit)):
        cell = text.removesuffix(folded(unit))
    if isinstance(cell, str) and NUMBER.fullmatch((text := _plain(cell).replace("−", "-")).rstrip(" %")):
        if text.endswith("%"):
            message = _(
                "“%(cell)s” is a percentage, but the question's unit is not the percent sign. "
                "Give it that unit, or write a plain number."
            )
            raise BadCell(message % excerpt(cell))
        exact = Decimal(text.replace(",", "").replace(" ", ""))
        cell = float(exact)
        # Programs write a float with up to 17 digits; in a longer or a whole number, every digit matters.
        if exact != Decimal(repr(cell)) and (exact == int(exact) or len(exact.as_tuple().digits) > 17):
            raise BadCell(_("“%(cell)s” has more digits than a number can keep.") % excerpt(text))
    if isinstance(cell, bool) or not isinstance(cell, int | float) or not math.isfinite(cell):
        raise BadCell(_("“%(cell)s” is not a number. Write it like 1234.5.") % excerpt(cell))
    if cell == int(cell):
        return int(cell)
    return float(f"{cell:.{EXACT_DIGITS}g}")  # as the sheet shows it: 0.1 + 0.2 is 0.3


def as_bool(cell: object) -> bool:
    truth = TRUTHS.get(folded(as_text(cell)))
    if truth is None:
        raise BadCell(_("“%(cell)s” is neither yes nor no.") % excerpt(cell))
    return truth


def as_date(cell: object) -> date:
    moment = as_datetime(cell)
    if moment.time() != time.min:
        raise BadCell(_("“%(cell)s” has a time of day, but only a date is wanted.") % excerpt(cell))
    return moment.date()


def as_datetime(cell: object) -> datetime:
    """Wall-clock time, to the second. A date alone is its midnight."""
    try:
        if isinstance(cell, datetime):
            return (cell + timedelta(milliseconds=500)).replace(microsecond=0, tzinfo=None)
        if isinstance(cell, date):
            return datetime.combine(cell, time.min)
        return _parse_datetime(str(cell))
    except (ValueError, OverflowError):
        raise BadCell(_("“%(cell)s” is not a date. Write it like 2026-09-01.") % excerpt(cell)) from None


def as_time(cell: object) -> time:
    match cell:
        case time():
            return as_datetime(datetime.combine(EPOCH, cell)).time()
        case datetime() if cell.year <= 1904:  # a time alone is stored on the workbook's day zero
            return as_datetime(cell).time()
        case timedelta() if timedelta(0) <= cell < DAY:
            return as_datetime(EPOCH + cell).time()
        case int() | float() if not isinstance(cell, bool) and 0 <= cell < 1:
            return as_datetime(EPOCH + cell * DAY).time()
        case str() if (clock := _parse_time(_plain(cell))) is not None:
            return clock
    raise BadCell(_("“%(cell)s” is not a time of day. Write it like 09:30.") % excerpt(cell))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(INVISIBLE).casefold().split())


def digits_lost(cell: object) -> BadCell:
    message = _(
        "“%(cell)s” was stored as a number, so its last digits are lost. "
        "Format the column as text and enter it again."
    )
    return BadCell(message % excerpt(cell))


def _parse_datetime(written: str) -> datetime:
    text = " ".join(WEEKDAY.sub(" ", _plain(written)).split()).strip(", ")
    if found := YEAR_FIRST.fullmatch(text) or COMPACT.fullmatch(text):
        year, month, day = map(int, found.groups()[:3])
    elif found := YEAR_LAST.fullmatch(text):
        first, second, year = map(int, found.groups()[:3])
        month, day = sorted((first, second))
        if 0 < month < day <= 12:
            message = _("In “%(cell)s” either number could be the month. Write it like 2026-09-01.")
            raise BadCell(message % excerpt(text))
    elif found := next(filter(None, (each.fullmatch(text) for each in NAMED_MONTH_DATES)), None):
        year, month, day = int(found["year"]), MONTH_NUMBERS[found["month"]], int(found["day"])
    elif PARTIAL_DATE.match(text):
        raise BadCell(
            _("“%(cell)s” has no year of four digits. Write it like 2026-09-01.") % excerpt(written)
        )
    elif SERIAL.fullmatch(text) and int(float(text)) in SERIALS:
        return as_datetime(EPOCH + float(text) * DAY)
    else:
        raise ValueError(text)
    return datetime.combine(date(year, month, day), as_time(found["clock"]) if found["clock"] else time.min)


def _parse_time(text: str) -> time | None:
    if not (found := CLOCK.fullmatch(text)):
        return None
    hour, minute, second = (int(part or 0) for part in found.groups()[1:4])
    half = found[1] or found[5]
    if half in ("下午", "p") and hour < 12:
        hour += 12
    elif half in ("上午", "a") and hour == 12:
        hour = 0
    return time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None
