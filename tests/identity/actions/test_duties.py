"""Class teachers, subject teachers and grade heads."""

import pytest

from formcenter.errors import InvalidInput
from identity.actions.classes import Teacher, roll_over, save_class
from identity.actions.people import remove_people
from identity.actions.records import PersonRecord
from identity.actions.snapshot import read_snapshot
from identity.models import AuditEntry, ClassMember, GradeHead, Person
from identity.models.roles import Module, Role
from tests.callers import Caller, ok
from tests.identity.browsing import CLASSES, PEOPLE, enrol, errors, page_of, pupil, staff, submit, text

ONE, TWO, SENIOR = "高一(1)班", "高一(2)班", "高三(1)班"


@pytest.fixture
def ids(admin):
    return enrol(
        admin,
        staff("T1", TWO, school_subject="语文", class_teacher_of=(ONE,), head_of=("高一",)),
        staff("T2", ONE, SENIOR, school_subject="数学", head_of=("高三",)),
        pupil("1", ONE),
    )


@pytest.fixture
def classes(ids, school):
    return dict(school.classes.values_list("name", "id"))


def duties(number):
    class_members = ClassMember.objects.filter(person__memberships__number=number, teaches=True)
    return set(class_members.values_list("school_class__name", "school_subject", "is_class_teacher"))


def heads():
    return set(GradeHead.objects.values_list("person__memberships__number", "grade"))


def grades(school):
    return dict(school.classes.values_list("name", "grade"))


def last_logged():
    return AuditEntry.objects.latest("time").detail


def test_a_class_teacher_teaches_her_class(ids):
    assert duties("T1") == {(ONE, "语文", True), (TWO, "语文", False)}


def test_duties_stay_with_a_class_and_end_with_it(admin, ids):
    enrol(admin, PersonRecord("T1", classes=(ONE, SENIOR)))
    assert duties("T1") == {(ONE, "语文", True), (SENIOR, "语文", False)}

    enrol(admin, PersonRecord("T1", classes=(SENIOR,)))
    assert duties("T1") == {(SENIOR, "语文", False)}
    assert ("T1", "高一") in heads()


def test_duties_end_with_the_role_or_the_membership(admin, ids):
    enrol(admin, PersonRecord("T1", roles=frozenset({Role.WORK_ACCOUNT})))
    remove_people(admin.viewer, [ids["T2"]])

    assert list(ClassMember.objects.values_list("person", flat=True)) == [ids["1"]]
    assert heads() == set()


def test_a_former_teacher_does_not_become_a_pupil_of_her_class(admin, ids, school):
    assert errors(submit(admin, page_of(ids["T2"], school), roles=[Role.WORK_ACCOUNT])) == ["classes"]


def test_duties_are_set_on_a_persons_page(admin, ids, school):
    submit(
        admin, page_of(ids["T1"], school), school_subject="历史", class_teacher_of=[SENIOR], head_of=["高三"]
    )

    assert duties("T1") == {(ONE, "历史", False), (TWO, "历史", False), (SENIOR, "历史", True)}
    assert heads() == {("T1", "高三"), ("T2", "高三")}
    changed = ["classes", "school_subjects", "class_teacher_of", "head_of"]
    assert list(last_logged()["changed"][str(ids["T1"])]) == changed


def test_a_subject_needs_a_class(admin, ids):
    reply = submit(admin, f"{PEOPLE}add/", number="T3", name="示例师", roles=[1], school_subject="音乐")

    assert errors(reply) == ["school_subject"]


def test_duties_and_the_grade_are_set_on_a_classs_page(admin, ids, classes, school):
    page = f"{CLASSES}{classes[TWO]}/change/"

    submit(admin, page, grade="国际部", school_subject_0="书法", teacher_5=ids["T2"], is_class_teacher_5=True)

    assert last_logged()["class_teachers"] == [ids["T2"]]
    assert grades(school)[TWO] == "国际部"
    assert (TWO, "", True) in duties("T2")
    submit(admin, page), submit(admin, page_of(ids["T1"], school))
    assert duties("T1") == {(ONE, "语文", True), (TWO, "书法", False)}
    assert errors(submit(admin, page, teacher_5=ids["T1"])) == ["__all__"]


