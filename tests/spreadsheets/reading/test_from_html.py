import io

import pytest

from spreadsheets.reading import limits
from spreadsheets.reading.worksheets import read_worksheets
from tests.spreadsheets.reading.test_reading import refused

ROWS = [["学号", "姓名"], ["007", "示例喆"]]
HEADER, PUPIL = "<tr><th>学号</th><th>姓名</th></tr>", "<tr><td>007</td><td>示例喆</td></tr>"
TABLE = f"<table>{HEADER}{PUPIL}</table>"
WRITTEN_AS = {
    "a bare table": TABLE,
    "after a title": f"名单{TABLE}",
    "after the end of the page": f"<html><body></body></html>{TABLE}",
    "xhtml": f'<?xml version="1.0" encoding="gb2312"?>\n<html>{TABLE}</html>',
    "unclosed": "<TABLE BORDER=1><TR><TD><B>学号<TD><div>姓名<TR><TD><FONT>007<TD>示例喆",
    "without a first row": "<table><td>学号<td>姓名<tr><td>007<td>示例喆</table>",
    "spaced": TABLE.replace("<td>", "<td>\n &nbsp;").replace("示", "&#x793A;"),
    "in a form": f"<table><form>{HEADER}{PUPIL}</form></table>",
    "by Office": (
        '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="gb2312">'
        "<!--[if gte mso 9]><xml><x:ExcelWorkbook></x:ExcelWorkbook></xml><![endif]--></head>"
        f"<table x:str><col width=72>{HEADER}<tr><td x:num style='mso-number-format:\"\\@\"'>007</td>"
        "<td>示例喆<o:p></o:p></td></tr><![if supportMisalignedColumns]>"
        "<tr height=0 style='display:none'><td></td></tr><![endif]></table>"
    ),
    "scripted": TABLE.replace("007", "007<script>write('<td>x')</script><style>td {}</style><!-- <td> -->"),
    "in a layout": f"<table><tr><td>示例中学<tr><td>菜单<td>{TABLE}<tr><td>版权</table>",
    "under a title table": f"<table><tr><td>名单</table>{TABLE}",
    "a table in a cell": TABLE.replace("007", "<table><tr><td>007</td></tr></table>"),
    "a header of its own": f"<table>{HEADER}</table><div><table>{PUPIL}</table></div>",
}


def sheets(page, encoding="utf-8"):
    return read_worksheets(io.BytesIO(page.encode(encoding)))


def cells(sheet):
    return [line.cells for line in sheet.lines]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("how", WRITTEN_AS)
def test_the_same_rows_however_the_page_is_written(how, encoding):
    assert cells(sheets(WRITTEN_AS[how], encoding)[0]) == ROWS


def test_a_merged_cell_is_in_each_of_its_rows_and_its_first_column():
    [sheet] = sheets(
        "<table><tr><td rowspan=2>a<td colspan='2'>b<td rowspan=3>c<tr><td colspan=2 rowspan=2>d"
        "<tr><td>e<tr><td colspan=x>f<td colspan=0>g<br>h</table>"
    )

    assert cells(sheet) == [["a", "b", "", "c"], ["a", "d", "", "c"], ["e", "d", "", "c"], ["f", "g\nh"]]


def test_rows_that_are_not_displayed_are_marked():
    [sheet] = sheets(
        "<table><tr style='line-height:0;height:0.5in'><td>1<tr style='DISPLAY: none'><td>2<tr hidden><td>3"
        "<tr style='height:0pt'><td>4<tbody style='display:none'><tr><td>5</tbody><tr><td>6</table>"
    )

    assert [line.number for line in sheet.lines if line.hidden] == [2, 3, 4, 5]


def test_each_table_is_a_sheet_named_by_its_caption():
    named = TABLE.replace("<table>", "<table><caption>一班</caption>")

    found = [(each.title, cells(each)) for each in sheets(named + named + TABLE)]

    assert found == [("一班", ROWS), ("Sheet2", ROWS), ("Sheet3", ROWS)]


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<html><p>请先登录</p></html>", "没有表格"),
        ('<?xml version="1.0"?><Workbook xmlns="urn:x"><Table><Row><Cell>1', "Excel 2003 XML"),
        (
            f'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="a"\r\n\r\n--a\r\n{TABLE}',
            "MHTML",
        ),
        ("<table><tr><td>" * 1000, "损坏"),
        ("<table><tr><td rowspan=99999 colspan=99999>x" + "<tr>" * 100, "单元格"),
        ("<table><tr>" + "<td>x" * 1002, "单元格"),
    ],
    ids=lambda part: part[:14],
)
def test_a_page_that_cannot_be_read_is_refused_with_its_cause(monkeypatch, page, cause):
    monkeypatch.setattr(limits, "MAX_CELLS", 10_000)

    assert cause in refused(page.encode()).message
