from playwright.sync_api import expect

from tests.factories import field
from tests.web.designer.steps import labelled
from tests.web.fill.steps import press

TOP = {"x": 60, "y": 4}


def keys_by_group(form):
    return [[each["key"] for each in group["fields"]] for group in form.saved()["groups"]]


def test_arrow_keys_move_a_question_through_its_group_and_into_the_next(design, abc):
    form = design(groups=[{"key": "one", "fields": abc[:2]}, {"key": "two", "fields": abc[2:]}])
    labelled(form.page, "移动“甲”").focus()

    form.page.keyboard.press("ArrowDown")
    expect(form.page.get_by_text("“甲”已移到第 2 位。")).to_be_attached()
    assert keys_by_group(form) == [["b", "a"], ["c"]]

    form.page.keyboard.press("ArrowDown")
    assert keys_by_group(form) == [["b"], ["a", "c"]]
    expect(labelled(form.page, "移动“甲”")).to_be_focused()


def test_questions_groups_and_palette_entries_are_dragged_into_place(design, abc):
    form = design(*abc)

    form.block("丙").drag_to(form.block("甲"), target_position=TOP)
    form.expect_questions("丙", "甲", "乙")
    form.page.get_by_role("button", name="日期", exact=True).drag_to(form.block("甲"), target_position=TOP)
    form.expect_questions("丙", "日期", "甲", "乙")
    press(form.page, "添加分组")
    form.open("第 2 部分")
    form.block("第 2 部分").drag_to(form.block("内容"), target_position=TOP)

    assert [group["title"] for group in form.saved()["groups"]] == ["第 2 部分", "内容"]
    assert [each["type"] for each in form.fields()] == ["text", "date", "text", "text"]


def test_undo_takes_back_a_deletion_with_its_conditions_and_a_run_of_typing_as_one(design):
    shown_if = {"all": [{"field": "a", "op": "filled"}]}
    form = design(field("a", label="甲"), field("b", label="乙", showIf=shown_if))
    before = form.fields()
    form.open("甲")
    labelled(form.editor, "题目").press_sequentially("123")
    press(form.editor, "删除题目")
    assert form.fields() == [field("b", label="乙")]

    form.page.keyboard.press("Control+z")
    press(form.page, "撤销")
    assert form.fields() == before

    press(form.page, "重做")
    press(form.page, "重做")
    form.expect_questions("乙")


def test_a_copy_gets_a_key_of_its_own_and_a_new_kind_of_value_does_too(design):
    form = design(field("a", label="甲", required=True))
    form.open("甲")

    labelled(form.editor, "题型").select_option(label="多行文本")
    press(form.editor, "复制题目")
    labelled(form.editor, "题型").select_option(label="数字")

    original, copy = form.fields()
    assert original == field("a", "textarea", label="甲", required=True)
    assert (copy["type"], copy["label"], copy["required"]) == ("number", "甲", True)
    assert copy["key"].startswith("number_")
