import pytest

from forms_app.models import Form
from tests.callers import faults, ok, refusal
from tests.forms_app.drafting import MADE_CODE
from tests.imports.form_import.files import YES_NO, ask, rows_of, send, workbook
from tests.imports.sheets import counts, imported

PREVIEW, MAKE = "forms/from-sheet/preview", "forms/from-sheet"
ROWS = [["姓名", "性别", "身高"], ["示例甲", "男", 150], ["示例乙", "女", 151.5], ["示例丙", "男", 152]]


def types_in(form):
    return [field["type"] for group in form["groups"] for field in group["fields"]]


def test_a_preview_shows_the_columns_and_saves_nothing(admin):
    preview = ok(send(admin, PREVIEW, workbook(Survey=[["社团报名表"], [], *ROWS], 别的=ROWS)))

    assert (preview["name"], preview["headerRow"], preview["sheets"]) == ("报名", 3, ["Survey", "别的"])
    assert preview["columns"][1] == {
        "letter": "B",
        "heading": "性别",
        "samples": ["男", "女"],
        "type": "radio",
        "fits": ["text", "textarea", "radio", "select", "multiselect"],
    }
    assert not Form.objects.exists()


def test_a_draft_is_made_as_its_author_corrected_it(admin):
    content = "\r\n".join(";".join(map(str, row)) for row in ROWS).encode("utf-8-sig")
    chosen = {"name": "体检", "code": "check", "audience": ["STUDENT", "PARENT"]}

    form = ok(send(admin, MAKE, content, "a.csv", types="b=select, C=", **chosen))["form"]

    assert {key: form[key] for key in chosen} == chosen
    assert (form["status"], types_in(form)) == ("draft", ["text", "select"])
    assert refusal(send(admin, MAKE, content, code="check")) == (409, 5, "code_taken")


def test_the_same_sheet_then_imports_into_its_form(admin):
    header = ["姓名*", "学号", "出生日期", "爱好", "住校", "电话", "备注", "备注", "状态"]
    content = workbook(
        a=[
            header,
            ["示例甲", 20260101, "2014/3/1", "围棋、合唱", "是", 13800000000, "一", "二", "在读"],
            ["示例乙", "007", 41700, "合唱，围棋", "×", "138-0000-0001", None, "三", "在读"],
        ]
    )
    form = ok(send(admin, MAKE, content))["form"]["formUuid"]
    ok(admin.post(f"admin/forms/{form}/publish"))

    assert counts(imported(admin, "answers", content, form)) == {"added": 2}
    assert [list(row["values"].values()) for row in admin.rows(form)] == [
        ["示例甲", "20260101", "2014-03-01", ["围棋", "合唱"], True, "138****0000", "一", "二", "在读"],
        ["示例乙", "007", "2014-03-02", ["合唱", "围棋"], False, "138****0001", "三", "在读"],
    ]


def test_an_xlsform_makes_a_form_that_people_can_fill(admin, student):
    survey = [ask("select_one yn", "ill"), ask("text", "what", relevant="${ill} = 'yes'", required="yes")]
    content = workbook(
        survey=rows_of([*survey, ask("geopoint", "where")]),
        choices=rows_of(YES_NO),
        settings=[["form_id"], ["health check.v2"]],
    )

    made = ok(send(admin, MAKE, content))
    form = made["form"]["formUuid"]
    ok(admin.post(f"admin/forms/{form}/publish"))

    assert (made["form"]["code"], [each["rows"] for each in made["remarks"]]) == ("health-check-v2", [[4]])
    assert list(faults(student.submit(form, {"ill": "yes"}))) == ["values.what"]
    ok(student.submit(form, {"ill": "no"}))
    assert MADE_CODE.fullmatch(ok(send(admin, MAKE, content, makeCode=True))["form"]["code"])


@pytest.mark.parametrize("language", ["en", "zh-hans"])
@pytest.mark.parametrize(
    ("kind", "types"),
    [("table", ["text", "radio", "number", "date"]), ("xlsform", ["text", "radio", "text", "number"])],
)
def test_each_template_makes_a_form_as_it_is(admin, kind, types, language):
    admin.client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    template = admin.get("admin/forms/from-sheet/template", kind=kind).getvalue()

    made = ok(send(admin, MAKE, template))

    assert (types_in(made["form"]), made["remarks"]) == (types, [])


@pytest.mark.parametrize(
    ("more", "path"),
    [
        ({"types": "B"}, "types"),
        ({"types": "A=date"}, "types.A"),
        ({"types": "A=,B=,C="}, "file"),
        ({"code": "甲"}, "code"),
    ],
)
def test_a_bad_choice_is_named_and_nothing_is_made(admin, more, path):
    assert list(faults(send(admin, MAKE, workbook(a=ROWS), **more))) == [path]
    assert not Form.objects.exists()


def test_a_file_that_is_no_sheet_is_refused(admin):
    assert refusal(send(admin, MAKE, b"PK\x03\x04 broken")) == (400, 2, "not_a_sheet")
