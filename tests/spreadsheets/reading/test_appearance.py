"""Hidden rows and columns, and number formats, which calamine does not give."""

import io
import re

import pytest
from openpyxl import Workbook

from spreadsheets.reading.workbook import xlsx
from spreadsheets.reading.worksheets import read_worksheets
from tests.imports.sheets import workbook
from tests.spreadsheets.readers import saved_by_libreoffice
from tests.spreadsheets.reading.test_reading import rewritten

SHOWN = [
    ("000000", 101, "000101"),
    ("000000", 0, "000000"),
    ("000", 20260001, "20260001"),
    ("[Blue]000000_);[Red](000000)", 101, "000101"),
    ("000-0000", 12345, "001-2345"),
    (r"0000\-00", 202601, "2026-01"),
    ('"G"0000', 101, "G0101"),
    (r"\S0", 7, "S7"),
    ('"2026"000', 7, "2026007"),
    ('"No."General', 7, "No.7"),
    ('"高一("0")班"', 3, "高一(3)班"),
    ("[<=9999999]###-####;(###) ###-####", 5550100, "555-0100"),
    ("[<=9999999]###-####;(###) ###-####", 2025550100, "(202) 555-0100"),
    ('[=1]"男";[=2]"女";General', 2, "女"),
    ("0%", 0.85, "85%"),
    ("0%", 0.8567, "85.67%"),
    ("0.00%", 0.07, "7%"),
    ("0.0%", 1, "100%"),
    ("0%", 0, "0%"),
    ("0.0%;[Red]-0.0%", -0.285, "-28.5%"),
]
KEPT = [
    *(
        (code, number)
        for code in (
            *("General", "0", "0.00", "00.0", "#,##0", r"#\ ##0", "0.00E+00", "# ?/?", "@", '0"人"', '0"%"'),
            *('"¥"#,##0.00', '"US$"0', '"RMB "0', "[$€-407]0", r"0\%", '_ * #,##0_ ;_ * -#,##0_ ;_ * "-"_ '),
        )
        for number in (1234, 1234.567)
    ),
    *(("000000", cell) for cell in (101.5, -101, 1.1e17, "101")),
    ('[=1]"男";[=2]"女";General', 3),
    ("0%", "缺勤"),
]
CELLS = [*SHOWN, *((code, cell, cell) for code, cell in KEPT)]


def book():
    made = Workbook()
    for row, (code, cell, _shown) in enumerate(CELLS, 1):
        for column in (1, 2, 3):
            made.active.cell(row, column, cell if column > 1 else 1)
        made.active.cell(row, 3).number_format = code
    made.active.row_dimensions[2].hidden = True
    made.active.row_dimensions.group(4, 5, hidden=True)
    made.active.row_dimensions.group(6, 7)
    made.active.column_dimensions["A"].width = 20
    made.active.column_dimensions["B"].hidden = True
    made.active.column_dimensions.group("D", "F", hidden=True)
    made.active.column_dimensions["H"].width = 0.1
    made.create_sheet("隐藏").sheet_state = "hidden"
    other = made.create_sheet("其他")
    other["AB3"], other["AB3"].number_format, other["A1200"] = 7, "000", "x"
    other.merge_cells("AB3:AB4")
    other.row_dimensions[1200].hidden = True
    made.save(file := io.BytesIO())
    return file.getvalue()


def respelled(xml):
    """With a prefix on each tag, single quotes and no references, as some libraries write it."""
    xml = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", re.sub(rb' r="\w+"', b"", xml)).replace(b"xmlns=", b"xmlns:x=")
    return xml.replace(b'hidden="1"', b'hidden="true"').replace(b'"', b"'")


@pytest.fixture(scope="module", params=["openpyxl", "respelled", "xlsx", "xls"])
def sheets(request, tmp_path_factory):
    content = book()
    if request.param == "respelled":
        content = rewritten(content, respelled)
    elif request.param != "openpyxl":
        content = saved_by_libreoffice(content, tmp_path_factory.mktemp("saved"), request.param)
    return read_worksheets(io.BytesIO(content))


def test_rows_that_cannot_be_seen_are_marked(sheets):
    assert [[line.number for line in each.lines if line.hidden] for each in sheets] == [[2, 4, 5], [1200]]


def test_columns_that_cannot_be_seen_are_noted(sheets):
    assert [sorted(each.hidden_columns) for each in sheets] == [[1, 3, 4, 5, 7], []]


@pytest.mark.parametrize(("height", "hidden"), [(b"0", True), (b"0.75", True), (b"6", False)])
def test_a_row_without_height_is_hidden(height, hidden):
    content = rewritten(workbook([["x"]]), lambda xml: xml.replace(b"<row ", b'<row ht="%b" ' % height))

    assert read_worksheets(io.BytesIO(content))[0].lines[0].hidden == hidden


def test_a_row_of_an_xls_without_height_is_hidden(tmp_path):
    content = saved_by_libreoffice(workbook([["x"], ["y"]]), tmp_path, "xls")
    second_row = re.compile(rb"(\x08\x02\x10\x00\x01\x00....)..", re.DOTALL)

    [sheet] = read_worksheets(io.BytesIO(second_row.sub(rb"\1\0\0", content)))

    assert [line.hidden for line in sheet.lines] == [False, True]


def test_a_format_counts_only_where_it_changes_the_meaning(sheets):
    read = [(code, *line.cells[1:]) for (code, *_rest), line in zip(CELLS, sheets[0].lines, strict=True)]

    assert read == CELLS


def test_a_merged_code_is_in_each_of_its_rows(sheets):
    assert [line.cell(27) for line in sheets[1].lines] == ["007", "007", ""]


def test_a_row_may_lie_across_two_reads(monkeypatch):
    whole = xlsx.Xlsx(content := book()).appearance(0)
    monkeypatch.setattr(xlsx, "CHUNK", 20)

    cut = xlsx.Xlsx(content).appearance(0)

    assert (cut.hidden_rows, list(cut.formats)) == (whole.hidden_rows, list(whole.formats))
