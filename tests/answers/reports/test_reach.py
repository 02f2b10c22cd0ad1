"""What an author is told about who can answer and when."""

import pytest

from identity.models.roles import Module, Role
from tests.answers.wire import at
from tests.callers import ok, refusal


def reach(caller, form, **planned):
    return ok(caller.post(f"admin/forms/{form}/reach", **planned))


@pytest.mark.parametrize(
    ("audience", "guardians", "who", "shut_out"),
    [
        (["STUDENT"], False, "一班：2 名学生。", []),
        (["TEACHER"], False, "一班：无人可填。", ["没有人能填写", "教师都无法填写"]),
        (["STUDENT", "TEACHER"], False, "一班：2 名学生。", ["教师都无法填写"]),
        (["STUDENT", "PARENT"], False, "一班：2 名学生。", ["家长都无法填写"]),
        (["STUDENT", "PARENT"], True, "一班：2 名学生、1 名学生的家长。", []),
        (["PARENT"], True, "一班：1 名学生的家长。", ["名单中有 1 人无法填写"]),
    ],
)
def test_a_class_roster_reaches_those_who_find_the_form_to_fill(
    admin, classes, audience, guardians, who, shut_out
):
    settings = {"roster": {"classes": [classes.one.id]}, "guardiansFill": guardians}
    form = admin.publish(audience=audience, settings=settings)

    told = reach(admin, form)

    assert told["who"][0] == who
    assert [text.split("：")[0].split("，")[0] for text in told["shutOut"]] == shut_out
    has_it = [bool(ok(each.get("todo"))["items"]) for each in (classes.one.pupils[1], classes.parent)]
    assert has_it == ["2 名学生" in who, "的家长" in who]


def test_a_parent_named_on_a_roster_is_shut_out_where_parents_fill_for_their_children(admin, classes):
    form, roster = admin.publish(audience=["PARENT"]), {"people": [classes.parent.id]}

    assert reach(admin, form, settings={"roster": roster})["shutOut"] == []
    assert (
        "家长都无法填写"
        in reach(admin, form, settings={"roster": roster, "guardiansFill": True})["shutOut"][1]
    )
    assert ok(admin.get(f"admin/forms/{form}"))["settings"] == {}


def test_a_class_that_is_gone_is_said_to_be(admin, classes):
    form = admin.publish(audience=["STUDENT"], settings={"roster": {"classes": [classes.two.id]}})
    classes.two.row.delete()

    assert reach(admin, form)["who"][0] == "已不存在的班级：无人可填。"


def test_it_is_of_the_published_audience_unless_another_is_given(admin):
    form = admin.publish(audience=["STUDENT"])
    ok(admin.change(form, audience=["TEACHER"]))

    assert reach(admin, form)["who"][0] == "全校：学生。"
    assert reach(admin, form, audience=["TEACHER"])["who"][0] == "全校：教师。"


def test_a_class_teacher_learns_nothing_of_other_classes(person, classes):
    teacher = person(Role.TEACHER, modules=[Module.CLASS_FORMS])
    classes.one.row.members.create(person=teacher.person, teaches=True)
    form = teacher.publish(audience=["STUDENT"], classes=[classes.one.id])

    asked = teacher.post(f"admin/forms/{form}/reach", settings={"roster": {"classes": [classes.two.id]}})

    assert refusal(asked) == (403, 3, "outside_classes")


@pytest.mark.parametrize(
    ("now", "when", "obstacle"),
    [
        ("07:00", "从 2020-03-02 08:00 起，到 2020-03-02 17:00 截止。", "2020-03-02 08:00"),
        ("09:00", "从现在起，到 2020-03-02 17:00 截止。", ""),
        ("17:00", "没有人能填写：截止时间 2020-03-02 17:00 已过。", "2020-03-02 17:00"),
    ],
)
def test_it_says_when(admin, now, when, obstacle):
    window = {"opensAt": "2020-03-02T08:00", "closesAt": "2020-03-02T17:00"}
    form = admin.publish(settings=window | {"oncePer": "day", "maxAnswers": 30})

    with at(f"2020-03-02T{now}:00"):
        told = reach(admin, form)

    assert told["when"] == [when, "每人每天一份答卷。", "收满 30 份答卷为止。"]
    assert obstacle in told["obstacle"] if obstacle else not told["obstacle"]


def test_it_says_that_right_answers_wait_for_a_deadline(admin):
    form = admin.publish(settings={"showCorrect": True})
    planned = {"showCorrect": True, "closesAt": "2999-03-02T17:00"}

    assert "请设置截止时间" in reach(admin, form)["when"][-1]
    assert reach(admin, form, settings=planned)["when"][-1] == "截止后公布正确答案。"


def test_a_full_form_and_a_shadowed_one_have_an_obstacle(admin, super_admin, other_admin, student):
    full, platform = admin.publish(settings={"maxAnswers": 1}), super_admin.publish(code="leave", school=0)
    student.answer(full)
    admin.publish(code="leave", name="本校请假")

    assert reach(admin, full)["obstacle"]
    assert "本校请假" in reach(admin, platform)["obstacle"]
    assert reach(other_admin, platform)["obstacle"] == ""
