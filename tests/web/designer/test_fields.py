from playwright.sync_api import expect

from forms_app.fields.palette import palette
from tests.factories import field, options
from tests.web.designer.steps import labelled
from tests.web.fill.steps import press
from tests.web.results.steps import dialog

PLACES_OF_SETTINGS = "(editor) => [...editor.querySelectorAll('[data-path]')].map((box) => box.dataset.path)"


def test_every_type_can_be_added_has_a_control_for_each_setting_and_publishes_as_it_starts(design):
    form, types, offered = design(), palette(), []
    for entry in form.page.locator(".palette-entry").all():
        entry.click()
        offered.append(set(form.editor.evaluate(PLACES_OF_SETTINGS)))

    added = [each["type"] for each in form.fields()]
    assert sorted(added) == sorted(types)
    for name, controls in zip(added, offered, strict=True):
        useless = {"default"} if types[name]["identifies"] else set()
        useless |= set() if types[name]["operators"] else {"searchable"}
        useless |= {"prefill"} if types[name]["isList"] or types[name]["formulaType"] == "opaque" else set()
        assert set(types[name]["settings"]) - controls <= useless, name
    expect(form.phone.locator("[data-key]:not([data-key] *)")).to_have_count(len(types))
    form.publish()


def test_settings_are_stored_as_their_own_kinds_however_they_are_typed(design):
    form = design(field("n", "number"), field("d", "date"), field("u", "upload"))

    form.open("n", more=True)
    form.fill(最小值="０", 最大值="2。5", 小数位数="1", 单位="米")
    for flag in ("必填", "敏感信息", "用于筛选和统计"):
        labelled(form.editor, flag).check()
    press(form.editor, "设置默认值")
    dialog(form.page).get_by_role("textbox").fill("0")
    press(dialog(form.page), "保存")
    form.open("d")
    form.fill(最早="2027-01-01")
    form.open("u")
    form.fill(**{"文件类型": "pdf，*.docx", "单个文件上限（MB）": "1.5"})

    flags = {"required": True, "sensitive": True, "searchable": True}
    assert form.fields() == [
        field("n", "number", min=0, max=2.5, decimals=1, unit="米", default=0, **flags),
        field("d", "date", min="2027-01-01"),
        field("u", "upload", accept=[".pdf", ".docx"], maxSize=1536 * 1024),
    ]


def test_a_table_gets_columns_and_a_cascade_its_levels(design):
    form = design()

    form.add("表格")
    press(form.editor, "添加一列")
    column = form.editor.locator("details.column[open]")
    labelled(column, "题型").select_option(label="数字")
    labelled(column, "题目").fill("年龄")
    press(column, "上移")
    form.add("级联选择")
    form.fill(选项="初一\t1班\n初一 > 2班\n初二")

    table, cascade = form.fields()
    assert [(each["type"], each["label"]) for each in table["columns"]] == [
        ("number", "年龄"),
        ("text", "单行文本"),
    ]
    levels = {top["label"]: [each["label"] for each in top.get("children", [])] for top in cascade["options"]}
    assert levels == {"初一": ["1班", "2班"], "初二": []}


def test_conditions_are_built_from_earlier_questions_and_work_in_the_preview(design):
    form = design(field("club", "radio", options=options("a", "b")), field("age", "number"), field("why"))
    form.open("why", more=True)

    press(form.editor, "添加条件")
    labelled(form.editor, "比较方式").select_option(label="大于")
    form.editor.locator(".operand").get_by_role("textbox").fill("12")
    press(form.editor, "添加条件")
    labelled(form.editor, "依据的题目").last.select_option(label="club")
    form.editor.locator(".operand select").select_option(label="选项b")
    labelled(form.editor, "条件的组合方式").select_option("any")
    form.open("club")
    form.fill(字段标识="team")
    form.page.keyboard.press("Tab")

    assert form.fields()[2]["showIf"] == {
        "any": [{"field": "age", "op": "gt", "value": 12}, {"field": "team", "op": "eq", "value": "b"}]
    }
    expect(form.phone.locator("[data-key=team]")).to_be_visible()
    expect(form.phone.locator("[data-key=why]")).to_be_hidden()
    form.phone.get_by_text("选项b").click()
    expect(form.phone.locator("[data-key=why]")).to_be_visible()


def test_a_fault_is_shown_at_its_control_and_keeps_the_form_from_being_published(design, browser_errors):
    browser_errors.allow("status of 400")
    form = design(field("a"), field("b"))
    form.open("b", more=True)
    form.fill(格式校验="(")
    form.open("a")

    form.start_publishing()
    expect(labelled(form.editor, "格式校验")).to_be_focused()
    expect(labelled(form.editor, "格式校验")).to_have_attribute("aria-invalid", "true")
    expect(form.state).to_have_text("未保存")

    form.fill(格式校验="[0-9]+")
    assert form.fields()[1]["pattern"] == "[0-9]+"
    expect(form.page.locator(".faulty")).to_have_count(0)


def test_a_question_moved_above_the_one_it_depends_on_says_so(design, browser_errors):
    browser_errors.allow("status of 400")
    form = design(field("a"), field("b", showIf={"all": [{"field": "a", "op": "filled"}]}))

    labelled(form.page, "移动“b”").press("ArrowUp")
    press(form.page, "去修正")

    expect(form.editor.locator("[data-path=showIf] > .problem")).not_to_be_empty()
    press(form.editor, "删除条件")
    assert form.fields() == [field("b"), field("a")]
