"""Encoding a column at once gives the bytes that encoding each cell gives."""

import io
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spreadsheets.writing import csv_text
from spreadsheets.writing.book import Book, Highlighted, Link, Marked, Sheet
from spreadsheets.writing.columns import ByColumn, Repeating
from spreadsheets.writing.csv_text import csv_chunks
from spreadsheets.writing.xlsx import xlsx_chunks
from spreadsheets.writing.xlsx_rows import SheetXml
from tests.spreadsheets.plain import HOSTILE, HOSTILE_PIECES, csv_bytes, sheet_data, written_sheet_data

NUMBERS = st.integers() | st.integers(-9, 9).map(float) | st.floats(allow_nan=False, allow_infinity=False)
TEXTS = HOSTILE | st.text(st.characters(codec="utf-8"), max_size=5) | st.just("字")
PLAIN = [TEXTS, TEXTS, NUMBERS, st.integers(), st.booleans(), st.dates(), st.datetimes(), st.times()]
STYLED = [st.builds(Link, TEXTS, TEXTS), st.builds(Marked, TEXTS | NUMBERS), st.builds(Highlighted, NUMBERS)]


@st.composite
def tables(draw, kinds):
    """Some rows, and the same in one of the shapes that a batch may have."""
    height, columns = draw(st.integers(1, 5)), []
    for _ in range(draw(st.integers(1, 3))):
        kind = st.one_of(draw(st.lists(st.sampled_from([*kinds, st.none()]), min_size=1, max_size=2)))
        columns.append(draw(st.lists(kind, min_size=height, max_size=height)))
    picks = draw(st.lists(st.integers(0, height - 1), min_size=1, max_size=6))
    rows = [[column[pick] for column in columns] for pick in picks]
    repeating = [Repeating(picks, dict(enumerate(column))) for column in columns]
    return rows, draw(st.sampled_from([rows, ByColumn(repeating), ByColumn(list(map(list, repeating)))]))


@settings(max_examples=300)
@given(tables(PLAIN + STYLED), TEXTS, st.integers(0, 6))
def test_the_sheets_xml(table, name, cut):
    rows, batch = table
    xml = SheetXml(header := [name] * len(rows[0]))

    assert xml.header() + xml.rows(batch[:cut]) + xml.rows(batch[cut:]) == sheet_data(header, rows)


@settings(max_examples=300)
@given(tables(PLAIN), TEXTS, st.integers(0, 6))
def test_the_csv(table, name, cut):
    rows, batch = table
    header = [name] * len(rows[0])

    chunks = csv_chunks(Book([Sheet("表", header)], [[batch[:cut]], [batch[cut:]]]))

    assert b"".join(chunks) == csv_bytes([header, *rows])


@pytest.mark.parametrize("before", ["", "a", "'", " "])
def test_one_odd_text_is_noticed_among_ordinary_ones(before):
    for text in (before + first + second for first in HOSTILE_PIECES for second in ("", "=", "_")):
        for rows in ([[text], ["a"]], [["a"], [text]]):
            xml = SheetXml(["值"])
            assert xml.header() + xml.rows(rows) == sheet_data(["值"], rows)
            assert b"".join(csv_chunks(Book([Sheet("表", ["值"])], [[rows]]))) == csv_bytes([["值"], *rows])


def test_long_texts_are_cut_in_a_workbook_and_end_their_piece_of_a_csv():
    rows = [[text] for text in ("a", "😀" * 16_384, "<" * 32_767, "b", "字" * 40_000, "c", "d")]
    book = Book([Sheet("表", ["值"])], [[rows]])

    with ZipFile(io.BytesIO(b"".join(xlsx_chunks(book)))) as archive:
        assert written_sheet_data(archive) == sheet_data(["值"], rows)
    pieces = list(csv_chunks(book))
    assert b"".join(pieces) == csv_bytes([["值"], *rows])
    assert all(piece.endswith(b"\r\n") for piece in pieces)
    assert all(len("".join(piece.decode().split()[:-1])) <= csv_text.PIECE_CHARACTERS for piece in pieces)
