"""Which files are XLSForms."""

import csv
import io

import pytest

from tests.callers import faults, ok
from tests.imports.form_import.files import send, workbook

SURVEY = [["type", "name", "label"], ["text", "pet", "Your pet"], ["select_one yn", "fed", "Fed?"]]
CHOICES = [["list_name", "name", "label"], ["yn", "y", "Yes"], ["yn", "n", "No"]]
SETTINGS = [["form_title", "form_id"], ["Pets", "pets"]]
SHEETS = {"survey": SURVEY, "choices": CHOICES, "settings": SETTINGS}


def as_csv(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def sections(indent=("",), **sheets):
    return [row for title, rows in sheets.items() for row in ([title], *([*indent, *each] for each in rows))]


def preview(caller, content, **more):
    caller.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "en"
    return send(caller, "forms/from-sheet/preview", content, **more)


def labels(reply):
    return [field["label"] for group in ok(reply)["groups"] for field in group["fields"]]


SAVED = {
    "sections": as_csv(sections(**SHEETS)),
    "reordered": as_csv([["Our form"], *sections(Settings=SETTINGS, CHOICES=CHOICES, Survey=SURVEY)], ";"),
    "a comment": as_csv([["survey"], ["# 2026"], *sections(**SHEETS)[1:]]),
    "not indented": as_csv(sections((), **SHEETS)),
    "title on each row": as_csv([title, *row] for title, rows in SHEETS.items() for row in rows),
    "sections in a workbook": workbook(Sheet1=sections(**SHEETS)),
    "untitled": workbook(Sheet1=SURVEY, Sheet2=CHOICES, Sheet3=SETTINGS),
    "other titles": workbook(设置=SETTINGS, 选项=CHOICES, 问卷=[["宠物调查"], *SURVEY]),
    "one title": workbook(SURVEY=SURVEY, lists=[["List Name", "Name", "Label"], *CHOICES[1:]], s=SETTINGS),
    "a language": workbook(
        a=[["Type", "Name", "label::中文"], *SURVEY[1:]],
        b=[["list_name", "name", "label::中文"], *CHOICES[1:]],
        c=SETTINGS,
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_an_xlsform_gives_the_same_form_however_it_is_saved(admin, how):
    found, proper = (ok(preview(admin, content)) for content in (SAVED[how], workbook(**SHEETS)))

    assert (found["groups"], found["name"], found["code"]) == (proper["groups"], "Pets", "pets")
    assert found["remarks"] == []


@pytest.mark.parametrize("heading", ["label", "label::中文 (zh)"])
def test_a_survey_without_choices_needs_no_other_sheet(admin, heading):
    rows = [["name", "type", heading], ["survey", "text", "宠物"], ["where", "geopoint", "住址"]]

    reply = preview(admin, as_csv(rows))

    assert labels(reply) == ["宠物"]
    assert [(each["sheet"], each["rows"]) for each in ok(reply)["remarks"]] == [("survey", [3])]


def test_a_survey_without_labels_is_known_by_its_types(admin):
    assert labels(preview(admin, b"type,name\ntext,pet\ninteger,age\n")) == ["pet", "age"]


@pytest.mark.parametrize("rows", [SURVEY, sections(survey=SURVEY, choices=CHOICES[:1]), CHOICES])
def test_half_of_an_xlsform_is_refused_with_the_cause(admin, rows):
    assert "choices sheet" in faults(preview(admin, as_csv(rows)))["file"]


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("Sheet1", [["type", "name"], ["Student", "Ann"], ["Teacher", "Bo"]]),
        ("Survey", [["type", "name"], ["Student", "Ann"], ["Teacher", "Bo"]]),
        ("Sheet1", [["type", "name", "label"], ["ball", "b1", "Red"], ["net", "n1", "Big"], ["file", "f"]]),
        ("Sheet1", [["type", "name", "room"], ["video", "Tides", "A"], ["audio", "Birds", "B"]]),
        ("Sheet1", [["type", "name", "label"], ["video", "The tides", "A"], ["text", "On birds", "B"]]),
        ("Sheet1", [["type", "name"], ["survey", "Lunch"], ["quiz", "Maths"]]),
    ],
)
def test_a_schools_table_with_a_type_and_a_name_stays_a_table(admin, title, rows):
    assert labels(preview(admin, workbook(**{title: rows}))) == rows[0]


def test_the_titled_survey_goes_before_its_copy_and_another_sheet_can_be_chosen(admin):
    content = workbook(old=SURVEY[:2], pupils=[["Name", "Age"], ["Ann", 7]], **SHEETS)

    assert labels(preview(admin, content)) == ["Your pet", "Fed?"]
    assert labels(preview(admin, content, sheet="pupils")) == ["Name", "Age"]
