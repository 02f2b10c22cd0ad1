"""The rows of an .xlsx or .xls file."""

import io
import pickle
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from spreadsheets.reading import errors, limits
from spreadsheets.reading.workbook import process
from spreadsheets.reading.workbook.xls import COMPOUND_FILE

ZIP = b"PK\x03\x04"
PACKAGES = Path(__file__).parents[2]
"""The subprocess starts here, so that it finds this package whether or not it is installed."""


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, COMPOUND_FILE))


def workbook_rows(
    content: bytes, hidden_columns: dict[str, set[int]]
) -> Iterator[tuple[str, list[object], bool]]:
    """Every row from the first: its sheet's title, its cells and whether it is hidden.

    A cell that is merged down is in each of its rows. Notes each sheet's `hidden_columns` on the way.
    """
    _check_before_opening(content)
    output = io.BytesIO(unpacked := _unpacked(content))
    title, cells, index, hidden = "", 0, 0, set[int]()
    while output.tell() < len(unpacked):
        match pickle.load(output):
            case tuple((title, height, width)):
                cells += height * width
                if cells > limits.MAX_CELLS:
                    raise errors.too_many_cells((height, width))
            case {"rows": hidden, "columns": columns}:
                index, hidden_columns[title] = 0, columns
            case rows:
                yield from ((title, row, each in hidden) for each, row in enumerate(rows, index))
                index += len(rows)


def _check_before_opening(content: bytes) -> None:
    if content.startswith(COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise errors.encrypted()
        return
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise errors.not_a_sheet() from None
    if sum(part.file_size for part in parts) > limits.MAX_UNPACKED_SIZE:
        raise errors.file_too_large()


def _unpacked(content: bytes) -> bytes:
    program = [sys.executable, "-m", process.__name__, str(limits.MAX_CELLS)]
    done = subprocess.run(program, input=content, cwd=PACKAGES, capture_output=True, check=False)
    if done.returncode == process.Exit.ENCRYPTED:
        raise errors.encrypted()
    if done.returncode == process.Exit.TOO_LARGE or done.returncode < 0:  # a signal: out of memory or time
        raise errors.too_many_cells()
    if done.returncode:
        raise errors.not_a_sheet()
    return done.stdout
