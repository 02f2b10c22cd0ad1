"""Teaching feedback, from the pupil's phone to the ranking and a teacher's own totals."""

from playwright.sync_api import expect

from identity.models.roles import Role
from tests.answers.reports.ratings.steps import all_rate, close
from tests.notifications.families import guard
from tests.web.fill.steps import (
    assert_usable,
    box,
    cut_off_after,
    expect_receipt,
    expect_saved_to_account,
    press,
    text_of,
)
from tests.web.pages import PHONE


def give(page, stars):
    box(page, "stars").locator(".fc-star").nth(stars - 1).click()


def test_a_pupil_goes_through_their_teachers_and_never_rates_the_wrong_one(
    visit, admin, staff, feedback, browser_errors
):
    browser_errors.allow("ERR_FAILED", "status of 409")
    form = feedback(anonymous=True)
    page = visit(staff.pupils[0], "/", PHONE)
    page.get_by_role("link", name="还有 2 位老师待评").click()
    expect(page.get_by_text("正在评价：李老师（语文）")).to_be_visible()
    assert_usable(page)
    text_of(page, "note").fill("语文课")
    page.get_by_role("link", name="王校长（数学）").click()
    expect(page.get_by_text("正在评价：王校长（数学）")).to_be_visible()
    expect(text_of(page, "note")).to_have_value("")
    give(page, 2)
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    give(other_tab, 1)

    cut_off_after(page, "answer/submit")
    press(page, "提交对王校长的评价")
    expect(page.get_by_text("正在重新连接")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.unroute_all(behavior="wait")
    page.reload()
    press(other_tab, "提交对王校长的评价")

    expect(other_tab.get_by_text("这位教师已经评过了")).to_be_visible()
    page.get_by_role("link", name="下一位：李老师（语文）").click()
    expect(text_of(page, "note")).to_have_value("语文课")
    give(page, 5)
    page.get_by_role("button", name="提交对李老师的评价").dblclick()
    expect_receipt(page)
    close(admin, form)
    assert {item["targetName"]: item["values"] for item in admin.rows(form)} == {
        "王校长": {"stars": 2},
        "李老师": {"stars": 5, "note": "语文课"},
    }


def test_the_report_ranks_the_teachers_and_a_teacher_finds_her_own_totals(visit, admin, staff, feedback):
    form = feedback(anonymous=True, targetsSee=True)
    all_rate(staff.pupils, form, staff.li, 3, "悄悄话")
    all_rate(staff.pupils[:5], form, staff.wang, 4)
    close(admin, form)

    report = visit(admin, f"/admin/stats?form={form}", PHONE)
    teacher = visit(staff.li, "/", PHONE)
    teacher.locator("section", has_text="我的评教结果").get_by_role("link").click()

    ranked = report.get_by_role("region", name="教师排名").get_by_role("listitem")
    expect(ranked).to_have_text(["1王校长 数学、物理4.005 份", "2李老师 语文3.006 份"])
    expect(teacher.locator(".own-total p")).to_have_text(["3.006 份的平均分"])
    assert "悄悄话" not in teacher.content()
    assert_usable(teacher)
    assert_usable(report)


def test_a_parent_keeps_a_draft_for_each_child_and_teacher(visit, admin, staff, feedback, person):
    first, second = staff.pupils[0], staff.lone
    guard(mother := person(Role.PARENT), first, second)
    form = feedback(guardiansFill=True)
    page = visit(mother, f"/f/u/{form}?subjectId={second.id}", PHONE)
    expect(page.get_by_text("正在评价：王校长（物理）")).to_be_visible()
    text_of(page, "note").fill("物理课")
    expect_saved_to_account(page)

    press(page, first.person.name)
    expect(page.get_by_text("正在评价：李老师（语文）")).to_be_visible()
    page.get_by_role("link", name="王校长（数学）").click()
    expect(page.get_by_text("正在评价：王校长（数学）")).to_be_visible()
    expect(text_of(page, "note")).to_have_value("")
    press(page, second.person.name)
    expect(text_of(page, "note")).to_have_value("物理课")
    press(page, "提交对王校长的评价")

    expect(page.get_by_role("link", name=first.person.name)).to_be_visible()
    assert [(item["subjectId"], item["targetSubject"]) for item in admin.rows(form)] == [(second.id, "物理")]
