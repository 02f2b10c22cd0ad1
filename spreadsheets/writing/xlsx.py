"""A workbook that is sent while its rows are still being read."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from tempfile import SpooledTemporaryFile
from typing import IO

from spreadsheets.writing.book import Book, Row, Sheet
from spreadsheets.writing.xlsx_parts import other_parts, sheet_opening, sheet_path
from spreadsheets.writing.xlsx_rows import SheetXml
from spreadsheets.writing.zip_stream import CHUNK_SIZE, ZipStream

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def xlsx_chunks(book: Book) -> Iterator[bytes]:
    """A chunk, maybe empty, before the first batch is read and after each."""
    workbook = _Workbook()
    # A zip holds one file after another, so the rows of later sheets wait in a temporary file.
    with SpooledTemporaryFile(CHUNK_SIZE) as spool:
        waiting: list[list[int]] = [[] for _sheet in book.sheets[1:]]

        def first_sheets_rows() -> Iterator[Sequence[Row]]:
            for first, *later in book.batches:
                for offsets, rows in zip(waiting, later, strict=True):
                    offsets.append(spool.tell())
                    pickle.dump(rows, spool)
                yield first

        yield from workbook.add(book.sheets[0], first_sheets_rows())
        for sheet, offsets in zip(book.sheets[1:], waiting, strict=True):
            yield from workbook.add(sheet, _read_back(spool, offsets))
    yield from workbook.end()


def _read_back(spool: IO[bytes], offsets: Iterable[int]) -> Iterator[Sequence[Row]]:
    for offset in offsets:
        spool.seek(offset)
        yield pickle.load(spool)


class _Workbook:
    def __init__(self) -> None:
        self._zip = ZipStream(compress=True)
        self._sheets: list[tuple[str, str]] = []

    def add(self, sheet: Sheet, batches: Iterator[Sequence[Row]]) -> Iterator[bytes]:
        """The sheet, and further ones like it for the rows that do not fit."""
        unwritten: list[Sequence[Row]] = []
        while True:
            number, xml = len(self._sheets) + 1, SheetXml(sheet.header, sheet.preface)
            yield from self._zip.add(sheet_path(number), _sheet_xml(sheet, xml, unwritten, batches))
            if links := xml.relationships():
                yield from self._zip.add(f"xl/worksheets/_rels/sheet{number}.xml.rels", [links])
            self._sheets.append((sheet.title, xml.filled_range))
            if not unwritten:
                return

    def end(self) -> Iterator[bytes]:
        for path, content in other_parts(self._sheets):
            yield from self._zip.add(path, [content])
        yield self._zip.end()


def _sheet_xml(
    sheet: Sheet, xml: SheetXml, unwritten: list[Sequence[Row]], batches: Iterator[Sequence[Row]]
) -> Iterator[bytes]:
    """Ends when the batches do, or when the sheet is full. Rows that do not fit stay in `unwritten`."""
    yield sheet_opening(sheet) + xml.header()
    while xml.room or not unwritten:
        if (rows := unwritten.pop() if unwritten else next(batches, None)) is None:
            break
        if len(rows) > xml.room:
            unwritten.append(rows[xml.room :])
            rows = rows[: xml.room]
        yield xml.rows(rows)
    yield xml.closing()
