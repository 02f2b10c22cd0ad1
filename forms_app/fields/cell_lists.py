"""Several names in one cell. A name that holds the separator is quoted, as in CSV."""

import csv
import io
from collections.abc import Iterable

from django.utils.translation import gettext as _

from spreadsheets.reading.cells import BadCell, excerpt

SEPARATOR = "、"


def join_names(names: Iterable[str]) -> str:
    return SEPARATOR.join(map(quoted_name, names))


def quoted_name(name: str) -> str:
    needs_quotes = SEPARATOR in name or name.startswith('"') or "\n" in name or "\r" in name
    return '"{}"'.format(name.replace('"', '""')) if needs_quotes else name


def split_names(text: str) -> list[str]:
    try:
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=SEPARATOR)
        return [name for line in lines for name in line if name.strip()]
    except csv.Error:
        raise BadCell(_("“%(cell)s” cannot be read as a list.") % excerpt(text)) from None
