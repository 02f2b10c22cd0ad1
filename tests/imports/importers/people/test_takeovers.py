"""A list never harms the people who are already there."""

import pytest

from identity.actions.people import save_people
from identity.actions.records import PersonRecord
from identity.models import Membership, Person
from identity.models.roles import Role
from imports.importers.people.importer import PeopleImporter
from tests.callers import ok
from tests.factories import MembershipFactory
from tests.imports.importers.people.school import everyone, guardians, numbered, places, state
from tests.imports.sheets import changes, checked, counts, imported, problems, started, uploaded

MISTYPED = "学号,姓名,班级,家长姓名,家长电话\n{},示例新,二(1)班,别家父,13700000009\n"


@pytest.mark.parametrize(
    ("number", "holder"),
    [("S0001", "示例甲"), ("ｓ０００１", "示例甲"), ("t1", "示例师"), ("138 0000 0001", "示例父")],
)
def test_a_mistyped_number_names_both_people_and_changes_nobody(admin, school, ids, number, holder):
    before = everyone(school)

    job = imported(admin, "people", MISTYPED.format(number), skipBadRows=True)

    [message] = problems(job).values()
    assert "示例新" in message
    assert holder in message
    assert (counts(job), everyone(school)) == ({"skipped": 1}, before)
    assert school.classes.count() == 2


def test_a_mistyped_user_id_is_caught_too(admin, ids):
    job = imported(admin, "people", f"用户ID,姓名\n{ids['S0001']},示例新\n")

    assert "示例甲" in problems(job)["B2"]


@pytest.mark.parametrize(
    "sheet",
    [
        "编号,姓名,身份\nT1,示例师,学生",
        "编号,姓名,身份\nT1,示例师,学生、教师",
        "编号,姓名,身份\nT1,示例新,学生",
        "编号,身份\nS0001,教师",
        "编号,姓名,身份\nS0001,示例甲,家长",
        "编号,姓名,身份\n13800000001,示例父,学生",
        "编号,姓名,身份\n13800000001,示例父,教师",
        "学号,班级\nT1,二(1)班",
        "工号,班级\nS0001,二(1)班",
    ],
)
def test_nobody_changes_between_pupil_parent_and_staff_whatever_is_confirmed(admin, school, ids, sheet):
    before = everyone(school)

    job = imported(admin, "people", sheet, renames=list(ids.values()))

    assert (job["badRows"], changes(job), everyone(school)) == (1, {}, before)


def test_a_parent_joins_the_staff_when_the_row_gives_both_roles(admin, school, ids):
    imported(admin, "people", "编号,姓名,身份\n13800000001,示例父,教师、家长")

    assert state(school, "13800000001").roles == {Role.TEACHER, Role.PARENT}
    assert "13800000001" in guardians(school, "S0001")


def test_a_change_of_name_is_confirmed_row_by_row(admin, school, ids):
    job = checked(admin, uploaded(admin, "people", "学号,姓名\nS0001,示例新\nS0002,示例误\n"))
    [renames] = job["changes"]
    assert [entry["userId"] for entry in renames["entries"]] == [ids["S0001"], ids["S0002"]]

    job = checked(admin, job, renames=[ids["S0001"]])
    assert changes(job)["renamed"] == {"示例新 (S0001)": "姓名：示例甲 → 示例新"}
    job = started(admin, job, renames=[ids["S0001"]], skipBadRows=True)

    assert counts(job) == {"updated": 1, "skipped": 1}
    assert (state(school, "S0001").name, state(school, "S0002").name) == ("示例新", "示例乙")


def test_only_a_childs_own_guardian_can_be_renamed_from_the_childs_row(admin, school, ids):
    sheet = "学号,家长姓名,家长电话\nS0001,示例爸,13800000001\nS0003,丙父,13800000002\n"
    assert imported(admin, "people", sheet)["badRows"] == 2

    job = imported(admin, "people", sheet, renames=list(ids.values()), skipBadRows=True)

    assert "乙父" in problems(job)["B3"]
    assert guardians(school, "S0001") == {"13800000001": "示例爸", "13900000001": "示例母"}
    assert (guardians(school, "S0003"), state(school, "13800000002").name) == ({}, "乙父")


