"""The rows of an .xlsx or .xls file."""

import io
import pickle
import subprocess
import sys
import zipfile
from collections.abc import Iterator

from spreadsheets.reading import errors, limits, workbook_process

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""An .xls, or the wrapping of an encrypted .xlsx."""


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, COMPOUND_FILE))


def workbook_rows(content: bytes) -> Iterator[tuple[str, list[object]]]:
    """Every row from the first, with its sheet's title. A cell that is merged down is in each of its rows."""
    _check_before_opening(content)
    output = io.BytesIO(unpacked := _unpacked(content))
    title, cells = "", 0
    while output.tell() < len(unpacked):
        match pickle.load(output):
            case tuple((title, height, width)):
                cells += height * width
                if cells > limits.MAX_CELLS:
                    raise errors.too_many_cells((height, width))
            case rows:
                yield from ((title, row) for row in rows)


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
    program = [sys.executable, "-P", workbook_process.__file__, str(limits.MAX_CELLS)]
    done = subprocess.run(program, input=content, capture_output=True, check=False)
    if done.returncode == workbook_process.Exit.ENCRYPTED:
        raise errors.encrypted()
    if (
        done.returncode == workbook_process.Exit.TOO_LARGE or done.returncode < 0
    ):  # a signal: out of memory or time
        raise errors.too_many_cells()
    if done.returncode:
        raise errors.not_a_sheet()
    return done.stdout
