"""What a sheet shows is what is imported, however it was saved."""

import io

import pytest
from openpyxl import Workbook

from identity.selectors.rosters import list_members, members
from spreadsheets.reading.tables import find_table
from spreadsheets.reading.worksheets import read_worksheets
from tests.callers import ok
from tests.factories import field
from tests.imports.form_import.files import fields, table
from tests.imports.sheets import counts, imported, problems


def formatted(headings, row, number_format):
    """The format is that of the row's first cell."""
    book = Workbook()
    book.active.append(headings)
    book.active.append(row)
    book.active["A2"].number_format = number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "pupil"),
    [
        (
            '<html><meta charset="gb2312"><table><tr><td>学号<td>姓名<td>班级'
            "<tr><td>20260007<td>示例丙<td>高二(3)班</table>".encode("gbk"),
            ("20260007", "示例丙"),
        ),
        (formatted(["学号", "姓名"], [207, "示例丙"], "000000"), ("000207", "示例丙")),
        ("Student number,Name\r\n7,Chloé Exemple\r\n".encode("cp1252"), ("7", "Chloé Exemple")),
    ],
    ids=["html-table", "zero-padded-number", "windows-1252"],
)
def test_a_person_has_the_number_and_name_that_the_sheet_shows(admin, school, content, pupil):
    assert counts(imported(admin, "people", content)) == {"added": 1}
    assert [(each.number, each.name) for each in list_members(members(school.id)) if each.number] == [pupil]


def test_accents_in_utf_8_stay_as_typed(admin):
    imported(admin, "dictionary", "Label,Value\r\nZoë Façade-Noël,go\r\nChess,chess\r\n", "clubs")

    assert [each["label"] for each in ok(admin.get("admin/dicts/clubs"))["items"]] == [
        "Zoë Façade-Noël",
        "Chess",
    ]


@pytest.mark.parametrize(
    ("question", "content", "value"),
    [
        ({"type": "number", "unit": "%"}, formatted(["题"], [0.85], "0%"), 85),
        ({"type": "number", "unit": "％"}, formatted(["题"], [0.8567], "0%"), 85.67),
        ({"type": "number", "unit": "%"}, "题\n85%\n", 85),
        ({"type": "text"}, formatted(["题"], [0.85], "0%"), "85%"),
        ({"type": "number"}, formatted(["题"], [207], "000-000"), 207),
        ({"type": "date"}, "题\n1 Sep 2026\n", "2026-09-01"),
    ],
    ids=["percent", "percent-in-full", "percent-in-csv", "percent-as-text", "code-as-number", "month-name"],
)
def test_an_answer_has_the_value_that_the_sheet_shows(admin, question, content, value):
    form = admin.publish(field("asked", label="题") | question)

    assert counts(imported(admin, "answers", content, form)) == {"added": 1}
    assert [row["values"] for row in admin.rows(form)] == [{"asked": value}]


def test_a_percentage_needs_a_question_with_that_unit(admin):
    form = admin.publish(field("rate", "number", label="出勤率"))

    job = imported(admin, "answers", formatted(["出勤率"], [0.85], "0%"), form)

    assert "“85%”是百分数" in problems(job)["A2"]


@pytest.mark.parametrize(
    ("number", "number_format", "proposed"),
    [(0.85, "0%", ("number", "%")), (207, '"G"0000', ("radio", None)), (207, '0"人"', ("number", None))],
)
def test_a_form_made_from_a_table_goes_by_the_format(number, number_format, proposed):
    [line] = find_table(read_worksheets(io.BytesIO(formatted(["题"], [number], number_format)))).lines

    [question] = fields(table({"题": [line.cell(0)] * 3})).values()

    assert (question["type"], question.get("unit")) == proposed
