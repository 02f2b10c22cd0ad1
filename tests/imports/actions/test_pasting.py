"""A table's rows from the clipboard of Excel or WPS."""

import pytest

from formcenter.errors import InvalidInput
from forms_app.fields.types.table import TableField
from imports.actions.pasting import read_paste
from tests.callers import faults, ok, refusal
from tests.factories import field

GRADES = [{"value": "g1", "label": "一年级"}, {"value": "g2", "label": "二年级"}]
SPEC = field(
    "rows",
    "table",
    maxItems=3,
    columns=[
        field("grade", "select", label="年级", options=GRADES, required=True),
        field("pupils", "number", label="学生数", unit="人", decimals=0, max=5000),
        field("day", "date", label="统计日期"),
        field("note", "textarea", label="备注"),
    ],
)
HEADER, ONE, TWO = (
    "年级\t学生数\t统计日期\t备注",
    "一年级\t1200\t2026-09-01\t新生",
    "二年级\t98\t2026-09-02\t",
)
ROWS = [
    {"grade": "g1", "pupils": 1200, "day": "2026-09-01", "note": "新生"},
    {"grade": "g2", "pupils": 98, "day": "2026-09-02"},
]


def read(*lines, columns=None):
    return read_paste(TableField(SPEC), "".join(f"{line}\r\n" for line in lines), columns)


@pytest.mark.parametrize(
    ("lines", "skipped"),
    [
        ([ONE, TWO], []),
        ([HEADER, "", ONE, "\t\t\t", TWO], []),
        ([f"\t{ONE}\t", f"\t{TWO}\t"], []),
        (["```tsv", HEADER, ONE, TWO, "```"], []),
        ([f"1\t{ONE}", f"2\t{TWO}", "3\t\t\t\t"], []),
        (["示例学校学生统计表\t\t\t", ONE, TWO, "合计\t1298\t\t"], ["title", "closing"]),
        (
            [
                "统计表",
                "单位：示例学校\t\t日期：9月",
                f"序号\t{HEADER}",
                f"1\t{ONE}",
                f"2\t{TWO}",
                "\t合计\t1298",
            ],
            ["title", "title", "closing"],
        ),
        (
            [
                "备注\t*统计日期\t学生数（人）\t年 级",
                "新生\t2026年9月1日\t1,200\t一年级",
                "\t2026/9/2\t９８人\t二年级",
            ],
            [],
        ),
    ],
)
def test_a_sheet_as_a_school_keeps_it_gives_the_same_rows(lines, skipped):
    paste = read(*lines)

    assert [(row.values, row.problems) for row in paste.rows] == [(row, []) for row in ROWS]
    assert [line.reason for line in paste.skipped] == skipped


@pytest.mark.parametrize(
    ("cell", "note"),
    [
        ('"两行\r\n带""引号""\t和制表符"', '两行\n带"引号"\t和制表符'),
        ('"阳光"工程', '"阳光"工程'),
        ('24"屏', '24"屏'),
    ],
)
def test_quotes(cell, note):
    assert [row.values.get("note") for row in read(TWO + cell, TWO).rows] == [note, None]


@pytest.mark.parametrize("gap", [",", "，", ";", " ", "\u3000", " | "])
@pytest.mark.parametrize("lines", [[HEADER, ONE, TWO], [ONE, TWO], ["年级\t学生数", "一年级\t12"]])
def test_rows_that_have_lost_their_tabs_are_not_read_as_one_column(lines, gap):
    with pytest.raises(InvalidInput) as refused:
        read(*(line.replace("\t", gap) for line in lines))

    assert "没有分列" in refused.value.problems[0].msg


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        (["一年级", "二年级"], [{"grade": "g1"}, {"grade": "g2"}]),
        (["学 生 数", "1,200", "1 200"], [{"pupils": 1200}] * 2),
        (["备注", "甲，乙，丙", "甲 乙 丙"], [{"note": "甲，乙，丙"}, {"note": "甲 乙 丙"}]),
    ],
)
def test_a_single_column_has_no_tabs_either(lines, values):
    assert [row.values for row in read(*lines).rows] == values


def test_a_value_that_reads_like_a_heading_makes_no_header():
    assert len(read(ONE, f"{TWO}备注").rows) == 2


def test_each_bad_cell_is_named_and_the_rest_of_its_row_is_kept():
    rows = read(HEADER, "三年级\t9000\t1/2/2026\t留着", "\t约百人\t\t#REF!").rows

    assert rows[0].values == {"pupils": 9000, "note": "留着"}
    assert [(row.line, each.key, each.cell) for row in rows for each in row.problems] == [
        *[(2, "grade", "三年级"), (2, "pupils", "9000"), (2, "day", "1/2/2026")],
        *[(3, "grade", ""), (3, "pupils", "约百人"), (3, "note", "#REF!")],
    ]


def test_a_column_that_is_not_read_is_named_and_can_be_matched_by_hand():
    lines = "年级\t在校生\t备注", "一年级\t12\t", "\t7\t"
    paste = read(*lines)

    assert [(each.heading, each.key) for each in paste.columns] == [
        *[("年级", "grade"), ("在校生", None), ("备注", "note")]
    ]
    assert [(each.line, each.reason) for each in paste.skipped] == [(3, "unread")]
    assert read(*lines, columns=["grade", "pupils"]).rows[0].values == {"grade": "g1", "pupils": 12}


@pytest.mark.parametrize(
    ("lines", "columns"),
    [([ONE] * 4, None), ([" "], None), ([ONE] * 5000, None), ([ONE], ["day", "day"]), ([ONE], ["other"])],
)
def test_too_much_nothing_and_a_wrong_matching_are_refused(lines, columns):
    with pytest.raises(InvalidInput):
        read(*lines, columns=columns)


def test_it_reads_a_table_of_a_form_that_one_may_fill(admin, teacher, student):
    form = admin.publish(SPEC, field("note"), audience=["STUDENT"])

    def paste(caller, **more):
        return caller.post(
            "answer/paste", **{"formUuid": form, "key": "rows", "text": f"{ONE}\n{TWO}"} | more
        )

    rows = [row["values"] for row in ok(paste(student))["rows"]]
    ok(student.submit(form, {"rows": rows}))
    assert list(faults(paste(student, key="note"))) == ["key"]
    assert list(faults(paste(student, version=2))) == ["version"]
    assert refusal(paste(student, formUuid=admin.publish(SPEC, audience=["TEACHER"])))[1] == 3
