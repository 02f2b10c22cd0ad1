from datetime import UTC, date, datetime
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from answers.selectors.headings import field_headings, meta_headings
from forms_app.fields.registry import build_field
from identity.models import ClassMember, Membership, SchoolClass
from spreadsheets.reading.cells import folded
from tests.answers.export.downloads import exported, exported_csv, sheets
from tests.callers import faults, ok
from tests.factories import field, options
from tests.spreadsheets.readers import by_calamine

FIRST = ["答卷ID", "答卷编号", "提交人", "填写对象", "状态", "提交时间"]
LAST = ["提交人ID", "填写对象ID", "版本"]


def test_a_form_without_answers_gives_its_header(admin):
    form = admin.publish(field("name", label="姓名"), name="报名")

    assert sheets(admin, form) == {"报名": [[*FIRST, "姓名", *LAST]]}
    assert exported_csv(admin, form) == [[*FIRST, "姓名", *LAST]]


def test_an_answer_is_shown_by_names_labels_and_real_cells(admin, student):
    form = admin.publish(
        field("count", "number", required=True),
        field("agreed", "switch", required=True),
        field("day", "date"),
        field("pick", "radio", options=options("a", "b")),
        field("tags", "multiselect", options=[*options("a"), {"value": "b", "label": "语、数"}]),
        field("proof", "upload"),
        field("note"),
        code="trip",
    )
    values = {"count": 0, "agreed": False, "day": "2010-03-07", "pick": "b", "tags": ["b", "a"], "note": ""}
    values["proof"] = [admin.upload("𠮷田😀.txt", b"1"), admin.upload("b.txt", b"2")]
    with mock.patch("django.utils.timezone.now", return_value=datetime(2026, 8, 31, 23, 30, tzinfo=UTC)):
        answer = ok(admin.submit(form, values, subjectId=student.id))["answerId"]

    [row] = exported(admin, form)

    assert list(row.values()) == [
        *(answer, "trip-20260901-00001", "示例管理员", "示例学生", "待处理"),
        datetime.fromisoformat("2026-09-01T07:30"),
        *(0, "否", date(2010, 3, 7), "选项b", '选项a、"语、数"', "𠮷田😀.txt、b.txt", None),
        *(admin.id, student.id, 1),
    ]


def test_old_answers_keep_their_removed_fields_and_the_labels_they_were_given(admin, student):
    form = admin.publish(field("gone"), field("pick", "radio", options=options("a", "b")))
    student.answer(form, gone="旧", pick="a")
    student.answer(form, pick="b")
    admin.republish(form, field("pick", "select", options=[{"value": "a", "label": "改名"}]), field("new"))
    student.answer(form, pick="a", new="新")

    rows = exported(admin, form)

    assert list(rows[0]) == [*FIRST, "pick", "new", "gone", *LAST]
    assert [[row[name] for name in ("pick", "new", "gone", "版本")] for row in rows] == [
        ["选项a", None, "旧", 1],
        ["选项b", None, None, 1],
        ["改名", "新", None, 2],
    ]


def test_fields_of_one_label_are_told_apart_by_group_title_or_key(admin):
    groups = [
        {"key": "f", "title": "父亲", "fields": [field("a", label="姓名"), field("s", label="状态")]},
        {"key": "m", "title": "其他", "fields": [field("b", label="姓名"), field("c", label="姓名")]},
    ]

    [header] = exported_csv(admin, admin.publish(groups=groups))

    assert header[6:-3] == ["姓名 (父亲)", "状态 (父亲)", "姓名 (b)", "姓名 (c)"]


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "A", "a (k0)", "a (g)", "Status"]), st.sampled_from(["", "g", "k1"]))
    )
)
def test_no_two_headings_are_alike(labelled):
    fields = [build_field(field(f"k{n}", label=label), title) for n, (label, title) in enumerate(labelled)]

    spellings = {folded(heading) for heading in field_headings(fields).values()}

    assert len(spellings - meta_headings().keys()) == len(fields)


def test_chosen_columns_come_alone_and_in_their_order(admin, student, school):
    form = admin.publish(field("a"), field("b"))
    Membership.objects.filter(person=student.id).update(number="007")
    ClassMember.objects.create(
        school_class=SchoolClass.objects.create(school=school, name="一班"), person=student.person
    )
    ok(
        admin.post(
            "admin/data/status", answerId=student.answer(form, a="甲", b="乙"), status="done", remark="收到"
        )
    )

    rows = exported_csv(admin, form, columns=["b", "$subjectClass", "$subjectNumber", "$remark", "$subject"])

    assert rows == [
        ["b", "填写对象班级", "填写对象学工号", "处理备注", "填写对象"],
        ["乙", "一班", "007", "收到", "示例学生"],
    ]


@pytest.mark.parametrize(
    ("columns", "path"), [(["note", "Note"], "columns[1]"), (["note"] * 2, "columns[1]"), ([], "columns")]
)
def test_a_column_that_is_unknown_or_repeated_is_refused(admin, columns, path):
    assert list(faults(admin.post("admin/data/export", formUuid=admin.publish(), columns=columns))) == [path]


def test_the_columns_on_offer_are_those_of_the_export(admin):
    form = admin.publish(field("old", "image"))
    admin.republish(form, field("secret", sensitive=True))

    offered = ok(admin.get("admin/data/export/columns", formUuid=form))

    assert [[each["name"] for each in offered if each["standard"]]] == exported_csv(admin, form)
    flagged = [[each["key"] for each in offered if each[flag]] for flag in ("files", "removed", "sensitive")]
    assert flagged == [["old"], ["old"], ["secret"]]


def test_an_english_request_gets_english_headings_and_cells(admin, student):
    form = admin.publish(field("agreed", "switch"))
    student.answer(form, agreed=True)
    body = {"formUuid": form, "columns": ["$status", "agreed"]}

    english = admin.call("POST", "admin/data/export", body, headers={"Accept-Language": "en"})
    ok(admin.get("me"))  # another request, in Chinese, before the file is read

    assert by_calamine(english.getvalue())["示例表单"] == [["Status", "agreed"], ["Pending", "Yes"]]
