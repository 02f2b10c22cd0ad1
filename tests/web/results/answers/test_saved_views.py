from playwright.sync_api import expect

from identity.models.roles import Role
from tests.callers import ok
from tests.factories import field
from tests.web.fill.steps import assert_usable, lose_the_reply, press
from tests.web.pages import PHONE
from tests.web.results.steps import dialog, filter_by_choice, rows


def open_view(page, name):
    press(page, "常用视图")
    dialog(page).locator(".saved-views > li > :first-child").filter(has_text=name).click()


def test_a_view_is_saved_and_a_colleague_reads_its_rows_on_a_phone(
    visit, browser_errors, admin, person, survey
):
    admin.answer(survey, name="Ann", club="a", height=160, boards=True, hobby="x")
    admin.answer(survey, name="Bo", club="b")
    colleague = person(Role.TEACHER)
    ok(admin.share(survey, (colleague, "read")))
    browser_errors.allow("ERR_FAILED", "status of 400")
    page = visit(admin, f"/admin/data?form={survey}&show=$subject,club,name,height,boards,hobby")

    filter_by_choice(page, "社团", "选项a")
    press(page, "常用视图")
    press(page, "保存当前视图")
    page.get_by_label("视图名称").fill("a 社团")
    page.get_by_label("也给同事用").check()
    page.route("**/data/views?*", lose_the_reply, times=1)
    press(page, "保存")
    expect(dialog(page).get_by_role("alert")).to_contain_text("无法连接")
    press(page, "保存")
    expect(page.get_by_text("已保存为“a 社团”")).to_be_visible()

    phone = visit(colleague, f"/admin/data?form={survey}", PHONE)
    open_view(phone, "a 社团")
    expect(rows(phone)).to_have_count(1)
    shown = rows(phone).locator(".cell").filter(visible=True)
    expect(shown).to_have_text(["示例管理员", "Ann", "选项a", "160 cm", "是"])
    expect(rows(phone)).to_have_attribute("data-more", "还有 1 项")
    assert phone.locator(".answers").evaluate("table => table.scrollWidth <= table.clientWidth")
    assert_usable(phone)

    admin.republish(survey, field("name", label="姓名", searchable=True))
    phone.goto(f"/admin/data?form={survey}")
    open_view(phone, "a 社团")
    expect(dialog(phone)).to_contain_text("“社团”已不在表单中")
    press(phone, "打开并调整")
    expect(phone.get_by_role("button", name="清除筛选")).to_be_visible()
    expect(rows(phone)).to_have_count(0)