def test_the_lists_show_the_duties(admin, ids):
    assert "高一(1)班 · 班主任 · 语文" in text(admin.client.get(PEOPLE))
    assert "年级组长（高三）" in text(admin.client.get(PEOPLE))
    assert "示例师T2 (数学)" in text(admin.client.get(CLASSES))
    assert ">示例师T1<" in text(admin.client.get(CLASSES))


@pytest.mark.parametrize(
    ("name", "typed", "grade"),
    [("高二(1)班", "高一", "高二"), ("火箭班", "高一", "高一"), ("火箭班", "", ""), (ONE, "高3年级", "高三")],
)
def test_a_grade_follows_the_name_unless_another_is_typed(admin, classes, name, typed, grade):
    assert save_class(admin.viewer, classes[ONE], name, [], typed).grade == grade


def test_a_grade_or_subject_that_cannot_be_stored_is_refused(admin, ids, classes):
    with pytest.raises(InvalidInput) as refused:
        save_class(admin.viewer, classes[ONE], ONE, [Teacher(ids["T1"], "x" * 101)], "x" * 101)
    with pytest.raises(InvalidInput):
        roll_over(admin.viewer, {}, grades={classes[ONE]: "x" * 101})

    assert [problem.field for problem in refused.value.problems] == ["grade", "teachers"]


def test_grades_and_their_heads_move_up_in_a_new_year(admin, ids, classes, school):
    enrol(admin, pupil("2", "火箭班", grade="高二"), staff("T3", head_of=("高二", "初一")))

    submit(admin, f"{CLASSES}new-year/", **{f"close_{classes[SENIOR].hex}": True})

    assert grades(school) == {"高二(1)班": "高二", "高二(2)班": "高二", "火箭班": "高三"}
    assert heads() == {("T1", "高二"), ("T3", "高三"), ("T3", "初一")}
    assert ("高二(1)班", "语文", True) in duties("T1")
    assert last_logged()["heads"][str(ids["T2"])] == []


def test_a_head_stays_when_most_of_the_grade_does(admin, ids, classes):
    enrol(admin, pupil("2", "高一(3)班"), pupil("3", "高一(4)班"))

    roll_over(admin.viewer, {classes[ONE]: "高二(1)班"}, [classes[TWO]])

    assert heads() == {("T1", "高一"), ("T2", "高三")}


@pytest.mark.parametrize(
    ("role", "ticks", "modules"),
    [
        (Role.TEACHER, {}, [Module.CLASS_FORMS]),
        (Role.TEACHER, {"modules": []}, []),
        (Role.STUDENT, {}, []),
        (Role.PARENT, {}, []),
    ],
)
def test_a_new_teacher_may_make_class_forms_unless_the_box_is_cleared(admin, role, ticks, modules):
    submit(admin, f"{PEOPLE}add/", number="9", name="示例新人", roles=[role], **ticks)
    Person.objects.update(must_change_password=False)

    me = ok(Caller(Person.objects.get(name="示例新人"), admin.school_id).get("me"))

    assert (me["modules"], me["canManage"]) == (modules, False)


def test_duties_are_stored_here_with_userbase(userbase, logged_in):
    admin = logged_in(userbase.enrol(1, [Role.SCHOOL_ADMIN]))
    user_id = userbase.enrol(1, [Role.TEACHER])["id"]

    enrol(
        admin, PersonRecord("T1", user_id, school_subject="语文", class_teacher_of=(ONE,), head_of=("高一",))
    )

    assert (duties("T1"), heads()) == ({(ONE, "语文", True)}, {("T1", "高一")})
    assert read_snapshot(1, ["T1"])["T1"].state.modules == set()
