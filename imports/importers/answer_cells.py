"""The cells of a sheet of answers: what they mean, what is wrong with them, and what they change."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import ROUND_HALF_UP, Decimal
from typing import Any
from unicodedata import normalize

from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput, Refusal, Unavailable
from forms_app.fields.base import MASK, Field, is_empty
from forms_app.fields.types.numbers import MAX_DECIMALS
from forms_app.models import Form
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of
from imports.importers.base import FAILED_FORMULA, Row
from spreadsheets.reading.cells import BadCell, as_number, is_blank

SHOWN_LENGTH = 200
_field_key = re.compile(r"values\.([^.\[]+)").match


def is_masked(field: Field, cell: object) -> bool:
    return isinstance(cell, str) and MASK in cell and field.masked(cell) == cell


def unmasked_keys(rows: Sequence[Row], fields: Mapping[str, Field], sensitive: Collection[str]) -> set[str]:
    """The sensitive fields of which a sheet has real values, to be compared with the stored ones."""
    return {
        key
        for key in fields.keys() & sensitive
        if any(key in row.cells and not is_masked(fields[key], row.cells[key]) for row in rows)
    }


def cell_value(field: Field, exported: bool, cell: object) -> Any:
    """Spaces around a text are stripped, unless the sheet is an export, where they are part of the value."""
    if is_masked(field, cell):
        raise BadCell(_("This value is masked. Export it again with sensitive values shown."))
    return field.parse(cell.strip() if isinstance(cell, str) and not exported else cell)


def mark_keys(form: Form) -> set[str]:
    """The fields whose cells `as_mark` reads, so that a teacher's own sheet also corrects a lookup form."""
    fields = schema_of(form).fields.values() if settings_of(form).lookup else ()
    return {field.key for field in fields if field.kind in ("number", "text")}


def as_mark(cell: object) -> object:
    """A formula's 85.333… is rounded to two places, and its #DIV/0! is no value."""
    if FAILED_FORMULA.fullmatch(str(cell)):
        return None
    with suppress(BadCell):
        number = Decimal(repr(as_number(cell)))
        if -int(number.as_tuple().exponent) > MAX_DECIMALS:
            return float(number.quantize(Decimal("0.01"), ROUND_HALF_UP))
    return cell


def meaning(cell: object, parse: Callable[[object], object]) -> str:
    """Equal for cells that mean the same, in either language and file format."""
    if is_blank(cell):
        return ""
    with suppress(BadCell):  # such as an option that only an earlier version has
        cell = parse(cell)
    return " ".join(normalize("NFC", str(cell)).split())


def note_refusal(row: Row, refusal: Refusal, column: str | None = None) -> None:
    """Puts each problem at its field's cell, and any other in `column`."""
    if not isinstance(refusal, InvalidInput):
        row.add_problem(column, refusal.message)
        return
    for problem in refusal.problems:
        field = _field_key(problem.field)
        row.add_problem(field[1] if field else column, problem.msg)


@contextmanager
def refusals_noted(row: Row, column: str | None = None) -> Iterator[None]:
    """An outage is no problem of the row, so it passes."""
    try:
        yield
    except Unavailable:
        raise
    except Refusal as refusal:
        note_refusal(row, refusal, column)


def described(fields: Iterable[Field], sensitive: Collection[str], *states: Mapping[str, Any]) -> str:
    """Such as `数学: 88 → 89`. A preview is stored, so sensitive values are masked in it."""

    def shown(field: Field, value: Any) -> str:
        if is_empty(value):
            return _("(empty)")
        text = field.masked(value) if field.key in sensitive else str(field.cell(value))
        return text if len(text) <= SHOWN_LENGTH else f"{text[:SHOWN_LENGTH]}…"

    return "\n".join(
        f"{field.label}: {' → '.join(shown(field, values.get(field.key)) for values in states)}"
        for field in fields
    )
