from playwright.sync_api import expect

from identity.models.roles import Module, Role
from tests.callers import ok
from tests.notifications.families import from_now, seat
from tests.web.pages import PHONE


def test_a_class_teacher_goes_from_the_home_to_who_is_missing_and_finds_her_forms(visit, admin, person):
    teacher, pupils = person(Role.TEACHER, modules=[Module.DATA]), [person(Role.STUDENT) for _ in range(3)]
    seat("一班", *pupils[:2], teacher=teacher)
    daily = admin.publish(
        name="晨检", audience=["STUDENT"], settings={"oncePer": "day", "teachersSeeClass": True}
    )
    admin.publish(name="教师体检", audience=["TEACHER"], settings={"closesAt": from_now(days=3)})
    repairs = admin.publish(name="报修", settings={"onDemand": True})
    ok(admin.share(repairs, (teacher, "read")))
    for pupil in (pupils[0], pupils[2]):
        pupil.answer(daily)
        pupil.answer(repairs)
    page = visit(teacher, "/admin/", PHONE)

    expect(page.get_by_role("region", name="等我处理").locator("strong")).to_have_text(["教师体检"])
    expect(page.locator(".collections .name")).to_have_text(["晨检", "报修"])
    expect(page.locator(".turnout")).to_have_text(["1 / 2已填写 · 我的班级", "2 份答卷"])
    expect(page.get_by_role("button", name="新建表单")).to_have_count(0)
    page.get_by_role("link", name="晨检").click()
    expect(page.get_by_text(pupils[1].person.name)).to_be_visible()

    page.goto("/admin/forms")
    expect(page.locator(".row-title")).to_have_text(["报修", "教师体检", "晨检"])
    page.get_by_label("只看我的").check()
    expect(page.locator(".turnout > strong")).to_have_text(["2 份答卷", "1 / 2"])
    page.reload()
    expect(page.locator(".row-title")).to_have_text(["报修", "晨检"])
    expect(page.get_by_role("link", name="编辑")).to_have_count(0)
    page.get_by_role("link", name="报修").click()
    page.wait_for_url(f"**/admin/data?form={repairs}*")
