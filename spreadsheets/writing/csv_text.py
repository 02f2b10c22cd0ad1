"""CSV that is safe to open in a spreadsheet program."""

import codecs
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import accumulate
from typing import Any

import orjson
from django.utils.translation import gettext as _

from formcenter.stopping import stopping
from spreadsheets.writing.book import Book, Row
from spreadsheets.writing.columns import columns_in, encoded_column
from spreadsheets.writing.numbers import decimals

MEDIA_TYPE = "text/csv; charset=utf-8"
PIECE_CHARACTERS = 32_000

# Text that already starts with apostrophes gets one more, so that taking one off is always right.
_SIGNS = r"=+\-@＝＋－＠"
_looks_like_formula = re.compile(rf"'*(?:[\t\r\n]|\s*[{_SIGNS}])").match
_may_hold_formula = re.compile(rf"\0['\s{_SIGNS}]").search
"""For texts that each follow a zero character."""
_needs_quotes = re.compile(r'[,"\r\n]').search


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


def _pieces(rows: Sequence[Row]) -> Iterator[bytes]:
    """Whole lines, few at a time, so that a slow reader soon reaches a place where the file can end."""
    columns = [encoded_column(cells, _fields, "") for cells in columns_in(rows)]
    lines = list(map(",".join, zip(*columns, strict=True)))
    if len(columns) == 1:  # readers skip an empty line
        lines = [line or '""' for line in lines]
    sizes, start = [0, *accumulate(map(len, lines))], 0
    while start < len(lines):
        end = bisect(sizes, sizes[start] + PIECE_CHARACTERS)
        yield "\r\n".join([*lines[start:end], ""]).encode()
        start = end


def _fields(kind: type, cells: Sequence[Any]) -> Sequence[str]:
    if kind is int or kind is float:
        return decimals(cells).decode().split(",")
    if kind is date or kind is datetime:
        return orjson.dumps(cells)[2:-2].decode().replace("T", " ").split('","')
    texts = cells if kind is str else list(map(str, cells))
    joined = "\0" + "\0".join(texts)
    if _may_hold_formula(joined):
        texts = list(map(neutralized, texts))
    if any(each in joined for each in ',"\r\n'):
        return ['"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text for text in texts]
    return texts
