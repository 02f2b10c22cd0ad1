from datetime import timedelta

import pytest
from django.templatetags.static import static
from django.utils import timezone
from playwright.sync_api import expect

from identity.models import ClassMember, SchoolClass
from identity.models.roles import Role
from tests.answers.wire import at
from tests.factories import field
from tests.notifications.families import reminded_of, seat
from tests.web.fill.steps import assert_usable, press
from tests.web.pages import PHONE, log_in
from tests.web.results.steps import (
    card,
    dialog,
    downloaded,
    expect_column,
    first_sheet,
    open_answer,
    open_tab,
    rows,
)


@pytest.fixture
def pupils(school, person, teacher):
    """Two in the teacher's class, and one in another."""
    first, second = (SchoolClass.objects.create(school=school, name=name) for name in ("1班", "2班"))
    ClassMember.objects.create(school_class=first, person=teacher.person, teaches=True)
    seats = {"示例甲": first, "示例乙": first, "示例丙": second}
    callers = [person(Role.STUDENT, name=name) for name in seats]
    for caller, school_class in zip(callers, seats.values(), strict=True):
        ClassMember.objects.create(school_class=school_class, person=caller.person)
    return callers


def test_a_class_teacher_sees_who_is_missing_in_their_class_and_reminds_them(visit, admin, teacher, pupils):
    settings = {"teachersSeeClass": True, "oncePer": "subject"}
    form = admin.publish(audience=["STUDENT"], name="研学回执", settings=settings)
    pupils[0].answer(form)
    page = visit(teacher, f"/admin/data/progress?form={form}", size=PHONE)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    expect(card(page, "各班进度").get_by_role("listitem")).to_have_text(["1班1 / 250%"])
    expect(card(page, "未填写").get_by_role("listitem")).to_have_text(["示例乙"])
    assert_usable(page)

    press(page, "复制名单发群")
    expect(page.get_by_text("已复制")).to_be_visible()
    heading, names, link = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert (heading, names) == ("以下 1 人尚未填写《研学回执》：", "1班：示例乙")
    assert link.endswith(f"/f/u/{form}")
    assert ["示例乙" in row for row in first_sheet(downloaded(page, "导出"))] == [False, True]

    for outcome in ("本次提醒 1 人", "今天已提醒过 1 人"):
        press(page, "提醒未填写的人")
        press(page, "发送提醒")
        expect(dialog(page)).to_contain_text(outcome)
        page.keyboard.press("Escape")


def test_a_daily_form_is_followed_day_by_day_and_class_by_class(visit, admin, pupils):
    form = admin.publish(audience=["STUDENT"], settings={"oncePer": "day"})
    pupils[0].answer(form)
    page = visit(admin, f"/admin/data/progress?form={form}")
    missing = card(page, "未填写").get_by_role("listitem")
    expect(missing).to_have_text(["示例乙", "示例丙"])

    page.get_by_role("link", name="1班").click()
    expect(missing).to_have_text(["示例乙"])
    page.get_by_label("周期", exact=True).fill("2020-01-02")
    expect(missing).to_have_count(2)
    expect(page.get_by_role("button", name="提醒未填写的人")).to_be_hidden()
    press(page, "回到当前")
    expect(missing).to_have_text(["示例乙"])


def test_the_super_admin_follows_a_platform_form_school_by_school(
    visit, super_admin, school, other_school, person, pupils
):
    form = super_admin.publish(audience=["STUDENT"], school=0, settings={"oncePer": "subject"})
    pupils[0].answer(form, note="甲")
    person(Role.STUDENT, school=other_school).answer(form, note="乙")
    page = visit(super_admin, "/admin/stats")
    switch = "url => import(url).then(({ api }) => api.post('me/school', { schId: 0 }))"
    page.evaluate(switch, static("web/lib/api.js"))
    page.goto(f"/admin/data?form={form}")
    expect_column(page, "学校", [other_school.name, school.name])
    page.get_by_role("link", name="进度").click()

    expect(page.get_by_role("link", name=other_school.name)).to_contain_text("1 / 1")
    assert len(first_sheet(downloaded(page, "导出所有学校的答卷"))) == 1 + 2
    page.get_by_role("link", name=school.name).click()
    expect(card(page, "未填写").get_by_role("listitem")).to_have_text(["示例乙", "示例丙"])


