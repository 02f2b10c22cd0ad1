"""What the console's home shows, and in which order."""

from answers.reports import home
from identity.models.roles import Module, Role
from tests.answers.reports.test_overview import draft
from tests.answers.wire import at
from tests.callers import ok
from tests.notifications.families import from_now


def names(caller, part):
    return [each["name"] for each in ok(caller.get("admin/home"))[part]["items"]]


def test_running_forms_come_by_deadline_and_ended_ones_stay_for_two_weeks(admin, monkeypatch):
    with at("2026-03-10T09:00"):
        for name, settings in {
            "每人一份": {"oncePer": "subject"},
            "请假": {"onDemand": True},
            "未开始": {"opensAt": from_now(hours=1), "closesAt": from_now(hours=2)},
            "下月": {"closesAt": from_now(days=30)},
            "晨检": {"oncePer": "day"},
            "中午": {"closesAt": from_now(hours=3)},
            "昨天": {"closesAt": from_now(days=-1)},
            "上周": {"closesAt": from_now(days=-13)},
            "去年": {"closesAt": from_now(days=-15)},
        }.items():
            admin.publish(name=name, settings=settings)
        ok(admin.post(f"admin/forms/{admin.publish(name='停用')}/disable"))

        assert names(admin, "running") == ["中午", "晨检", "下月", "每人一份", "请假", "未开始"]
        assert names(admin, "ended") == ["停用", "昨天", "上周"]
        monkeypatch.setattr(home, "MOST_RUNNING", 2)
        assert names(admin, "running") == ["中午", "晨检"]
        assert ok(admin.get("admin/home"))["running"]["total"] == 6


def test_a_teacher_follows_her_own_forms_and_a_leader_the_schools(
    admin, super_admin, person, classes, other_school
):
    teacher, leader = classes.one.teacher, person(Role.LEADER, modules=[Module.STATS])
    for name, room in {"一班": classes.one, "二班": classes.two}.items():
        admin.publish(name=name, settings={"teachersSeeClass": True, "roster": {"classes": [room.id]}})
    ok(admin.share(admin.publish(name="共享"), (teacher, "count")))
    super_admin.publish(school=0, name="他校", settings={"oncePer": "school", "schools": [other_school.id]})

    assert names(teacher, "running") == ["一班", "共享"]
    assert names(leader, "running") == ["二班", "一班", "共享"]
    assert names(person(Role.TEACHER, modules=[Module.DICTS]), "running") == []


def test_it_lists_what_i_have_yet_to_fill_or_publish(admin, teacher):
    once = {"oncePer": "subject"}
    admin.publish(name="急", settings={"closesAt": from_now(hours=1)})
    admin.publish(name="不急", settings=once)
    teacher.answer(admin.publish(name="已填", settings=once))
    admin.publish(name="学生的", audience=["STUDENT"], settings=once)
    admin.publish(name="报修", settings={"onDemand": True})
    admin.publish(name="已截止", settings={"closesAt": from_now(hours=-1)})
    draft(admin, "我的草稿", manage=True)
    draft(admin, "无主的草稿")

    assert names(teacher, "toFill") == ["急", "不急"]
    assert (names(admin, "drafts"), names(teacher, "drafts")) == (["我的草稿"], [])
