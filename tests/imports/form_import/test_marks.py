"""A sheet of marks becomes a published lookup form, and no row goes to the wrong family."""

from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from answers.models import Answer
from formcenter.errors import Conflict
from forms_app.models import Form
from identity.models.roles import Module, Role
from imports.importers.answers import AnswerImporter
from tests.callers import at_once, faults, ok, refusal
from tests.imports.form_import.marks import SHEET, make_class
from tests.imports.sheets import counts, hiding, imported, workbook

PLAIN = "姓名,数学\n示甲,90\n示例戊,80"
OTHER_CLASS = "".join(f"\n{seat},别班{name},2" for seat, name in enumerate("子丑寅卯辰巳", 1))


@pytest.fixture
def our(person):
    return make_class(person)


def send(caller, content, path="", **choices):
    content = workbook(content) if isinstance(content, list) else content
    file = SimpleUploadedFile("成绩.xlsx", content.encode() if isinstance(content, str) else content)
    return caller.client.post(f"/api/form/admin/forms/from-marks{path}", {"file": file, **choices})


def owners(caller, content, **choices):
    """For each row its pupil's id, or "?" if it must be settled, or None if it is left out."""
    rows = ok(send(caller, content, "/preview", **choices))["rows"]
    return ["?" if row["problem"] else row["userId"] for row in rows]


def seen_by(caller, form):
    return [list(item["values"].values()) for item in ok(caller.get("answer/mine", formUuid=form))["items"]]


def test_the_sheet_that_a_teacher_has_is_published_once_she_has_told_namesakes_apart(our):
    first, second, third, fourth, absent = our.pupils
    assert owners(our.teacher, SHEET) == [first.id, second.id, "?", "?", None, None]
    assert faults(send(our.teacher, SHEET)).keys() == {"pupils.5", "pupils.6"}
    assert not Form.objects.exists()

    form = ok(send(our.teacher, SHEET, pupils=f"5={fourth.id},6={third.id}", columns="D,E,F,H"))

    assert (form["name"], form["status"]) == ("高一(1)班期中考试成绩", "published")
    assert form["settings"] == {"lookup": True, "roster": {"classes": [our.room.id.hex]}}
    assert [seen_by(each, form["formUuid"]) for each in (*our.pupils, our.namesake)] == [
        [["90", 81, 85.33, "继续努力"]],
        [["缺考", 70.5, "继续努力"]],
        [["75", 76, 75.5, "进步明显"]],
        [["60", 60, "继续努力"]],
        [],
        [],
    ]
    assert "进步明显" not in absent.get("resolve", formUuid=form["formUuid"]).content.decode()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("学号,数学\n000103,1\n000104,2\n000201,3", [2, 3, "?"]),
        ("学号,姓名,数学\n103,示例同,1\n104,示例同,2", [2, 3]),
        ("考号,姓名,数学\n000104,示例同,1\n000103,示例同,2", [3, 2]),
        ("学号,姓名,数学\n1,示甲,1\n2,示例乙,2", [0, 1]),
        ("学号,姓名,数学\n000101,示例乙,1\n000105,示例戊,2\n000201,示例乙,3", ["?", 4, "?"]),
        ("学号,姓名,数学\n000201,示例乙,1\n000202,别班甲,2\n000203,别班乙,3", ["?", "?", "?"]),
        ("班级,姓名,数学\n高一2班,示例乙,1\n高一1班,示例乙,2", [None, 1]),
        ("姓名,数学\n示例乙,1\n示例乙,2\n,3\n示甲,4,5", ["?", "?", "?", "?"]),
        ("孩子,数学\n满分,100\n示甲,1\n示例戊,2", [None, 0, 4]),
        ("姓名,语文,姓名,数学\n示甲,1,示 甲,2\n示例戊,3,示例戊,4", [0, 4]),
        (
            "学号,姓名,班级\n1,示甲,1\n2,示例乙,1\n3,示例戊,1\n4,示例丁,1" + OTHER_CLASS,
            [0, 1, 4, "?", *[None] * 6],
        ),
        ("学号,姓名,数学\n1,示甲,1\n2,示例乙,1\n3,示例戊,1" + OTHER_CLASS, [0, "?", 4, *[None] * 6]),
        ("姓名,数学\n示例乙,1\n别班子,2", ["?", "?"]),
    ],
)
def test_a_row_gets_a_pupil_only_if_all_that_it_says_agrees(our, content, expected):
    ids = [our.pupils[each].id if isinstance(each, int) else each for each in expected]

    assert owners(our.teacher, content) == ids


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("姓名,数学,姓名,数学\n示甲,1,示例乙,2", "two_lists"),
        ("姓名,数学,右栏,分数\n示甲,1,示例乙,2", "two_lists"),
        ("学号,数学,学号,数学\n000101,1,000102,2", "two_lists"),
        ("姓名,语文,姓名,数学\n示甲,9,示例戊,9\n示例戊,8,示甲,8", "two_lists"),
        ("学号,姓名,语文,学号,数学\n000101,示甲,9,000105,9\n000105,示例戊,8,000101,8", "two_lists"),
        ("序号,数学\n000101,1", "columns_unmatched"),
        ("示甲,90\n示例乙,80\n示例戊,70", "header_not_found"),
        ("姓名,数学", "empty_sheet"),
        ("姓名,数学" + "\n示甲,1" * 2001, "too_large"),
    ],
    ids=lambda value: value[:12],
)
def test_a_sheet_that_cannot_be_shared_out_is_refused(our, content, reason):
    assert refusal(send(our.teacher, content, "/preview"))[2] == reason


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ("姓名,数学,同桌,备注\n示甲,1,示例戊,\n示例戊,2,示甲,", ["数学"]),
        ("姓名,数学,同桌,得分\n示甲,1,示例戊,2\n示例戊,2,示甲,1", ["数学"]),
        ("姓名,组长,数学\n示甲,示例戊,1\n示例戊,示例戊,2", ["数学"]),
        ("姓名,数学,情况,评语\n示甲,1,抄示例乙的卷子,示甲很好\n示例戊,2,,", ["数学", "评语"]),
        ("姓名,数学,教师备注\n示甲,1,父母离异\n示例戊,2,", ["数学"]),
        ("序号,姓名,语文,序,座位号\n1,示甲,90,1,7\n2,示例戊,80,2,9", ["语文", "序", "座位号"]),
    ],
)
def test_what_may_not_be_meant_for_a_family_starts_unticked_with_its_cause(our, content, shown):
    columns = ok(send(our.teacher, content, "/preview"))["columns"]

    assert [each["heading"] for each in columns if each["shown"]] == shown
    assert [each["heading"] for each in columns if not each["caution"]] == shown


