"""Numbers in decimal notation. orjson writes a list of them ten times as fast as `repr` does."""

from collections.abc import Sequence
from decimal import Decimal

import orjson


def decimals(numbers: Sequence[float]) -> bytes:
    """With commas between them, and with no exponent and no `.0`."""
    try:
        listed = orjson.dumps(numbers)
    except orjson.JSONEncodeError:  # more than 64 bits
        listed = None
    if listed is None or b"e" in listed or b"n" in listed:
        return ",".join(map(_decimal, numbers)).encode()
    return (listed[1:-1] + b",").replace(b".0,", b",")[:-1]


def _decimal(number: float) -> str:
    return f"{Decimal(repr(number)).normalize():f}" if isinstance(number, float) else str(number)
