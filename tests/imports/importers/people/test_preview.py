"""The preview alone tells who is affected, and the import does no more than it said."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.actions.classes import move_pupils
from identity.models.roles import Role
from imports.jobs import runner
from tests.callers import refusal
from tests.imports.importers.people.school import SCHOOL, everyone, numbered, places
from tests.imports.sheets import changes, checked, counts, imported, opened, started, uploaded, workbook

CORRECTED = [
    ["编号", "姓名", "身份", "班级", "权限", "班主任班级", "母亲姓名", "母亲电话", "邮箱"],
    ["S0001", "示例甲", "学生", "一年级2班"],
    ["S0003", "示例丙", "学生", None, None, None, "丙母", "13900000003"],
    ["S0004", "示例丁", "学生", "一(1)班", None, None, "丁母"],
    ["S0005", "示例戊", "学生", "一(3)班"],
    ["T1", "示例师", "教师", "一(1)班", "答卷", "一(1)班", None, None, "t@school.example"],
]
ONLY_FIRST = "学号,姓名,班级\nS0001,示例甲,一(1)班\n"


def test_it_names_every_change_and_writes_nothing(admin, school, ids):
    before = everyone(school)

    job = checked(admin, uploaded(admin, "people", workbook(CORRECTED, 说明=[["请核对"]])))

    assert changes(job) == {
        "otherSheets": {"说明": ""},
        "left": {"示例乙 (S0002)": "一(1)班"},
        "moved": {
            "示例甲 (S0001)": "班级：一(1)班 → 一(2)班",
            "示例师 (T1)": "班级：一(1)班, 一(2)班 → 一(1)班",
        },
        "rights": {"示例师 (T1)": "模块权限：班级表单 → 答卷; 班主任班级：（无） → 一(1)班"},
        "guardians": {"示例丙 (S0003)": "新增：丙母 (13900000003)"},
        "details": {"示例师 (T1)": "电子邮箱：（无） → t@school.example"},
        "spellings": {"一年级2班": "按“一(2)班”导入"},
        "newClasses": {"一(3)班": "年级：一年级"},
        "new": {"示例丁 (S0004)": "身份：学生; 班级：一(1)班", "示例戊 (S0005)": "身份：学生; 班级：一(3)班"},
        "newGuardians": {"丙母 (13900000003)": "示例丙的家长"},
        "passedOver": {"丁母": "示例丁的家长"},
    }
    assert everyone(school) == before
    assert counts(started(admin, job, seen=job["digest"])) == {"added": 2, "updated": 3}
    assert "S0002" in places(school)


def test_the_same_list_again_has_nothing_to_say(admin, ids):
    assert changes(checked(admin, uploaded(admin, "people", SCHOOL))) == {}


def test_a_guardian_who_stays_is_named_beside_the_new_one(admin, ids):
    job = checked(admin, uploaded(admin, "people", "学号,家长姓名,家长电话\nS0002,乙父,13700000002\n"))

    assert changes(job)["guardians"] == {
        "示例乙 (S0002)": "新增：乙父 (13700000002); 保留：乙父 (13800000002)"
    }


def test_only_a_missing_pupil_who_is_ticked_leaves(admin, school, ids):
    imported(admin, "people", "学号,姓名,班级\nS0004,示例丁,一(1)班\n")
    others = [ids[number] for number in ("S0001", "S0003", "T1", "13800000001")]

    job = imported(admin, "people", ONLY_FIRST, left=[ids["S0002"], *others, admin.id])

    assert (counts(job), job["removed"]) == ({"unchanged": 1}, 1)
    assert numbered(school).keys() == ids.keys() - {"S0002"} | {"S0004"}


def test_a_new_pupil_with_the_name_of_an_unlisted_one_is_pointed_out(admin, ids):
    job = checked(admin, uploaded(admin, "people", f"{ONLY_FIRST}S0030,示例丙,一(1)班\n"))

    assert changes(job)["namesakes"] == {"示例丙 (S0030)": "已有：示例丙 (S0003) 一(2)班"}


def test_nobody_leaves_by_a_check_or_by_a_list_with_bad_rows(admin, school, ids):
    job = checked(admin, uploaded(admin, "people", f"{ONLY_FIRST}S9,,一(1)班\n"), left=[ids["S0002"]])

    assert started(admin, job, left=[ids["S0002"]])["state"] == "checked"
    assert "S0002" in places(school)


@pytest.mark.parametrize(
    "bad_row", ["S0003,示例乙,一(1)班", "S0002,示例误,一(1)班", "2.03E+07,示例乙,一(1)班"]
)
def test_a_pupil_whose_row_is_bad_is_not_missing(admin, ids, bad_row):
    assert "left" not in changes(checked(admin, uploaded(admin, "people", ONLY_FIRST + bad_row)))


def test_with_userbase_missing_pupils_are_named_but_cannot_be_ticked(userbase, logged_in):
    admin = logged_in(userbase.enrol(1, [Role.SCHOOL_ADMIN]))
    one, other = (userbase.enrol(1, [Role.STUDENT])["id"] for _pupil in range(2))
    imported(admin, "people", f"用户ID,班级\n{one},一班\n{other},一班\n")

    job = imported(admin, "people", f"用户ID,班级\n{one},一班\n", left=[other])

    assert (job["state"], job["removed"], job["changes"][0]["entries"][0]["userId"]) == ("done", 0, None)


def test_what_has_changed_since_the_check_is_shown_before_it_is_written(admin, school, ids):
    job = checked(admin, uploaded(admin, "people", ONLY_FIRST))
    move_pupils(admin.viewer, [ids["S0001"]], school.classes.get(name="一(2)班").id)

    again = started(admin, job, seen=job["digest"])

    assert (again["state"], places(school)["S0001"]) == ("checked", ("示例甲", "一(2)班"))
    assert (bool(again["failure"]), list(changes(again)["moved"])) == (True, ["示例甲 (S0001)"])
    assert counts(started(admin, again, seen=again["digest"])) == {"updated": 1}


def test_a_long_preview_is_cut_and_can_be_downloaded_whole(admin, monkeypatch):
    job = uploaded(admin, "people", SCHOOL)
    assert refusal(admin.get(f"admin/imports/{job['id']}/changes"))[2] == "no_changes"
    monkeypatch.setattr(runner, "MAX_STORED", 2)

    new = next(each for each in checked(admin, job)["changes"] if each["key"] == "new")

    assert (new["count"], len(new["entries"])) == (4, 2)
    rows = opened(admin.get(f"admin/imports/{job['id']}/changes")).active.values
    assert [name for title, name, _text in rows if title == new["title"]][3] == "示例师 (T1)"


def test_its_queries_do_not_grow_with_the_list(admin):
    def queries(size):
        def sheet(class_name):
            rows = (f"{size}-{n},示例生,{class_name},示例父,P{size}-{n}\n" for n in range(size))
            return "学号,姓名,班级,父亲姓名,父亲电话\n" + "".join(rows)

        imported(admin, "people", sheet("一班"))
        job = uploaded(admin, "people", sheet("二班"))
        with CaptureQueriesContext(connection) as captured:
            assert len(changes(checked(admin, job))["moved"]) == size
        return sum(query["sql"].startswith("SELECT") for query in captured)

    assert queries(4) == queries(100)
