"""A form from a table or an XLSForm."""

from playwright.sync_api import expect

from forms_app.models import Form
from tests.imports.form_import.files import YES_NO, ask, rows_of, workbook
from tests.web.fill.steps import press
from tests.web.importing.steps import choose
from tests.web.pages import accessibility_faults

ROWS = [
    ["姓名*", "性别", "年级", "家长电话", "爱好", "序号"],
    ["示例甲", "男", 7, 13800000000, "围棋、合唱", 1],
    ["示例乙", "女", 8, 13800000001, "合唱", 2],
    ["示例丙", "男", 7, 13800000002, "足球、围棋", 3],
]


def test_a_table_becomes_a_form_and_its_rows_the_answers(visit, admin, browser_errors):
    browser_errors.allow("status of 409")
    admin.publish(code="taken")
    page = visit(admin, "/admin/forms")
    page.get_by_role("link", name="从表格导入").click()
    choose(page, workbook(说明=[["请填写下一页"]], 报名=ROWS), "社团报名.xlsx")
    page.get_by_label("工作表").select_option("报名")
    page.get_by_text("高级").click()
    page.get_by_label("代号").fill("taken")
    page.get_by_text("高级").click()
    page.get_by_label("C 年级").select_option("radio")
    page.get_by_label("F 序号").select_option("")
    expect(page.locator("select.unread")).to_have_count(1)
    assert accessibility_faults(page) == []

    press(page, "生成草稿")
    expect(page.get_by_label("代号")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("代号").fill("clubs")
    press(page, "生成草稿")
    press(page, "发布，并把各行导入为答卷")
    press(page, "发布")
    press(page, "检查数据")
    press(page, "导入 3 行")

    expect(page.get_by_text("导入完成")).to_be_visible()
    form = Form.objects.get(code="clubs", name="社团报名")
    assert [each["type"] for each in form.groups[0]["fields"]] == [
        "text",
        "radio",
        "radio",
        "phone",
        "multiselect",
    ]
    assert [row["values"]["column_c"] for row in admin.rows(form.uuid.hex)] == ["7", "8", "7"]


def test_an_xlsform_shows_what_it_loses_in_the_language_that_is_chosen(visit, admin):
    survey = [
        {
            "type": "select_one yn",
            "name": "ill",
            "label::English (en)": "Ill?",
            "label::中文 (zh)": "生病了吗",
        },
        ask("text", "what", relevant="${ill} = 'yes'", required="yes"),
        ask("geopoint", "where"),
    ]
    page = visit(admin, "/admin/import?kind=form", language="en")
    choose(page, workbook(survey=rows_of(survey), choices=rows_of(YES_NO)), "health.xlsx")
    expect(page.get_by_text("Ill?")).to_be_visible()
    expect(page.get_by_text("no field type is like “geopoint”")).to_be_visible()

    page.get_by_label("Language").select_option("中文 (zh)")
    expect(page.get_by_text("生病了吗")).to_be_visible()
    assert accessibility_faults(page) == []
    press(page, "Make the draft")
    page.get_by_role("link", name="Open it in the designer").click()

    expect(page.get_by_text("生病了吗").first).to_be_visible()
