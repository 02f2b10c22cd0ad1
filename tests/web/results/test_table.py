from playwright.sync_api import expect

from tests.answers.wire import act
from tests.callers import ok
from tests.factories import field, options
from tests.web.fill.steps import assert_usable, press
from tests.web.pages import PHONE
from tests.web.results.steps import (
    dialog,
    downloaded,
    expect_column,
    filter_by_choice,
    first_sheet,
    open_tab,
    rows,
    start_filter,
)


def test_filters_narrow_the_table_and_live_in_the_address(visit, admin, student, survey):
    student.answer(survey, name="Ann", club="a", height=0, boards=False)
    student.answer(survey, name="anton", club="b", height=150.5, boards=True)
    student.answer(survey, name="Bo", club="c", height=170, boards=False)
    admin.answer(survey, name="Cy", club="a")
    page = visit(admin, "/admin/data")
    page.get_by_role("link", name="社团报名", exact=True).click()
    open_tab(page, "答卷")
    expect_column(page, "身高", ["–", "170 cm", "150.5 cm", "0 cm"])
    assert_usable(page)

    filter_by_choice(page, "社团", "选项a", "选项b")
    expect_column(page, "姓名", ["Cy", "anton", "Ann"])
    start_filter(page, "提交人").get_by_role("searchbox").fill("示例学生")
    dialog(page).get_by_role("button", name="示例学生").click()
    start_filter(page, "姓名").get_by_role("textbox").fill(" AN ")
    page.keyboard.press("Enter")
    expect_column(page, "姓名", ["anton", "Ann"])
    editor = start_filter(page, "身高")
    press(editor, "确定")
    expect(editor.get_by_role("alert")).to_have_text("请至少填写一端。")
    editor.get_by_label("到", exact=True).fill("0")
    press(editor, "确定")
    filter_by_choice(page, "住校", "否")
    expect_column(page, "姓名", ["Ann"])

    shared = visit(admin, page.url, size=PHONE)
    expect(shared.locator(".chip strong")).to_have_text(
        ["选项a / 选项b", "示例学生", "以“AN”开头", "≤ 0", "否"]
    )
    expect_column(shared, "姓名", ["Ann"])
    assert_usable(shared)

    page.go_back()
    page.go_back()
    expect_column(page, "姓名", ["anton", "Ann"])
    page.get_by_role("button", name="已完成").click()
    expect(page.get_by_text("没有符合条件的答卷")).to_be_visible()
    press(page.locator(".state"), "清除筛选")
    expect(rows(page)).to_have_count(4)


def test_a_damaged_link_says_so_and_never_shows_everything(visit, browser_errors, admin, survey):
    admin.answer(survey, name="Ann")
    browser_errors.allow("status of 400", "status of 404")
    page = visit(admin, f"/admin/data?form={'0' * 32}")
    expect(page.get_by_text("表单不存在")).to_be_visible()

    for filters in ('[{"field":"club","op":"eq"', "[null]", '[{"field":"gone","op":"eq","value":1}]'):
        page.goto(f"/admin/data?form={survey}&filters={filters}")
        expect(page.get_by_text("筛选条件不可用")).to_be_visible()
    press(page, "清除筛选")

    expect_column(page, "姓名", ["Ann"])


def test_pages_and_columns_survive_a_reload_and_old_rows_keep_their_labels(visit, admin, survey):
    for number in range(21):
        admin.answer(survey, name=f"n{number}", club="a")
    admin.republish(survey, field("club", "select", label="社团", options=[{"value": "a", "label": "新名"}]))
    admin.answer(survey, club="a")
    page = visit(admin, f"/admin/data?form={survey}")
    expect_column(page, "社团", ["新名"] + ["选项a"] * 19)

    press(page, "显示列")
    dialog(page).get_by_role("checkbox", name="姓名 已移除").check()
    press(page, "确定")
    press(page, "下一页")
    expect_column(page, "姓名", ["n1", "n0"])
    page.reload()
    expect_column(page, "姓名", ["n1", "n0"])

    page.get_by_label("选择本页全部").check()
    press(page, "删除")
    press(dialog(page), "删除")
    expect(rows(page)).to_have_count(20)
    page.get_by_label("排序").select_option(label="最早在前")
    expect(rows(page).first).to_contain_text("n2")


