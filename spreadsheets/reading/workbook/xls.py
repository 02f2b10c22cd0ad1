"""The appearance of an .xls file's sheets, from the few records of [MS-XLS] that hold it."""

import io
from collections.abc import Container, Iterator
from struct import Struct, unpack_from

from olefile import OleFileIO

from spreadsheets.reading.workbook.appearance import MIN_ROW_HEIGHT, Appearance
from spreadsheets.reading.workbook.number_formats import formats_by_style

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""An .xls, or the wrapping of an encrypted .xlsx."""
RECORD_HEADER = Struct("<HH")
EOF, SHEET, FORMAT, STYLE, ROW, COLUMNS = 0x00A, 0x085, 0x41E, 0x0E0, 0x208, 0x07D
NUMBER, SHORT_NUMBER, SHORT_NUMBERS, FORMULA = 0x203, 0x27E, 0x0BD, 0x006
EXCEL_95 = b"\x00\x05"
HIDDEN_BIT, TWIPS_IN_A_POINT = 0x20, 20
HIDDEN_COLUMN_BIT, UNITS_IN_A_CHARACTER = 0x01, 256


class Xls:
    def __init__(self, content: bytes) -> None:
        with OleFileIO(io.BytesIO(content)) as file:
            self._stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
        self._starts: list[int] = []
        format_ids, codes = [], {}
        for kind, data in self._records(0, {SHEET, FORMAT, STYLE}):
            if kind == SHEET:
                self._starts += unpack_from("<I", data)
            elif kind == STYLE:
                format_ids.append(unpack_from("<H", data, 2)[0])
            else:
                codes[unpack_from("<H", data)[0]] = self._format_code(data)
        self._formats = formats_by_style(format_ids, codes)

    def appearance(self, sheet: int) -> Appearance:
        appearance = Appearance()
        kinds = {ROW, COLUMNS, *((NUMBER, SHORT_NUMBER, SHORT_NUMBERS, FORMULA) if self._formats else ())}
        for kind, data in self._records(self._starts[sheet], kinds):
            if kind == COLUMNS:
                first, last, width, flags = unpack_from("<HHH2xH", data)
                appearance.note_columns(
                    first, last, bool(flags & HIDDEN_COLUMN_BIT), width / UNITS_IN_A_CHARACTER
                )
                continue
            if kind == ROW:
                row, height, flags = unpack_from("<H4xH4xH", data)
                if flags & HIDDEN_BIT or height < MIN_ROW_HEIGHT * TWIPS_IN_A_POINT:
                    appearance.hidden_rows.add(row)
                continue
            row, first = unpack_from("<HH", data)
            places = range(4, len(data) - 2, 6) if kind == SHORT_NUMBERS else (4,)
            for column, place in enumerate(places, first):
                if found := self._formats.get(unpack_from("<H", data, place)[0]):
                    appearance.formats[row][column] = found
        return appearance

    def _records(self, position: int, kinds: Container[int]) -> Iterator[tuple[int, bytes]]:
        """Up to the first end of a part: a sheet's cells come before any chart that it holds."""
        stream, header, size = self._stream, RECORD_HEADER.unpack_from, RECORD_HEADER.size
        last = len(stream) - size
        while position <= last:
            kind, length = header(stream, position)
            position += size + length
            if kind == EOF:
                return
            if kind in kinds:
                yield kind, stream[position - length : position]

    def _format_code(self, data: bytes) -> str:
        if self._stream[4:6] == EXCEL_95:
            return data[3:].decode("latin-1")
        return data[5:].decode("utf-16-le" if data[4] & 1 else "latin-1", "replace")
