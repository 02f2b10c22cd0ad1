"""Correcting answers and prefilling a form, on a phone."""

from playwright.sync_api import expect

from tests.callers import ok
from tests.factories import field
from tests.imports.sheets import workbook
from tests.web.fill.steps import press
from tests.web.importing.steps import choose, figures
from tests.web.pages import PHONE, accessibility_faults, scrolls_sideways

FIELDS = [field("address", label="住址"), field("phone", "phone", label="电话", sensitive=True)]


def test_a_correction_is_seen_before_it_is_made(visit, admin, student):
    form = admin.publish(*FIELDS, audience=["STUDENT"], settings={"oncePer": "subject"})
    student.answer(form, address="旧址", phone="13800000001")
    page = visit(admin, f"/admin/data?form={form}", PHONE)
    page.get_by_role("link", name="导入", exact=True).last.click()
    press(page, "更正答卷")
    expect(page.get_by_text("先导出答卷")).to_be_visible()

    choose(page, workbook([["姓名", "住址", "电话"], ["示例学生", "<b>新址</b>", None]]))
    press(page, "检查数据")
    expect(page.locator("[data-section=changed]")).to_contain_text("住址: 旧址 → <b>新址</b>")
    expect(figures(page)).to_have_text(["1", "0", "1", "0", "0"])
    page.get_by_label("清除这些内容").check()
    page.get_by_role("button", name="重新检查").click()
    expect(page.locator("[data-section=changed]")).to_contain_text("电话: 138****0001 → （空）")
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)
    page.get_by_role("button", name="导入 1 行").dblclick()

    expect(figures(page)).to_have_text(["0", "1", "0", "0"])
    assert [(row["values"], row["revision"]) for row in admin.rows(form)] == [({"address": "<b>新址</b>"}, 2)]


def test_rows_are_imported_compared_with_the_answers_and_removed(visit, admin, student):
    form = admin.publish(*FIELDS, audience=["STUDENT"])
    page = visit(admin, start := f"/admin/import?kind=prefill&form={form}", PHONE)
    choose(page, workbook([["姓名", "住址", "电话"], ["示例学生", "旧址", "13800000001"]]))
    press(page, "检查数据")
    expect(page.locator("[data-section=added]")).to_contain_text("住址: 旧址")
    press(page, "导入 1 行")
    expect(page.get_by_text("导入完成")).to_be_visible()
    answer = student.answer(form, address="新址", phone="13900000009")

    page.goto(f"/admin/data?form={form}")
    expect(page.get_by_text("住址; 电话")).to_be_attached()
    page.goto(f"/admin/data?form={form}&answer={answer}")
    expect(page.locator(".from-row del")).to_have_text(["旧址", "138****0001"])
    expect(page.locator(".from-row ins")).to_have_text(["新址", "139****0009"])

    page.goto(start)
    expect(page.get_by_text("已有 1 人的预填信息")).to_be_visible()
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)
    press(page, "删除预填信息")
    press(page.get_by_role("dialog"), "删除预填信息")
    expect(page.get_by_text("预填信息已删除")).to_be_visible()
    assert ok(admin.get("admin/data/prefill", formUuid=form))["count"] == 0
