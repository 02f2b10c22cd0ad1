import csv
import io
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spreadsheets.writing.book import Book, Sheet
from spreadsheets.writing.csv_text import csv_chunks, neutralized, restored


def written(*values, header="值"):
    content = b"".join(csv_chunks(Book([Sheet("表", [header])], [[[[value] for value in values]]])))
    assert content.startswith(b"\xef\xbb\xbf")
    return [text for (text,) in csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))]


@pytest.mark.parametrize("text", ["=1+1", "+86 138", "-5", "@a", "\t=1", "\r=1", " =1", "＝1", "'=1"])
def test_text_that_could_run_as_a_formula_is_neutralized_in_cells_and_headers(text):
    assert written(text, header=text) == [f"'{text}"] * 2


def test_other_values_are_written_plainly():
    moment = datetime.fromisoformat("2026-09-01T07:30")

    assert written(-5, -0.5, 0.000001, 100.0, "007", "'a", 'a,"b"\n', None, date(2010, 3, 7), moment)[1:] == [
        *("-5", "-0.5", "0.000001", "100", "007", "'a", 'a,"b"\n', "", "2010-03-07", "2026-09-01 07:30:00")
    ]


@given(st.lists(st.text("'=-a \t\n\",", max_size=4), min_size=20))
def test_restoring_undoes_neutralizing(texts):
    assert [restored(neutralized(text)) for text in texts] == texts
    assert [restored(text) for text in written(*texts)[1:]] == texts
