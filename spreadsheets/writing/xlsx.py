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
    # A zip holds one file after another, so the rows of later sheets wait for their turn.
    with SpooledTemporaryFile(CHUNK_SIZE) as spool:
        waiting: list[list[int]] = [[] for _sheet in book.sheets[1:]]

        def first_sheets_rows() -> Iterator[Sequence[Row]]:
            for first, *later in book.batches:
                for places, rows in zip(waiting, later, strict=True):
                    places.append(spool.tell())
                    pickle.dump(rows, spool)
                yield first

        yield from workbook.add(book.sheets[0], first_sheets_rows())
        for sheet, places in zip(book.sheets[1:], waiting, strict=True):
            yield from workbook.add(sheet, _read_back(spool, places))
    yield from workbook.end()


def _read_back(spool: IO[bytes], places: Iterable[int]) -> Iterator[Sequence[Row]]:
    for place in places:
        spool.seek(place)
        yield pickle.load(spool)


class _Workbook:
    def __init__(self) -> None:
        self._zip = ZipStream(level=1)
        self._pages: list[tuple[str, str]] = []

    def add(self, sheet: Sheet, batches: Iterator[Sequence[Row]]) -> Iterator[bytes]:
        """The sheet, and further ones like it for the rows that do not fit."""
        unwritten: list[Row] = []
        while True:
            number, xml = len(self._pages) + 1, SheetXml(sheet.header)
            yield from self._zip.add(sheet_path(number), _page(sheet, xml, unwritten, batches))
            if links := xml.relationships():
                yield from self._zip.add(f"xl/worksheets/_rels/sheet{number}.xml.rels", [links])
            self._pages.append((sheet.title, xml.filled_range))
            if not unwritten:
                return

    def end(self) -> Iterator[bytes]:
        for path, content in other_parts(self._pages):
            yield from self._zip.add(path, [content])
        yield self._zip.end()


def _page(
    sheet: Sheet, xml: SheetXml, unwritten: list[Row], batches: Iterator[Sequence[Row]]
) -> Iterator[bytes]:
    """Ends with the batches, or when it is full and there is another row, which stays in `unwritten`."""
    yield sheet_opening(sheet) + xml.header()
    while xml.room or not unwritten:
        if not unwritten:
            if (batch := next(batches, None)) is None:
                break
            unwritten.extend(batch)
        fitting = unwritten[: xml.room]
        del unwritten[: len(fitting)]
        yield xml.rows(fitting)
    yield xml.closing()
