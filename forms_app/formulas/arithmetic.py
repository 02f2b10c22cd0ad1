"""Decimal arithmetic. None is the empty value. The browser has a twin, which tests hold to this one."""

from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal

DIGITS = 28
MAX_MAGNITUDE = 100
"""A result of 10^100 or more is empty, so that no chain of powers costs more than its length."""
MAX_EXPONENT = 10
MAX_PLACES = 15
ZERO, ONE = Decimal(0), Decimal(1)

_STEP = Context(prec=DIGITS, rounding=ROUND_HALF_UP)
_WIDE = Context(prec=2 * MAX_MAGNITUDE, rounding=ROUND_HALF_UP)


def from_json(number: float) -> Decimal:
    return Decimal(repr(number))


def to_json(number: Decimal) -> float:
    whole = int(number)
    return whole if whole == number else float(number)


def plain(number: Decimal) -> str:
    """Without an exponent or trailing zeros."""
    return f"{number.normalize(_WIDE):f}" if number else "0"


def significant_digits(number: Decimal) -> int:
    return len(number.normalize(_WIDE).as_tuple().digits)


def _bounded(result: Decimal) -> Decimal | None:
    magnitude = result.adjusted()
    if not result or magnitude < -MAX_MAGNITUDE:
        return ZERO
    return result if magnitude < MAX_MAGNITUDE else None


def add(left: Decimal, right: Decimal) -> Decimal | None:
    return _bounded(_STEP.add(left, right))


def subtract(left: Decimal, right: Decimal) -> Decimal | None:
    return _bounded(_STEP.subtract(left, right))


def multiply(left: Decimal, right: Decimal) -> Decimal | None:
    return _bounded(_STEP.multiply(left, right))


def divide(left: Decimal, right: Decimal) -> Decimal | None:
    return _bounded(_STEP.divide(left, right)) if right else None


def is_whole_between(number: Decimal, low: int, high: int) -> bool:
    return low <= number <= high and number == int(number)


def power(base: Decimal, exponent: Decimal) -> Decimal | None:
    if not is_whole_between(exponent, 0, MAX_EXPONENT):
        return None
    result: Decimal | None = ONE
    for _each in range(int(exponent)):
        result = result and multiply(result, base)
    return result


def rounded(number: Decimal, places: Decimal | int = 0) -> Decimal | None:
    """Halves go away from zero."""
    if not is_whole_between(Decimal(places), -MAX_PLACES, MAX_PLACES):
        return None
    return _bounded(_WIDE.quantize(number, ONE.scaleb(-int(places))))


OPERATORS: Mapping[str, Callable[[Decimal, Decimal], Decimal | None]] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "^": power,
}
