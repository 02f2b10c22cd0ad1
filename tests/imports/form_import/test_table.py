from datetime import date, datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formcenter.errors import InvalidInput
from forms_app.fields.registry import build_field
from forms_app.schema.drafts import checked_groups
from tests.imports.form_import.files import fields, places, table


def only(proposal):
    [field] = fields(proposal).values()
    return field


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("身高", [171.5, "１６０", "1,200"], "number"),
        ("重量", ["1.5E+02", "151.25"], "number"),
        ("体重", ["50 kg", "51.5kg"], "number"),
        ("所在", ["1班", "2班", "1班"], "radio"),
        ("型", ["1e5", "2e3"], "text"),
        ("人数", [1, 0, 1, 1], "number"),
        ("金额", [45000, 46000], "number"),
        ("学号", [20260101, 20260102], "text"),
        ("座位", ["007", "12"], "text"),
        ("卡", [62220000111, 62220000112], "text"),
        ("出生日期", [20140301, "2014/3/2", 41701], "date"),
        ("入学", [date(2026, 9, 1), "2026年9月2日"], "date"),
        ("到校", [datetime.fromisoformat("2026-09-01T07:30"), "2026-09-02"], "datetime"),
        ("起床", [time(6, 30), "7:00"], "time"),
        ("住校", ["是", "否", "√"], "switch"),
        ("是否住校", [1, 0], "switch"),
        ("家长", [13800000000, "138-0000-0001"], "phone"),
        ("联系", ["a@example.com"], "email"),
        ("证件", ["11010519491231002X"], "idcard"),
        ("满意度", [5, 4, 3], "rating"),
        ("性别", ["男", "女", "男"], "radio"),
        ("班级", [f"{n}班" for n in range(12)] * 2, "select"),
        ("爱好", ["围棋、合唱", "合唱", "足球，围棋"], "multiselect"),
        ("感想", ["很好，下次再来", "路远，有点累", "还行"], "text"),
        ("姓名", ["示例甲", "示例甲", "示例甲"], "text"),
        ("备注", ["无", "无", ""], "textarea"),
        ("经过", ["一行\n又一行", "短"], "textarea"),
        ("手机", ["", ""], "phone"),
        ("别的", ["", ""], "text"),
    ],
)
def test_a_type_is_proposed_from_the_cells_and_the_heading(heading, cells, expected):
    assert only(table({heading: cells}))["type"] == expected


def test_spellings_of_one_option_are_one_option():
    field = only(table({"Group": ["Red", " red", "ＲＥＤ", "Blue", "", "Blue"]}))

    assert (field["key"], [each["label"] for each in field["options"]]) == ("group", ["Red", "Blue"])


def test_only_a_marked_column_without_gaps_is_required():
    made = fields(table({"姓名*": ["甲", "乙"], "年龄（必填）": [7, ""], "身高": [1, 2]})).values()

    assert [(each["label"], "required" in each) for each in made] == [
        ("姓名", True),
        ("年龄", False),
        ("身高", False),
    ]


@pytest.mark.parametrize(
    ("heading", "cells", "cause"),
    [
        ("日期", ["2026-09-01", "03/04/2026"], "either number could be the month"),
        ("身份证号", ["11010519491231002X", 1.1010120100307451e17], "last digits are lost"),
        ("身高", ["150", "n/a", "151"], "is not a number"),
        ("身高", ["150", "151,5"], "is not a number"),
        ("入学", ["25/12/2026", "03/04/2026"], "either number could be the month"),
        ("电话", ["13800000000", "1380000"], "Give a phone number"),
    ],
)
def test_the_cell_that_keeps_a_column_text_is_named(heading, cells, cause):
    proposal = table({heading: cells})

    assert (only(proposal)["type"], places(proposal)) == ("text", {("", 3, "A")})
    assert cause in proposal.remarks[0].message


def test_phone_numbers_are_sensitive_even_with_a_mistyped_one():
    assert only(table({"电话": ["13800000000", "1380000"]}))["sensitive"] is True


def test_an_exports_own_columns_and_unnamed_ones_are_left_out_and_named():
    proposal = table({"Answer ID": ["ab"], "Status": ["Done"], "": ["stray"], "Club": ["Go"]})

    assert list(fields(proposal)) == ["club"]
    assert {column for _sheet, _row, column in places(proposal)} == {"A", "B", "C"}
    assert list(fields(table({"Status": ["Done"]}))) == ["status"]


def test_the_author_may_choose_another_type_that_fits_or_leave_a_column_out():
    columns = {"Grade": [1, 2], "Name": ["a", "b"]}

    assert only(table(columns, A="select", B=None))["options"] == [{"value": n, "label": n} for n in "12"]
    with pytest.raises(InvalidInput, match="B2: “a” is not a number"):
        table(columns, B="number")
    with pytest.raises(InvalidInput, match="no such column"):
        table(columns, C="text")


def test_too_many_columns_are_refused():
    with pytest.raises(InvalidInput, match="at most 500 fields"):
        table({f"c{n}": [n] for n in range(501)})


CELLS = st.one_of(
    st.sampled_from(
        ["", " ", "是", "A", "a", "a、b", "b;c", '"q"', "、", "007", "1e5", "2026/9/1", "9:30", True]
    ),
    st.integers(-5, 10**12),
    st.floats(-1e6, 1e6),
    st.dates(date(1950, 1, 1), date(2100, 1, 1)),
    st.times(),
    st.text(st.characters(categories=["L", "N", "P", "Zs"]), max_size=8),
)


@given(st.lists(CELLS, max_size=5), st.sampled_from(["x", "日期", "是否", "评分", "备注"]))
def test_every_type_on_offer_makes_a_valid_field_that_takes_every_cell(cells, heading):
    columns = {heading: cells * 2}
    for type_name in table(columns).columns[0].fits:
        proposal = table(columns, A=type_name)
        checked_groups(0, proposal.groups)
        field = build_field(only(proposal))

        assert [problem for cell in cells for problem in field.answer_problems(field.parse(cell))] == []


def test_closing_rows_do_not_decide_a_type():
    proposal = table({"Name": ["Ann", "Bo", "制表人："], "Height": [150, 151, "示例师"]})

    assert fields(proposal)["height"]["type"] == "number"
    assert [each.rows for each in proposal.remarks] == [[4]]
