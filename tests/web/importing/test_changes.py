"""A corrected class list: who is affected, and what the admin decides."""

import pytest
from playwright.sync_api import expect

from identity.actions.classes import move_pupils
from tests.imports.importers.people.school import SCHOOL, numbered, places
from tests.imports.sheets import checked, imported, started, uploaded, workbook
from tests.web.fill.steps import press
from tests.web.importing.steps import downloaded
from tests.web.pages import PHONE, accessibility_faults, scrolls_sideways

HEADER = ["学号", "姓名", "班级"]


def section(page, key):
    return page.locator(f'[data-section="{key}"]')


def test_a_rename_is_confirmed_and_a_leaver_ticked_on_a_phone(visit, admin, school):
    imported(admin, "people", SCHOOL)
    rows = [HEADER, ["S0001", "示例新", "一(2)班"], ["S0003", "示例丙", "一年级1班"], ["合计", "2人"]]
    job = uploaded(admin, "people", workbook(rows, 补充=[HEADER, ["S0004", "<b>示例丁</b>", "一(2)班"]]))
    page = visit(admin, f"/admin/import?id={job['id']}", size=PHONE)
    page.get_by_role("group", name="同时读取这些工作表").get_by_label("补充").check()
    press(page, "检查数据")
    expect(page.get_by_text("S0001 是“示例甲”")).to_be_visible()
    expect(section(page, "moved")).to_contain_text("示例丙 (S0003)班级：一(2)班 → 一(1)班")
    expect(section(page, "new")).to_contain_text("<b>示例丁</b>")
    expect(section(page, "closingRows")).to_contain_text("合计")
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)

    section(page, "left").get_by_label("示例乙").check()
    section(page, "renames").get_by_label("示例甲").check()
    expect(page.get_by_role("button", name="导入")).to_have_count(0)
    press(page, "按所选重新检查")
    expect(section(page, "renamed")).to_contain_text("示例甲 → 示例新")
    page.reload()
    expect(section(page, "left").get_by_label("示例乙")).to_be_checked()
    press(page, "导入 3 行")
    expect(page.get_by_role("dialog")).to_contain_text("示例乙 (S0002)")
    press(page.get_by_role("dialog"), "导入并移出本校")

    expect(page.get_by_text("1 名学生已离校")).to_be_visible()
    assert places(school) == {
        "S0001": ("示例新", "一(2)班"),
        "S0003": ("示例丙", "一(1)班"),
        "S0004": ("<b>示例丁</b>", "一(2)班"),
    }


def test_a_preview_that_has_gone_stale_is_shown_again(visit, admin, school):
    imported(admin, "people", SCHOOL)
    job = checked(admin, uploaded(admin, "people", SCHOOL))
    page = visit(admin, f"/admin/import?id={job['id']}")
    expect(page.get_by_role("button", name="导入 4 行")).to_be_visible()
    move_pupils(admin.viewer, [numbered(school)["S0003"].user_id], None)

    press(page, "导入 4 行")

    expect(page.get_by_role("alert")).to_contain_text("请重新查看")
    expect(section(page, "moved")).to_contain_text("示例丙")
    assert places(school)["S0003"] == ("示例丙",)


@pytest.mark.parametrize("pressed", ["重新选择文件", "导入 4 行"])
def test_a_stale_tab_finds_the_finished_import_and_its_passwords(
    visit, admin, school, browser_errors, pressed
):
    browser_errors.allow("409")
    job = checked(admin, uploaded(admin, "people", SCHOOL))
    page = visit(admin, f"/admin/import?id={job['id']}")
    expect(page.get_by_role("button", name=pressed)).to_be_visible()
    started(admin, job)

    press(page, pressed)

    assert len(downloaded(page, "下载初始密码")[1]) == 1 + len(numbered(school))
