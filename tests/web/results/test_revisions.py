"""Staff act on an answer as they saw it."""

from playwright.sync_api import expect

from tests.answers.wire import detail
from tests.callers import ok
from tests.web.fill.steps import assert_usable, box, lose_the_reply, press, text_of
from tests.web.pages import PHONE
from tests.web.results.steps import dialog, expect_column, open_answer, rows


def test_a_request_changed_meanwhile_is_shown_again_and_a_withdrawn_one_stays_in_the_bin(
    visit, browser_errors, admin, student
):
    browser_errors.allow("status of 404")
    form = admin.publish(settings={"allowEdit": True})
    answer = student.answer(form, note="半天")
    page = visit(admin, f"/admin/data?form={form}", PHONE)
    panel = open_answer(page)
    ok(student.post("answer/edit", answerId=answer, values={"note": "两周"}))

    press(panel, "设置状态")
    dialog(page).get_by_label("备注").fill("同意")
    press(page, "保存")

    expect(panel.get_by_role("alert")).to_contain_text("在你打开后有了改动")
    expect(box(panel, "note")).to_contain_text("两周")
    assert detail(admin, answer)["status"] == "pending"
    assert_usable(page)
    press(panel, "设置状态")
    expect(dialog(page).get_by_label("备注")).to_have_value("同意")

    ok(student.post("answer/withdraw", answerId=answer))
    press(page, "保存")
    expect(panel).to_contain_text("答卷不存在或已删除")
    expect(panel.get_by_role("button")).to_have_text(["重试", "×"])
    page.goto(f"/admin/data?form={form}&bin=1")
    expect(rows(page)).to_contain_text("已撤回")
    expect(page.get_by_role("checkbox")).to_have_count(0)


def test_a_change_whose_reply_was_lost_is_no_error_when_sent_again(visit, browser_errors, admin, student):
    form = admin.publish()
    answer = student.answer(form, note="半天")
    browser_errors.allow("ERR_FAILED", "status of 409")
    page = visit(admin, f"/admin/data?form={form}")
    panel = open_answer(page)

    def save_twice(call):
        page.route(f"**/data/{call}?*", lose_the_reply, times=1)
        press(page, "保存")
        expect(dialog(page)).to_contain_text("无法连接")
        press(page, "保存")
        expect(page.get_by_role("dialog")).to_have_count(1)

    panel.get_by_role("button", name="设置状态").dblclick()
    dialog(page).get_by_label("已完成").check()
    save_twice("batch")
    expect(panel.locator(".facts")).to_contain_text("已完成")
    expect(panel.get_by_role("alert")).to_have_count(0)
    press(panel, "编辑")
    text_of(dialog(page), "note").fill("一天")
    save_twice("edit")
    expect_column(page, "note", ["一天"])
    assert len(ok(admin.get("admin/data/log", answerId=answer))) == 3

    page.route("**/data/batch?*", lose_the_reply, times=1)
    for expected in ("无法连接", "已处理 1 份"):
        press(panel, "删除")
        press(dialog(page), "删除")
        expect(page.locator(".fc-toast").last).to_contain_text(expected)
    expect(page.get_by_role("dialog")).to_have_count(0)
