from playwright.sync_api import expect

from tests.callers import ok
from tests.factories import field, options
from tests.web.designer.steps import labelled, paste
from tests.web.fill.steps import press
from tests.web.results.steps import dialog


def labels(spec):
    return [option["label"] for option in spec["options"]]


def test_lines_pasted_into_an_option_become_options(design):
    form = design(field("club", "radio", options=options("a", "b")))
    form.open("club")

    paste(labelled(form.editor, "选项 1"), " 围棋 \r\n\r\n合唱\tchoir\r\n围棋\r\n𠮷他\r\n")

    [club] = form.fields()
    assert labels(club) == ["围棋", "合唱", "𠮷他", "选项b"]
    assert club["options"][1]["value"] == "choir"


def test_options_keep_their_values_and_seats_through_editing_as_text_and_moving(design):
    form = design(field("club", "radio", options=options("a", "b", "c")))
    form.open("club")
    labelled(form.editor, "限制名额").check()
    form.fill(**{"选项 2 的名额": "16"})

    press(form.editor, "批量编辑")
    labelled(dialog(form.page), "每行一个选项").fill("选项b\n选项a")
    press(dialog(form.page), "使用这些选项")
    labelled(form.editor, "移动选项 1").press("ArrowDown")

    first, second = options("a", "b")
    assert form.fields()[0]["options"] == [first, second | {"quota": 16}]
    expect(form.phone.get_by_text("剩余 16 个名额")).to_be_visible()


def test_a_line_with_seats_keeps_them_when_it_is_reworded_unless_the_author_says_otherwise(design):
    seated = [option | {"quota": 16} for option in options("a", "b")]
    form = design(field("club", "radio", options=seated))
    form.open("club")

    press(form.editor, "批量编辑")
    labelled(dialog(form.page), "每行一个选项").fill("选项a（周三）\n足球")
    labelled(dialog(form.page), "“选项b”（16 个名额）").select_option("")
    press(dialog(form.page), "使用这些选项")

    first, second = form.fields()[0]["options"]
    assert first == seated[0] | {"label": "选项a（周三）"}
    assert second["value"] != "b"
    assert "quota" not in second

    paste(labelled(form.editor, "选项 1"), "合唱\n足球 ")
    expect(form.editor.get_by_text("有多个选项都叫“足球”")).to_be_visible()
    form.fill(**{"选项 2": "篮球"})
    expect(form.editor.get_by_text("有多个选项都叫")).to_be_hidden()
    assert form.fields()[0]["options"][0] == seated[0] | {"label": "合唱"}


def test_a_dictionary_is_picked_and_leaving_it_keeps_its_items(design, admin):
    ok(admin.post("admin/dicts", code="grades", name="年级", items=options("7", "8")))
    form = design(field("grade", "radio", options=options("a")))
    form.open("grade")

    labelled(form.editor, "选项来源").select_option(label="字典：年级")
    expect(form.phone.get_by_text("选项8")).to_be_visible()
    assert form.fields()[0]["options"] == "dict:grades"

    labelled(form.editor, "选项来源").select_option(label="自定义选项")
    expect(labelled(form.editor, "选项 2")).to_have_value("选项8")
    assert form.fields()[0]["options"] == options("7", "8")


def test_5000_options_in_a_form_of_200_fields_are_edited_with_few_of_them_drawn(design):
    many = [field(f"q{number}") for number in range(199)]
    form = design(field("town", "select", options=options("a")), *many)
    form.open("town")

    paste(labelled(form.editor, "选项 1"), "\n".join(f"乡镇{number}" for number in range(5000)))
    labelled(form.editor, "查找选项").fill("乡镇4321")
    form.fill(**{"选项 4322": "改了名"})
    labelled(form.editor, "查找选项").fill("")
    expect(form.editor.locator(".option-row")).to_have_count(50)
    labelled(form.page, "移动“q198”").press("ArrowUp")

    town, *others = form.fields()
    assert (len(labels(town)), labels(town)[4321]) == (5000, "改了名")
    assert [each["key"] for each in others[-2:]] == ["q198", "q197"]
    form.publish()


def test_levels_are_pasted_edited_and_offered_by_a_cascade_without_those_disabled(
    visit, design, admin, student
):
    page = visit(admin, "/admin/dicts")
    press(page.locator("#page-actions"), "新建字典")
    typed = {"名称": "地点", "代号": "places", "每行一个选项": "东区\t一号楼\n\t二号楼\n西区（停用）\t礼堂\n"}
    for label, text in typed.items():
        labelled(dialog(page), label).fill(text)
    expect(dialog(page).get_by_role("status")).to_contain_text("5 项 · 2 级")
    press(dialog(page), "创建")
    press(page, "选项 1 的下级")
    labelled(page, "停用选项 1").check()
    press(page, "添加选项")
    labelled(page, "选项 3").fill("三号楼")
    press(page, "保存")
    expect(page.get_by_text("未保存")).to_have_count(0)

    form = design(field("place", "cascade", options=options("a")))
    form.open("place")
    labelled(form.editor, "选项来源").select_option("dict:places")
    expect(form.editor).to_contain_text("东区 > 三号楼")
    [spec] = form.fields()

    admin.publish(spec, code="rooms")
    page = visit(student, "/f/rooms")
    levels = page.get_by_role("combobox")
    expect(levels.get_by_role("option")).to_have_text(["请选择", "东区"])
    levels.select_option(label="东区")
    expect(levels.last.get_by_role("option")).to_have_text(["请选择", "二号楼", "三号楼"])