def test_someone_who_gets_the_number_after_the_check_is_not_taken_over(admin, school, monkeypatch):
    first = PersonRecord("S9", name="示例先", roles=frozenset({Role.STUDENT}))
    monkeypatch.setattr(PeopleImporter, "prepare", lambda importer: save_people(admin.viewer, [first]))

    job = imported(admin, "people", MISTYPED.format("S9"))

    assert (job["state"], places(school)) == ("failed", {"S9": ("示例先",)})
    assert "示例先" in job["failure"]


def test_with_userbase_a_mistyped_number_moves_nobody(userbase, logged_in):
    admin = logged_in(userbase.enrol(1, [Role.SCHOOL_ADMIN]))
    child = userbase.enrol(1, [Role.STUDENT])["id"]
    imported(admin, "people", f"用户ID,学号,班级\n{child},7,一班\n")

    assert f"示例用户{child}" in problems(imported(admin, "people", "学号,姓名,班级\n7,示例新,二班\n"))["B2"]


def test_a_name_in_another_case_or_spacing_is_the_same_and_stays(admin, school):
    imported(admin, "people", "学号,姓名\n1,Ann Example\n2,示例·甲\n")

    job = imported(admin, "people", "学号,姓名\n1,ANN  EXAMPLE\n2,示例•甲\n")

    assert counts(job) == {"unchanged": 2}


@pytest.mark.parametrize("others", [0, 600])
def test_numbers_match_in_any_case_or_phone_spelling(admin, school, ids, others):
    Membership.objects.filter(number="13800000002").update(number="+86-138-0000-0002")  # as 1.0.0 stored it
    sheet = "学号,姓名,家长电话\ns0003,示例丙,t1、13800000002\n" + "".join(
        f"N{n},示例生,\n" for n in range(others)
    )

    job = imported(admin, "people", sheet)

    assert (job["updated"], job["added"]) == (1, others)
    assert guardians(school, "S0003") == {"T1": "示例师", "+86-138-0000-0002": "乙父"}
    assert [each["name"] for each in ok(admin.get("people", keyword="s0003"))["items"]] == ["示例丙"]


def test_two_stored_numbers_that_differ_only_in_case_stay_two_people(admin, school):
    for number in ("aB", "Ab"):
        MembershipFactory(school=school, number=number, roles=[Role.STUDENT])

    job = imported(admin, "people", "学号,班级\naB,一班\nAB,二班\n", skipBadRows=True)

    assert "Ab, aB" in problems(job)["A3"]
    assert (state(school, "aB").classes, state(school, "Ab").classes) == ({"一班"}, set())


def test_one_number_for_two_rows_names_both(admin):
    job = imported(admin, "people", "学号,姓名,班级\na1,示例甲,一班\nA1,示例丙,二班\n")

    assert "“示例甲”和“示例丙”" in problems(job)["A3"]


@pytest.mark.parametrize("headings", ["学籍号,学号", "全国学籍号,班内学号", "学籍号,编号"])
def test_seat_numbers_give_way_to_the_national_number(admin, school, headings):
    imported(admin, "people", f"{headings},姓名,班级\nG0011,1,示例甲,一(1)班\n")
    imported(admin, "people", f"{headings},姓名,班级\nG0022,1,示例丙,一(2)班\n")

    assert places(school) == {"G0011": ("示例甲", "一(1)班"), "G0022": ("示例丙", "一(2)班")}


def test_a_pupil_who_came_in_by_the_schools_number_gets_no_second_account(admin, school, ids):
    imported(admin, "people", "学号,姓名,班级\n1,示例同,一(1)班\n")
    sheet = "学号,学籍号,姓名,班级\nS0001,G1,示例甲,一(1)班\n1,G2,示例同,一(2)班\n2,,示例转,一(2)班\n"

    job = imported(admin, "people", sheet, skipBadRows=True)

    assert counts(job) == {"unchanged": 1, "added": 1, "skipped": 1}
    assert "座号" in problems(job)["B4"]
    assert (places(school)["1"], places(school)["G2"]) == (("示例同", "一(1)班"), ("示例同", "一(2)班"))


