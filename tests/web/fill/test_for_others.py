"""A teacher's own forms, and those that she fills for others."""

from playwright.sync_api import expect

from identity.models.roles import Module, Role
from tests.notifications.families import seat
from tests.web.fill.steps import assert_usable, press, submit
from tests.web.pages import PHONE


def listed_under(page, title):
    return page.locator("section.list", has=page.get_by_role("heading", name=title)).locator("strong")


def test_a_teacher_files_the_morning_check_for_pupils_and_never_about_herself(visit, admin, person):
    teacher = person(Role.TEACHER, modules=[Module.DATA])
    pupils = [person(Role.STUDENT, name=name) for name in ("示例甲", "示例乙")]
    seat("一班", *pupils, teacher=teacher)
    settings = {"oncePer": "day", "teachersSeeClass": True}
    check = admin.publish(name="晨检", audience=["STUDENT"], settings=settings)
    admin.publish(name="教师问卷", audience=["TEACHER"], settings={"staffFill": False})
    teacher.answer(admin.publish(name="报修", audience=["TEACHER"], settings={"onDemand": True}))
    page = visit(teacher, "/", PHONE)
    expect(listed_under(page, "待填写")).to_have_text(["教师问卷"])
    expect(listed_under(page, "需要时再填")).to_have_text(["报修"])
    expect(page.get_by_text("已填写")).to_have_count(0)

    page.get_by_text("代填", exact=True).click()
    assert_usable(page)
    page.get_by_role("link", name="晨检").click()
    page.get_by_role("dialog").get_by_role("button", name="示例甲").click()
    submit(page, "为示例甲提交")
    expect(page.get_by_role("link", name="代填下一位")).to_be_visible()

    page.goto(f"/admin/data/progress?form={check}")
    page.get_by_role("link", name="示例乙").click()
    submit(page, "为示例乙提交")
    assert {row["subjectId"] for row in admin.rows(check)} == {pupil.id for pupil in pupils}

    for query in ("", "?subjectId=999999"):
        page.goto(f"/f/u/{check}{query}")
        expect(page.get_by_text("这张表单不用你自己填")).to_be_visible()
        expect(page.get_by_role("button", name="提交")).to_have_count(0)
    press(page, "仍为我自己填写")
    expect(page.get_by_text("会记在你名下")).to_be_visible()
