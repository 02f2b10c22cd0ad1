"""A request, as its family follows it."""

from types import SimpleNamespace

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from identity.models.roles import Role
from tests.callers import ok
from tests.factories import field
from tests.notifications.families import from_now, guard
from tests.web.fill.steps import assert_usable, attach, box, come_back_to, picture, press, submit, text_of
from tests.web.pages import PHONE


@pytest.fixture
def leave(admin, person, student):
    mother, wang = person(Role.PARENT, name="示例妈妈"), person(Role.TEACHER, name="示例王老师")
    guard(mother, student)
    steps = [
        {"name": "班主任", "by": {"people": [wang.id]}},
        {"name": "年级组长", "by": "gradeHead", "if": '{reason} = "远行"'},
    ]
    settings = {"guardiansFill": True, "guardiansSee": True, "oncePer": "subject", "steps": steps}
    questions = [field("day", "date"), field("reason"), field("proof", "image")]
    form = admin.publish(*questions, name="请假", audience=["STUDENT"], settings=settings)

    def decide(decision, comment=""):
        [item] = admin.rows(form)
        about = {key: item[key] for key in ("answerId", "revision")}
        ok(wang.post("answer/decide", **about, decision=decision, comment=comment))

    def change(**more):
        ok(admin.change(form, settings=settings | more))

    return SimpleNamespace(form=form, mother=mother, wang=wang, decide=decide, change=change)


def test_a_request_is_returned_corrected_after_closing_and_shown_at_the_gate(
    visit, leave, student, browser_errors
):
    page = visit(leave.mother, f"/f/u/{leave.form}", PHONE)
    expect(page.get_by_text("需审批：班主任 → 年级组长（视情况）")).to_be_visible()
    box(page, "day").locator("input").fill(timezone.localdate().isoformat())
    text_of(page, "reason").fill("发烧")
    submit(page, "为示例学生提交")
    expect(page.get_by_text("已送交示例王老师（班主任）")).to_be_visible()

    leave.decide("return", "请附就诊证明")
    leave.change(closesAt=from_now(days=-1))
    page.reload()
    page.get_by_role("link", name="去修改").click()
    expect(page.locator(".form-heading")).to_contain_text("请附就诊证明")
    assert_usable(page)
    pupils = visit(student, page.url, PHONE)
    expect(pupils.locator(".progress")).to_contain_text("请附就诊证明")
    expect(pupils.locator("#app").get_by_role("button")).to_have_count(0)
    press(page, "重新提交")
    expect(page.get_by_role("alert").first).to_contain_text("内容没有改动")
    attach(page, "proof", picture())
    press(page, "重新提交")
    expect(page.locator("[aria-current=step]")).to_contain_text("等待示例王老师处理")
    expect(page.locator(".progress")).not_to_contain_text("年级组长")

    leave.decide("approve", "好好休息")
    come_back_to(pupils)
    pupils.get_by_role("link", name="出校门时出示").click()
    verdict = pupils.locator(".gate-verdict")
    expect(verdict).to_contain_text("今日有效")
    expect(pupils.locator(".gate")).to_contain_text("示例王老师")
    expect(pupils.locator(".gate")).not_to_contain_text("发烧")
    assert_usable(pupils)
    browser_errors.allow("ERR_FAILED")
    pupils.route("**/answer/gate?*", lambda route: route.abort(), times=1)
    come_back_to(pupils)
    expect(verdict).to_contain_text("无法核验")
    leave.decide("reject", "家长取消了")
    come_back_to(pupils)
    expect(verdict).to_contain_text("已被驳回")


def test_a_correction_and_a_withdrawal_that_meet_a_decision(visit, leave, student, browser_errors):
    browser_errors.allow("status of 409")
    leave.change(allowEdit=True)
    answer = student.answer(leave.form, reason="发烧")
    page = visit(student, f"/a/{answer}", PHONE)
    press(page, "修改答卷")
    text_of(page, "reason").fill("发烧三天")

    leave.decide("return", "请写明体温")
    press(page, "重新提交")
    expect(page.locator(".form-heading")).to_contain_text("在此期间，示例王老师已退回")
    expect(text_of(page, "reason")).to_have_value("发烧三天")
    press(page, "重新提交")
    press(page, "修改答卷")
    text_of(page, "reason").fill("发烧三天，39 度")
    other_tab = visit(student, page.url, PHONE)
    press(other_tab, "撤回")

    leave.decide("approve")
    other_tab.get_by_role("dialog").get_by_role("button", name="撤回").click()
    expect(other_tab.locator(".form-heading")).to_contain_text("示例王老师已同意。这份申请已不能撤回")
    press(page, "重新提交")
    expect(page.locator(".form-heading")).to_contain_text("在此期间，示例王老师已同意")
    page.reload()
    expect(box(page, "reason").last).to_contain_text("39 度")
    visit(leave.wang, page.url, PHONE).wait_for_url(f"**/requests/{answer}")
