"""Staff follow and decide requests in the console, and a gate keeper looks up who is away."""

from playwright.sync_api import expect

from identity.models.roles import Role
from tests.answers.requests import REASON, requests_at_each_stage
from tests.answers.wire import at, detail
from tests.callers import ok
from tests.web.fill.steps import assert_usable, lose_the_reply, press
from tests.web.pages import PHONE
from tests.web.results.steps import dialog, expect_column, filter_by_choice, open_answer, rows, start_filter


def tab(page, name):
    return page.locator(".statuses").get_by_role("button", name=name)


def test_requests_are_found_passed_on_and_decided_beside_an_answer_without_steps(
    visit, browser_errors, admin, person
):
    leave = requests_at_each_stage(admin, person)
    browser_errors.allow("ERR_FAILED", "status of 409")
    page = visit(admin, f"/admin/data?form={leave.form}&order=asc")

    expect_column(page, "审批状态", ["已提交", "待审批", "待审批", "已退回", "已通过", "已驳回"])
    expect_column(page, "等待谁处理", ["–", "示例班主任", "示例组长", "等提交人修改", "–", "–"])
    expect(tab(page, "无需审批")).to_contain_text("1")
    page.get_by_label("选择本页全部").check()
    press(page, "设置无需审批的答卷的状态")
    dialog(page).get_by_label("已完成").check()
    press(page, "保存")
    expect(rows(page).first).to_contain_text("已完成")

    tab(page, "待审批").click()
    press(start_filter(page, "等待时长"), "确定")
    filter_by_choice(page, "等待谁处理", "示例组长")
    page.reload()
    expect(page.locator(".chip strong")).to_have_text(["超过 1 天", "示例组长"])
    expect_column(page, "当前步骤", ["复审"])

    panel = open_answer(page)
    expect(panel.get_by_role("button", name="设置状态")).to_be_hidden()
    press(panel, "转交")
    dialog(page).get_by_role("searchbox").fill("管理员")
    dialog(page).get_by_role("button", name="示例管理员").click()
    page.route("**/answer/reassign?*", lose_the_reply, times=1)
    press(dialog(page), "转交")
    expect(panel.locator(".history > li").first).to_contain_text("复审")
    expect(panel.get_by_role("button", name="同意")).to_be_enabled()
    expect(panel.locator(".notice.warn")).to_have_count(0)
    waiting = page.locator("#sidebar .waiting-count")
    expect(waiting).to_have_text("1")
    panel.get_by_role("button", name="同意").dblclick()
    expect(panel.locator(".facts")).to_contain_text("已通过")
    expect(waiting).to_have_text("")
    press(panel, "驳回")
    dialog(page).get_by_role("textbox").fill("活动取消")
    press(dialog(page), "驳回")
    expect(panel.locator(".history .remark")).to_have_text(["活动取消"])
    made = [each["decision"] for each in detail(admin, leave.passed)["review"]["decisions"]]
    assert made == ["approve", "reassign", "approve", "reject"]

    page.goto(f"/admin/stats?form={leave.form}")
    page.locator(".figures").get_by_role("link", name="已退回").click()
    expect_column(page, "审批状态", ["已退回"])


def test_a_gate_keeper_keeps_a_link_to_those_who_are_away_today(visit, admin, person):
    leave, keeper = requests_at_each_stage(admin, person), person(Role.WORK_ACCOUNT)
    ok(admin.share(leave.form, (keeper, "read")))

    with at("2026-03-08T07:00"):
        page = visit(keeper, f"/admin/data?form={leave.form}", PHONE)
        press(page, "已通过，今日有效")
        expect(page.get_by_role("button", name="复制链接")).to_be_visible()
        expect(page.get_by_text("今天没有已通过的申请")).to_be_visible()
    with at("2026-03-09T07:00"):
        page = visit(keeper, page.url, PHONE)
        expect_column(page, "姓名", ["示例学生"])
        assert_usable(page)
        panel = open_answer(page)
        expect(panel.locator(".steps")).to_contain_text("示例组长")
        assert REASON not in page.content()
