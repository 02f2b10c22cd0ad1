"""CSV that is safe to open in a spreadsheet program."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from django.utils.translation import gettext as _

from formcenter.stopping import stopping
from spreadsheets.writing.book import Book, Row

MEDIA_TYPE = "text/csv; charset=utf-8"
PIECE_CHARACTERS = 32_000

# Text that already starts with apostrophes gets one more, so that taking one off is always right.
_looks_like_formula = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])").match


def neutralized(text: str) -> str:
    return f"'{text}" if _looks_like_formula(text) else text


def restored(text: str) -> str:
    """The text that `neutralized` was given."""
    return text[1:] if text.startswith("'") and _looks_like_formula(text) else text


def csv_chunks(book: Book) -> Iterator[bytes]:
    """The first sheet. Excel needs the byte order mark to read it as UTF-8."""
    yield codecs.BOM_UTF8 + b"".join(_pieces([book.sheets[0].header]))
    try:
        for batch in book.batches:
            for piece in _pieces(batch[0]):
                if stopping.is_set():
                    raise InterruptedError
                yield piece
    except Exception:
        # A proxy may hide that the reply broke off. A person sees this line; a parser, its open quote.
        yield ('"' + _("THE EXPORT FAILED HERE. This file is incomplete: export it again.")).encode()
        raise


def _pieces(rows: Iterable[Row]) -> Iterator[bytes]:
    """Whole lines, few at a time, so that a slow reader soon reaches a place where the file can end."""
    writer = csv.writer(text := io.StringIO())
    for row in rows:
        writer.writerow(map(_encoded, row))
        if text.tell() > PIECE_CHARACTERS:
            yield text.getvalue().encode()
            writer = csv.writer(text := io.StringIO())
    yield text.getvalue().encode()


def _encoded(value: object) -> object:
    if isinstance(value, str):
        return neutralized(value)
    if isinstance(value, float):
        return f"{Decimal(repr(value)).normalize():f}"
    return value
