"""What an author is told about steps before they are in effect, and the way that a sample answer takes."""

import pytest

from identity.models import ClassMember, GradeHead, Person, SchoolClass
from identity.models.roles import Module, Role
from tests.callers import ok, refusal
from tests.factories import field, groups

TEACHER = {"name": "甲", "by": "classTeacher"}
HEAD = {"name": "乙", "by": "gradeHead"}
DAYS = field("days", "number", label="天数")


def reach(caller, form, **planned):
    return ok(caller.post(f"admin/forms/{form}/reach", **planned))


def warnings(caller, form, *steps, audience=("STUDENT",), **settings):
    return reach(caller, form, audience=audience, settings={"steps": steps, **settings})["stepWarnings"]


def test_a_class_with_nobody_is_named_with_those_who_get_its_requests(admin, school, person, classes):
    form, head = admin.publish(audience=["STUDENT"]), person(Role.TEACHER)
    assert warnings(admin, form, TEACHER) == []

    SchoolClass.objects.filter(name="一班").update(grade="初一")
    GradeHead.objects.create(school=school, grade="初一", person=head.person)
    ClassMember.objects.filter(teaches=True).delete()

    assert warnings(admin, form, TEACHER, HEAD) == [
        "步骤“甲”：一班没有班主任，其申请将交给年级组长。",
        "步骤“甲”：二班没有班主任，其申请将交给学校管理员。",
        "步骤“乙”：二班没有年级组长，其申请将交给学校管理员。",
    ]
    assert warnings(admin, form, HEAD, roster={"classes": [classes.one.id]}) == []
    ok(admin.share(form, (head, "manage")))
    assert warnings(admin, form, HEAD, roster={"people": [classes.two.pupils[0].id]}) == [
        "步骤“乙”：二班没有年级组长，其申请将交给表单负责人。"
    ]


def test_so_are_people_who_are_in_no_class(admin, person, classes):
    form = admin.publish()
    person(Role.STUDENT)

    def who(*audience, **settings):
        return [text[6:8] for text in warnings(admin, form, TEACHER, audience=audience, **settings)]

    assert who("TEACHER", "PARENT") == ["教师", "家长"]
    assert who("PARENT", guardiansFill=True) == who("STUDENT") == ["有些"]


def test_a_step_that_names_nobody_or_people_who_have_left(admin, person):
    one, two = person(Role.TEACHER), person(Role.TEACHER)
    steps = [
        {"name": "丙", "by": {"people": people}} for people in ([], [one.id], [one.id, two.id], [two.id])
    ]
    form = admin.publish(settings={"steps": [*steps, {"name": "丁", "by": "assignee"}]})
    Person.objects.filter(id=one.id).update(is_active=False)

    assert reach(admin, form)["stepWarnings"] == [
        "步骤“丙”：尚未指定审批人，申请将交给学校管理员。",
        "步骤“丙”：指定的审批人都已不是本校教职工，申请将交给学校管理员。",
        "步骤“丙”：指定的审批人中有 1 人已不是本校教职工。",
    ]


def test_a_teacher_with_only_class_forms_is_told_the_names_of_her_own_classes(admin, person, classes):
    teacher = person(Role.TEACHER, modules=[Module.CLASS_FORMS])
    ClassMember.objects.create(school_class=classes.one.row, person=teacher.person, teaches=True)
    form = admin.publish(audience=["STUDENT"])
    ok(admin.share(form, (teacher, "manage")))

    assert warnings(teacher, form, HEAD) == [
        "步骤“乙”：一班、另外 1 个班没有年级组长，其申请将交给表单负责人。"
    ]
    other = {"steps": [HEAD], "roster": {"classes": [classes.two.id]}}
    assert refusal(teacher.post(f"admin/forms/{form}/reach", settings=other))[2] == "outside_classes"


def test_a_condition_on_a_sensitive_or_unpublished_question_is_pointed_out(admin, teacher):
    illness = field("illness", label="病情", sensitive=True)
    form = admin.publish(illness)
    ok(admin.change(form, groups=groups(illness, DAYS)))
    steps = [
        {"name": name, "by": {"people": [teacher.id]}, "if": formula}
        for name, formula in (("甲", "FILLED({illness})"), ("乙", "{days} > 3"))
    ]

    told = reach(admin, form, settings={"steps": steps})

    assert [text[:18] for text in told["stepWarnings"]] == ["步骤“甲”：条件用到了敏感题目“病情"]
    assert [text[:5] for text in told["untilPublished"]] == ["步骤“乙”"]


def test_an_author_is_told_whether_the_steps_may_be_changed(admin, person):
    author = person(Role.TEACHER, modules=[Module.FORMS])
    body = {"code": "draft", "name": "草稿", "audience": ["STUDENT"], "groups": groups(DAYS)}
    draft, published = ok(admin.post("admin/forms", **body))["formUuid"], admin.publish()

    for caller, form, may in ((author, draft, True), (author, published, False), (admin, published, True)):
        assert ok(caller.get(f"admin/forms/{form}/readers"))["mayChangeSteps"] is may
        assert (caller.change(form, settings={"steps": [TEACHER]}).status_code == 200) is may


@pytest.mark.parametrize(
    ("values", "grade", "skipped"),
    [({"days": 3}, "初一", [1, 2]), ({"days": 4}, "初三", []), ({}, "初一", [2])],
)
def test_a_trial_gives_the_skipped_steps(admin, values, grade, skipped):
    steps = [TEACHER, HEAD | {"if": "{days} > 3"}, HEAD | {"if": '{$grade} = "初三"'}]

    trial = admin.post(
        "admin/forms/try", groups=groups(DAYS), values=values, settings={"steps": steps}, subjectGrade=grade
    )

    assert ok(trial)["skippedSteps"] == skipped


def test_a_trial_names_the_step_whose_condition_is_wrong(admin):
    steps = [TEACHER, HEAD | {"if": "{days} > {gone}"}]

    reply = admin.post("admin/forms/try", groups=groups(DAYS), values={}, settings={"steps": steps})

    assert [(each["field"], each["position"]) for each in reply.json()["errors"]] == [
        ("settings.steps[1].if", 10)
    ]
