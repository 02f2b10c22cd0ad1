"""From a teacher's sheet of marks to a parent's phone, and back to who has looked."""

from playwright.sync_api import expect

from forms_app.models import Form
from tests.callers import ok
from tests.imports.form_import.marks import SHEET, make_class
from tests.imports.sheets import hiding
from tests.notifications.families import from_now
from tests.web.fill.steps import press
from tests.web.importing.steps import choose
from tests.web.pages import PHONE, accessibility_faults, scrolls_sideways


def test_a_teacher_publishes_marks_and_sees_who_has_looked(visit, person, browser_errors):
    browser_errors.allow("ERR_FAILED")
    our = make_class(person)
    page = visit(our.teacher, "/admin/forms", PHONE)
    page.get_by_role("link", name="发布成绩").click()
    choose(page, hiding("I", [SHEET[0], [*SHEET[1], "上次"], [*SHEET[2], 59], *SHEET[3:]]), "期中.xlsx")
    expect(page.get_by_label("上次")).not_to_be_checked()
    expect(page.locator("p.hint", has_text="上次")).to_contain_text("隐藏")
    expect(page.get_by_role("button", name="发布并获取链接")).to_be_disabled()
    page.get_by_label("第 5 行是谁的？").select_option(label="示例同 · 000103")
    page.get_by_label("第 6 行是谁的？").select_option(label="示例同 · 000104")
    page.get_by_label("名次").uncheck()
    expect(page.get_by_role("columnheader", name="名次")).to_have_count(0)
    expect(page.get_by_text("4 行已对应到学生")).to_be_visible()
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)

    page.route("**/from-marks?*", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_role("button", name="发布并获取链接").dblclick()
    page.get_by_role("dialog").get_by_role("button", name="发布").click()
    expect(page.get_by_text("不确定是否已发布")).to_be_visible()
    expect(page.get_by_label("语文")).to_be_disabled()
    assert Form.objects.count() == 1
    press(page, "发布并获取链接")
    link = page.get_by_label("查询链接").input_value()
    form = Form.objects.get()

    phone = visit(our.mother, "/", PHONE)
    expect(phone.get_by_text("示甲：待查看")).to_be_visible()
    phone.goto(link)
    expect(phone.locator(".looked-up").nth(0).locator("dd")).to_have_text(["90", "81", "85.33", "继续努力"])
    expect(phone.locator(".looked-up").nth(1).locator("dd")).to_have_text(["缺考", "70.5", "—", "继续努力"])
    expect(phone.get_by_text("这里没有示例戊的记录")).to_be_visible()
    assert (accessibility_faults(phone), scrolls_sideways(phone)) == ([], False)

    page.locator("#form-tabs").get_by_role("link", name="进度").click()
    expect(page.locator(".names")).to_have_text(["示例同000103示例同000104", "示甲000101示例乙000102"])
    press(page, "提醒未查看的家庭")
    page.get_by_role("dialog").get_by_role("button", name="提醒").click()
    expect(page.get_by_text("提醒已发出")).to_be_visible()

    page.goto(f"/admin/import?kind=update&form={form.uuid.hex}")
    expect(page.get_by_text("已有数据的学生会被更正")).to_be_visible()
    expect(page.get_by_role("button", name="预填信息")).to_have_count(0)

    ok(our.teacher.change(form.uuid.hex, settings=form.settings | {"closesAt": from_now(hours=-1)}))
    phone.reload()
    expect(phone.get_by_text("查询已于")).to_be_visible()
    expect(phone.locator(".looked-up")).to_have_count(0)
