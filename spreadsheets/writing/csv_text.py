"""CSV that is safe to open in a spreadsheet program."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from django.utils.translation import gettext as _

from spreadsheets.writing.book import Book, Row

MEDIA_TYPE = "text/csv; charset=utf-8"

# Text that already starts with apostrophes gets one more, so that taking one off is always right.
_looks_like_formula = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])").match


def neutralized(text: str) -> str:
    return f"'{text}" if _looks_like_formula(text) else text


def restored(text: str) -> str:
    """The text that `neutralized` was given."""
    return text[1:] if text.startswith("'") and _looks_like_formula(text) else text


def csv_chunks(book: Book) -> Iterator[bytes]:
    """The first sheet. Excel needs the byte order mark to read it as UTF-8."""
    yield codecs.BOM_UTF8 + _lines([book.sheets[0].header])
    try:
        for batch in book.batches:
            yield _lines(batch[0])
    except Exception:
        # A proxy may hide that the reply broke off. A person sees this line; a parser, its open quote.
        yield ('"' + _("THE EXPORT FAILED HERE. This file is incomplete: export it again.")).encode()
        raise


def _lines(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_encoded, row) for row in rows)
    return text.getvalue().encode()


def _encoded(value: object) -> object:
    if isinstance(value, str):
        return neutralized(value)
    if isinstance(value, float):
        return f"{Decimal(repr(value)).normalize():f}"
    return value