def test_a_batch_tells_what_became_of_each_row_and_the_bin_gives_them_back(visit, admin, survey):
    first, _second = (admin.answer(survey, name=name) for name in ("Ann", "Bo"))
    page = visit(admin, f"/admin/data?form={survey}")
    page.get_by_label("选择本页全部").check()
    ok(act(admin, "delete", first))

    press(page, "设置状态")
    dialog(page).get_by_label("已驳回").check()
    dialog(page).get_by_label("备注").fill("请补材料")
    press(page, "保存")

    expect(dialog(page).get_by_role("heading")).to_have_text("成功 1 份，失败 1 份")
    expect(dialog(page).locator("tbody tr").first).to_contain_text("00001答卷不存在或已删除")
    page.keyboard.press("Escape")
    expect_column(page, "状态", ["已驳回"])
    press(page, "回收站")
    expect_column(page, "姓名", ["Ann"])
    rows(page).get_by_role("checkbox").check()
    press(page, "恢复")
    expect(page.get_by_text("回收站是空的")).to_be_visible()
    assert [(item["status"], item["remark"]) for item in admin.rows(survey)] == [
        ("pending", ""),
        ("rejected", "请补材料"),
    ]


def test_the_table_is_headed_as_the_export_and_a_phone_finds_the_number_that_it_shows(visit, admin):
    form = admin.publish(field("state", label="状态"), field("a", label="电话"), field("b", label="电话 "))
    admin.answer(form, state="Ann")
    admin.answer(form, state="Bo")
    page = visit(admin, f"/admin/data?form={form}", PHONE)
    expect(page.get_by_role("button", name="回收站")).to_be_in_viewport(ratio=1)

    press(page, "显示列")
    press(page, "全选")
    press(page, "确定")
    start_filter(page, "答卷编号").get_by_role("textbox").fill(
        rows(page).last.get_by_role("link").inner_text()
    )
    page.keyboard.press("Enter")
    expect_column(page, "状态 (内容)", ["Ann"])

    press(page, "导出")
    press(page, "与表格一致")
    exported = first_sheet(downloaded(page, "下载"))[0]
    plain = {"填写对象": "姓名", "填写对象班级": "班级", "填写对象年级": "年级", "填写对象学工号": "学工号"}
    shown = page.locator(".answers thead th").all_text_contents()
    assert sorted(shown) == sorted(plain.get(heading, heading) for heading in exported)


def test_a_teacher_is_told_why_they_see_only_their_own(visit, admin, teacher, survey):
    admin.answer(survey, name="Ann")
    teacher.answer(survey, name="Bo")

    page = visit(teacher, f"/admin/data?form={survey}", language="en")

    expect(page.get_by_text("You see only answers that you sent")).to_be_visible()
    expect_column(page, "姓名", ["Bo"])


def test_two_hundred_fields_and_five_thousand_options_are_drawn_a_part_at_a_time(visit, admin):
    town = field("town", "select", options=options(*map(str, range(5000))), searchable=True)
    form = admin.publish(town, *(field(f"f{number}") for number in range(199)))
    admin.answer(form, town="4999")
    admin.answer(form, town="7")
    page = visit(admin, f"/admin/data?form={form}")
    expect(page.get_by_role("columnheader")).to_have_count(5 + 15)

    editor = start_filter(page, "town")
    expect(editor.get_by_role("checkbox")).to_have_count(50)
    editor.get_by_role("searchbox").fill("4999")
    editor.get_by_label("选项4999").check()
    press(editor, "确定")
    expect_column(page, "town", ["选项4999"])

    open_tab(page, "报告")
    expect(page.locator(".bar")).to_have_count(12)
    expect(page.locator(".bar").first).to_contain_text("选项4999")
