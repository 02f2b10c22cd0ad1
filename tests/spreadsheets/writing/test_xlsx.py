import io
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spreadsheets.writing import xlsx_rows
from spreadsheets.writing.book import Book, Link, Sheet
from spreadsheets.writing.xlsx import xlsx_chunks
from tests.spreadsheets.readers import by_calamine, by_openpyxl, saved_by_libreoffice

TEXTS = [
    *("110101201003074518", "007", "1e5", "3-1", "=1+1", "+86 138", "-5", "@a", "'a", "#N/A", "TRUE"),
    *("a\x0bb", "a\ufffeb", "_x0041_", "_x005F_", "_xA_", "snake_case"),
    *("𠮷田😀", "  spaced ", "two\nlines", "a\tb", "<b>&amp;</b>", "]]>", "100%b %s"),
]
ALTERED_WHEN_LIBREOFFICE_SAVES = ["_x0041_x0042_", "_x0041\x0b", "a\r\nb"]
MOMENT = datetime.fromisoformat("2026-09-01T07:30:01")
TYPED = [0, -5, 0.1, 0.000001, 123456789012345, MOMENT, time(7, 30)]


def workbook(*values, title="表"):
    return b"".join(xlsx_chunks(Book([Sheet(title, ["值"])], [[[[value] for value in values]]])))


def column(sheets):
    return [value for (value,) in next(iter(sheets.values()))[1:]]


def cells(content):
    return openpyxl.load_workbook(io.BytesIO(content)).active["A"][1:]


@pytest.mark.parametrize("read", [by_openpyxl, by_calamine])
def test_every_value_reads_back_the_same(read):
    values = [*TEXTS, *ALTERED_WHEN_LIBREOFFICE_SAVES, *TYPED]

    assert column(read(workbook(*values))) == values
    # A column of one type without blanks takes a quicker way.
    alone = Book([Sheet("表", ["值"] * len(values))], [[[[None] * len(values)]], [[values]]])
    assert read(b"".join(xlsx_chunks(alone)))["表"][1:] == [[None] * len(values), values]


def test_libreoffice_reads_the_same_values_sheets_and_links(tmp_path):
    values = [*TEXTS, *TYPED, date(2010, 3, 7)]
    sheets = [Sheet("高一/高二 [选课]", ["值"]), Sheet("附件", ["文件"])]
    batch = [[[value] for value in values], [[Link("照片.jpg", "一班/张 三.jpg")]]]

    saved = saved_by_libreoffice(b"".join(xlsx_chunks(Book(sheets, [batch]))), tmp_path)

    assert list(by_calamine(saved)) == ["高一 高二 选课", "附件"]
    assert column(by_calamine(saved)) == values
    link = openpyxl.load_workbook(io.BytesIO(saved))["附件"]["A2"].hyperlink
    assert link.target.endswith("一班/张%20三.jpg")


@given(st.lists(st.text(st.sampled_from("_x05FAa\x0b\r<& 𠮷") | st.characters(codec="utf-8"), min_size=1)))
def test_any_text_reads_back_the_same(texts):
    assert column(by_calamine(workbook(*texts))) == texts


def test_text_is_formatted_as_text_and_is_never_a_formula():
    assert {(cell.data_type, cell.number_format) for cell in cells(workbook(*TEXTS))} == {("s", "@")}


def test_numbers_and_dates_are_shown_in_full():
    shown = [cell.number_format for cell in cells(workbook(1.5, 13800000000000, date(2010, 3, 7), MOMENT))]

    assert shown == ["General", "0", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"]


def test_a_date_that_excel_cannot_count_is_text():
    days = [date(1, 1, 1), date(1900, 2, 28), date(1900, 3, 1), date(9999, 12, 31)]

    assert column(by_calamine(workbook(*days))) == ["0001-01-01", "1900-02-28", *days[2:]]


@pytest.mark.parametrize(("character", "most"), [("字", 32_767), ("😀", 16_383), ("&", 32_767)])
def test_text_past_a_cells_limit_is_visibly_cut(character, most):
    whole, cut = column(by_calamine(workbook(character * most, character * (most + 1))))

    assert whole == character * most
    assert cut.startswith(character * 16_000)
    assert cut.endswith("已截断]")
    assert len(cut.encode("utf-16-le")) <= 2 * 32_767


@pytest.mark.parametrize("read", [by_openpyxl, by_calamine])
def test_rows_that_do_not_fit_go_on_in_further_sheets(read, monkeypatch):
    monkeypatch.setattr(xlsx_rows, "MAX_ROWS", 3)
    batches = [[[[1], [2], [3]], [["a"]]], [[], []], [[[4]], [["b"], ["c"]]]]

    content = b"".join(xlsx_chunks(Book([Sheet("甲", ["n"]), Sheet("乙", ["t"])], batches)))

    assert read(content) == {
        "甲": [["n"], [1], [2]],
        "甲 (2)": [["n"], [3], [4]],
        "乙": [["t"], ["a"], ["b"]],
        "乙 (2)": [["t"], ["c"]],
    }


def test_a_sheet_goes_on_in_another_before_it_has_too_many_links(monkeypatch):
    monkeypatch.setattr(xlsx_rows, "MAX_LINKS", 2)

    book = openpyxl.load_workbook(io.BytesIO(workbook(*(Link(name, f"{name}&.jpg") for name in "abc"))))

    targets = [[cell.hyperlink.target for cell in sheet["A"][1:]] for sheet in book]
    assert targets == [["a&.jpg", "b&.jpg"], ["c&.jpg"]]


def test_a_workbook_larger_than_plain_zip_allows_is_whole(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 20_000)
    monkeypatch.setattr(xlsx_rows, "MAX_XML_SIZE", 15_000)
    batches = ([[[n] for n in range(start, start + 50)]] for start in range(0, 5_000, 50))

    content = b"".join(xlsx_chunks(Book([Sheet("表", ["值"])], batches)))

    assert b"PK\x06\x06" in content  # the zip64 directory
    assert [n for rows in by_calamine(content).values() for (n,) in rows[1:]] == list(range(5_000))


@pytest.mark.parametrize(
    ("wanted", "title"),
    [
        ('高一/高二 [选课]: "报名"?' + "长" * 40, '高一 高二 选课 "报名" ' + "长" * 17),
        ("'History'", "History (2)"),
        ("///", "Sheet"),
        ("😀" * 20, "😀" * 15),
    ],
)
def test_any_name_gives_a_valid_title(wanted, title):
    assert list(by_openpyxl(workbook(title=wanted))) == [title]


def test_a_sheet_without_rows_has_its_frozen_header():
    sheet = openpyxl.load_workbook(io.BytesIO(workbook())).active

    assert (list(sheet.values), sheet.freeze_panes, sheet["A1"].font.bold) == ([("值",)], "A2", True)


def test_a_reader_that_trusts_the_declared_size_sees_every_row():
    sheet = openpyxl.load_workbook(io.BytesIO(workbook(1, 2)), read_only=True).active

    assert list(sheet.values) == [("值",), (1,), (2,)]