def test_naming_one_guardian_keeps_the_other_and_removing_one_has_its_own_column(admin, school, ids):
    assert counts(imported(admin, "people", "学号,家长电话\nS0001,13800000001\n")) == {"unchanged": 1}
    imported(admin, "people", "学号,家长姓名,家长电话\nS0001,示例姑,13600000001\n")
    assert len(guardians(school, "S0001")) == 3

    job = imported(admin, "people", "学号,家长电话,移除家长\nS0002,13800000002,13800000002\nS0003,,137\n")
    assert problems(job).keys() == {"C2", "C3"}
    imported(admin, "people", "学号,移除家长\nS0001,138 0000 0001\n")

    assert guardians(school, "S0001") == {"13900000001": "示例母", "13600000001": "示例姑"}
    assert "13800000001" in numbered(school)


def test_a_name_that_was_stored_padded_is_the_same_person_and_is_mended(admin, school, ids):
    Person.objects.filter(id=ids["S0003"]).update(name="示 丙")

    assert counts(imported(admin, "people", "学号,姓名\nS0003,示丙\n")) == {"updated": 1}
    assert state(school, "S0003").name == "示丙"


@pytest.mark.parametrize(("stored", "listed"), [("001001", "1001"), ("1001", "001001")])
def test_zeros_lost_or_gained_in_front_make_no_second_account(admin, school, stored, listed):
    imported(admin, "people", f"学号,姓名\n{stored},示例甲\n")

    imported(admin, "people", f"学号,姓名,班级\n{listed},示例甲,一班\n01001,示例乙,一班\n")

    assert places(school) == {stored: ("示例甲", "一班"), "01001": ("示例乙", "一班")}


@pytest.mark.parametrize(
    ("heading", "name"),
    [("姓名(中文)", "示例新"), ("姓名 Name", "示例新"), ("幼儿姓名", "示例新"), ("姓名", "")],
)
def test_a_name_under_another_heading_or_left_empty_gives_no_stranger_the_child(admin, ids, heading, name):
    job = imported(admin, "people", f"学号,{heading},家长姓名,家长电话\nS0003,{name},别家父,13700000009\n")

    assert list(problems(job)) == ["B2"]


@pytest.mark.parametrize("number", ["138****0001", "已故", "0", "13800000001(微信同号)"])
def test_what_is_no_number_makes_no_guardian(admin, number):
    job = imported(admin, "people", f"学号,姓名,家长姓名,家长电话\n1,示例甲,示例母,{number}\n")

    assert number in problems(job)["D2"]


def test_a_mothers_number_without_a_name_links_no_other_family(admin, school, ids):
    job = imported(admin, "people", "学号,姓名,母亲姓名,母亲电话\nS0003,示例丙,,13800000002\n")

    assert (guardians(school, "S0003"), list(changes(job))) == ({}, ["passedOver"])


def test_a_landline_in_another_spacing_is_the_same_guardian(admin, school):
    for number in ("010-60000001", "010 6000 0001"):
        imported(admin, "people", f"学号,姓名,家长姓名,家长电话\n1,示例甲,示例父,{number}\n")

    assert guardians(school, "1") == {"010-60000001": "示例父"}


def test_classes_of_one_name_in_two_grades_do_not_become_one(admin, school):
    header = "学号,姓名,年级,班级\n"
    job = imported(admin, "people", f"{header}1,示例甲,高一,实验班\n2,示例乙,高二,实验班\n", skipBadRows=True)
    assert list(problems(job)) == ["D3"]
    assert list(problems(imported(admin, "people", f"{header}2,示例乙,高二,实验班\n"))) == ["D2"]

    imported(admin, "people", f"{header}2,示例乙,高二,实验班\n1,示例甲,高二,实验班\n")  # a year later

    assert (school.classes.get().grade, len(places(school))) == ("高二", 2)