def test_an_anonymous_form_shows_answers_in_fives_and_no_name_class_or_hour(visit, admin, person, pupils):
    form = admin.publish(
        field("note"), audience=["STUDENT"], settings={"anonymous": True, "oncePer": "subject"}
    )
    pupils[0].answer(form, note="很好")
    page = visit(admin, f"/admin/data?form={form}")
    expect(page.get_by_text("每满 5 份")).to_be_visible()
    expect(page.get_by_text("暂时没有可显示的答卷")).to_be_visible()
    more = [person(Role.STUDENT) for _ in range(7)]
    seat("3班", *more[:5])
    for pupil in more[:4]:
        pupil.answer(form, note="很好")
    press(page, "刷新")
    expect(page.get_by_role("columnheader")).to_have_text(["答卷编号", "状态", "提交时间", "note"])

    for part in (rows(page).first, open_answer(page)):
        expect(part).to_contain_text("很好")
        expect(part).not_to_contain_text("示例甲")
        expect(part).not_to_contain_text("00:00")
    page.keyboard.press("Escape")
    press(page, "筛选")
    expect(dialog(page).locator(".fc-option")).to_have_text(["提交时间", "答卷编号"])
    page.keyboard.press("Escape")
    open_tab(page, "进度")
    expect(card(page, "各班进度").get_by_role("listitem")).to_have_text(["3班4 / 580%", "其他人员1 / 520%"])
    expect(card(page, "未填写")).to_have_count(0)
    press(page, "提醒未填写的人")
    press(page, "发送提醒")
    expect(dialog(page).get_by_role("heading")).to_have_text("提醒已发出")


def test_remind_is_about_the_class_and_the_day_on_screen(visit, admin, pupils, browser_errors):
    form = admin.publish(audience=["STUDENT"], settings={"oncePer": "day"})
    pupils[2].answer(form)
    page = visit(admin, f"/admin/data/progress?form={form}")
    button, missing = page.get_by_role("button", name="提醒未填写的人"), card(page, "未填写")
    page.get_by_role("link", name="2班").click()
    expect(missing).to_contain_text("全部填写完毕")
    expect(button).to_be_hidden()
    ClassMember.objects.filter(person=pupils[1].person).update(
        school_class=SchoolClass.objects.get(name="2班")
    )

    page.get_by_role("link", name="1班").click()
    expect(missing.get_by_role("listitem")).to_have_text(["示例甲"])
    button.click()
    expect(dialog(page)).to_contain_text(f"只提醒1班。 周期：{timezone.localdate()}。")
    press(page, "发送提醒")
    expect(dialog(page)).to_contain_text("本次提醒 1 人")
    assert [reminded_of(pupil) for pupil in pupils] == [["示例甲"], [], []]
    page.keyboard.press("Escape")

    browser_errors.allow("status of 409")
    tomorrow = timezone.localdate() + timedelta(days=1)
    with at(f"{tomorrow}T00:01"):
        log_in(page, admin)
        button.click()
        press(page, "发送提醒")
        expect(page.get_by_text("只有当前周期")).to_be_visible()
        expect(page.get_by_label("周期", exact=True)).to_have_value(str(tomorrow))
    page.get_by_label("周期", exact=True).fill("2999-01-02")
    expect(page.get_by_role("button", name="回到当前")).to_be_visible()
    expect(button).to_be_hidden()


def test_a_leave_form_has_nobody_missing(visit, admin, pupils):
    roster = {"classes": [SchoolClass.objects.get(name="1班").id.hex]}
    form = admin.publish(audience=["STUDENT"], settings={"onDemand": True, "roster": roster})
    pupils[0].answer(form)
    pupils[0].answer(form)
    page = visit(admin, f"/admin/data/progress?form={form}")

    expect(page.get_by_text("因此没有未填名单")).to_be_visible()
    expect(page.locator(".figure strong")).to_have_text(["1", "2"])
    expect(card(page, "未填写")).to_have_count(0)
    expect(page.get_by_role("button", name="提醒未填写的人")).to_be_hidden()