@pytest.mark.parametrize(("choices", "seen"), [({}, [90]), ({"columns": "B,C"}, [59, 90])])
def test_a_hidden_column_is_published_only_if_it_is_ticked(our, choices, seen):
    form = ok(send(our.teacher, hiding("B", [["姓名", "原始分", "数学"], ["示甲", 59, 90]]), **choices))

    assert seen_by(our.mother, form["formUuid"]) == [seen]


def test_a_rank_in_the_class_is_not_taken_for_the_class(our):
    rows = [
        ["姓名", "总分", "名次"],
        [None, None, "班级", "年级"],
        ["示甲", 200, 1, 5],
        ["示例戊", 190, 2, 9],
    ]

    form = ok(send(our.teacher, workbook(rows, ["A1:A2", "B1:B2", "C1:D1"])))

    assert sorted(seen_by(our.mother, form["formUuid"])) == [[190, 2, 9], [200, 1, 5]]


def test_of_a_sheet_for_each_class_hers_is_proposed(our):
    hers = [["姓名", "数学"], ["示甲", 1], ["示例乙", 2], ["示例戊", 3]]
    book = workbook([["姓名", "数学"], ["示例乙", 4], ["别班子", 5]], 一班=hers)

    assert owners(our.teacher, book) == [our.pupils[at].id for at in (0, 1, 4)]


@pytest.mark.parametrize("numbers", [(1, 2), (101, 105)], ids=["seats", "without zeros"])
def test_the_numbers_that_published_it_also_correct_it(our, numbers):
    sheet = "学号,姓名,数学\n{},示甲,{mark}\n{},示例戊,80"
    form = ok(send(our.teacher, sheet.format(*numbers, mark=90)))["formUuid"]

    job = imported(our.teacher, "update", sheet.format(*numbers, mark=91), form)

    assert counts(job) == {"updated": 1, "unchanged": 1}
    assert seen_by(our.pupils[0], form) == [[91]]


def test_it_goes_only_to_classes_and_pupils_that_are_hers(our, admin, person):
    pupil_with_rights = person(Role.STUDENT, modules=[Module.FORMS])

    assert (
        refusal(send(our.teacher, PLAIN, "/preview", classes=our.other_room.id.hex))[2] == "outside_classes"
    )
    assert "pupils.2" in faults(send(our.teacher, PLAIN, pupils=f"2={our.namesake.id}"))
    assert refusal(send(pupil_with_rights, PLAIN, "/preview"))[2] == "staff_only"
    assert ok(send(admin, PLAIN))["settings"]["roster"] == {"classes": [our.room.id.hex]}


def test_a_failure_leaves_nothing_and_the_next_try_may_differ(our):
    with patch.object(AnswerImporter, "write", side_effect=Conflict("full", "")):
        assert refusal(send(our.teacher, PLAIN, requestId="one"))[2] == "full"
    assert not Form.objects.exists()

    form = ok(send(our.teacher, "姓名,评语\n示甲,很好", requestId="one"))["formUuid"]

    assert seen_by(our.mother, form) == [["很好"]]


@pytest.mark.django_db(transaction=True)
def test_a_double_tap_makes_one_form(our):
    first, second = at_once(*[lambda: ok(send(our.teacher, PLAIN, requestId="one"))["formUuid"]] * 2)

    assert (first, Form.objects.count(), Answer.objects.count()) == (second, 1, 2)


def test_her_own_sheet_corrects_it_after_it_has_closed(our):
    sheet = [row for row in SHEET if "示例同" not in row]
    form = ok(send(our.teacher, sheet, closesAt="2020-01-01T18:00"))["formUuid"]
    sheet[2] = [82 if cell == 81 else cell for cell in sheet[2]]

    assert counts(imported(our.teacher, "update", workbook(sheet), form)) == {"updated": 1, "unchanged": 1}
    assert [row["values"]["column_e"] for row in our.teacher.rows(form)] == [82, 70.5]


def test_it_may_open_later(our):
    form = ok(send(our.teacher, PLAIN, opensAt="2999-01-01T18:00"))["formUuid"]

    assert (seen_by(our.mother, form), len(our.teacher.rows(form))) == ([], 2)
