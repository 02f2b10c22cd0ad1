"""A subprocess that reads a workbook from stdin and writes its pickled rows to stdout.

calamine lays a sheet out in full, so one far-away cell makes it ask for gigabytes, and a failed allocation
ends the process. Here that process is not the server.
"""

import io
import pickle
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError
from python_calamine import SheetTypeEnum as Type
from python_calamine import SheetVisibleEnum as Visibility

from spreadsheets.reading.workbook.appearance import Appearance
from spreadsheets.reading.workbook.xls import COMPOUND_FILE, Xls
from spreadsheets.reading.workbook.xlsx import Xlsx

MAX_MEMORY = 900 * 1024 * 1024
MAX_CPU_SECONDS = 60
MAX_OUTPUT = 150 * 1024 * 1024
ROWS_AT_ONCE = 1_000


class Exit(IntEnum):
    UNREADABLE = 10
    ENCRYPTED = 11
    TOO_LARGE = 12


def messages(content: bytes, max_cells: int) -> Iterator[object]:
    """For each visible sheet: its title, height and width; what is hidden; its rows, in lists."""
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    file = Xls(content) if content.startswith(COMPOUND_FILE) else Xlsx(content)
    for index, about in enumerate(workbook.sheets_metadata):
        if about.typ != Type.WorkSheet or about.visible != Visibility.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        if sheet.end is None:
            continue
        height, width = sheet.end[0] + 1, sheet.end[1] + 1
        yield about.name, height, width
        max_cells -= height * width
        if max_cells < 0:
            return
        appearance = file.appearance(index)
        yield {"rows": appearance.hidden_rows, "columns": appearance.hidden_columns}
        yield from _batches(sheet, appearance, height, width)


def _batches(
    sheet: CalamineSheet, appearance: Appearance, height: int, width: int
) -> Iterator[list[list[Any]]]:
    merged_down: dict[int, list[int]] = {}
    for (top, column), (bottom, _right) in sheet.merged_cell_ranges or ():
        for index in range(top + 1, min(bottom + 1, height) if column < width else 0):
            merged_down.setdefault(index, []).append(column)
    batch: list[list[Any]] = []
    above: list[Any] = []
    for index, filled in enumerate(sheet.iter_rows()):
        row: list[Any] = [""] * (width - len(filled)) + filled  # calamine leaves out empty ones on the left
        for column, number_format in appearance.formats.pop(index, {}).items():
            if column < width:
                row[column] = number_format.shown(row[column])
        for column in merged_down.get(index, ()):
            row[column] = above[column]
        batch.append(above := row)
        if len(batch) == ROWS_AT_ONCE:
            yield batch
            batch = []
    yield batch


def main(max_cells: int) -> int:
    for limit, most in (
        (resource.RLIMIT_AS, MAX_MEMORY),
        (resource.RLIMIT_CPU, MAX_CPU_SECONDS),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(limit, (most, most))
    written = 0
    try:
        for message in messages(sys.stdin.buffer.read(), max_cells):
            written += sys.stdout.buffer.write(pickle.dumps(message))
            if written > MAX_OUTPUT:
                return Exit.TOO_LARGE
    except PasswordError:
        return Exit.ENCRYPTED
    except CalamineError as error:
        return Exit.TOO_LARGE if "limit exceeded" in str(error) else Exit.UNREADABLE
    except MemoryError:
        return Exit.TOO_LARGE
    return 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
