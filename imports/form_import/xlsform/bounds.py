"""A formula's literals as a field's values. Limits here include their end, and conditions do not."""

import math
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from forms_app.fields.base import Field
from forms_app.fields.types.dates import DateField
from forms_app.fields.types.numbers import NumberField
from imports.form_import.xlsform.formulas import Inexpressible
from spreadsheets.reading.cells import BadCell, as_number


def value_of(field: Field, literal: str) -> Any:
    try:
        value = field.parse(literal)
    except BadCell:
        raise Inexpressible from None
    if value is None or any(field.operand_problems(value)):
        raise Inexpressible
    return value


def number_of(literal: str) -> float:
    try:
        return as_number(literal)
    except BadCell:
        raise Inexpressible from None


def next_value(field: Field, literal: str, direction: int) -> Any:
    """The nearest value that the field takes above the literal (1) or below it (-1)."""
    value = value_of(field, literal)
    if isinstance(field, NumberField):
        step = Decimal(1).scaleb(-field.decimals())
        steps = math.floor(Decimal(repr(value)) * direction / step) + 1
        return value_of(field, f"{steps * step * direction:f}")
    if isinstance(field, DateField):
        try:
            return (date.fromisoformat(value) + timedelta(days=direction)).isoformat()
        except OverflowError:
            raise Inexpressible from None
    raise Inexpressible
