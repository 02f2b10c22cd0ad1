import pytest
from playwright.sync_api import expect

from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import field, options
from tests.web.designer.steps import labelled
from tests.web.fill.steps import press
from tests.web.results.steps import dialog


@pytest.fixture
def grades(admin):
    ok(admin.post("admin/dicts", code="grades", name="年级", items=options("7", "8")))
    return [
        admin.publish(field("grade", "select", options="dict:grades"), name=name) for name in ("请假", "报修")
    ]


def rename_first_item(page):
    labelled(page, "选项 1").fill("初一")
    press(page, "保存")


def test_a_dialog_asks_before_it_loses_what_was_typed(visit, admin):
    page = visit(admin, "/admin/dicts")
    dialogs, name = page.get_by_role("dialog"), labelled(page, "名称")
    press(page.locator("#page-actions"), "新建字典")
    page.mouse.click(5, 5)
    expect(dialogs).to_have_count(0)
    press(page.locator("#page-actions"), "新建字典")
    name.fill("校区")

    for dismiss in (
        lambda: page.mouse.click(5, 5),
        lambda: name.press("Escape"),
        lambda: press(dialogs, "关闭"),
    ):
        dismiss()
        expect(page.get_by_role("button", name="继续编辑")).to_be_focused()
        page.keyboard.press("Escape")
        expect(dialogs).to_have_count(1)
        expect(name).to_have_value("校区")

    page.mouse.dblclick(5, 5)
    press(page, "放弃")
    expect(dialogs).to_have_count(0)


def test_a_dictionary_is_made_from_columns_of_a_sheet_and_changed_though_replies_are_lost(
    visit, admin, browser_errors
):
    browser_errors.allow("net::ERR_FAILED", "status of 409")
    page = visit(admin, "/admin/dicts")

    def press_and_lose_the_reply(within, button):
        page.route("**/api/form/admin/dicts**", lambda route: (route.fetch(), route.abort()), times=1)
        with page.expect_event("requestfailed"):
            press(within, button)

    press(page.locator("#page-actions"), "新建字典")
    for label, text in {"名称": "校区", "代号": "sites", "每行一个选项": "东区\teast\n西区\twest\n"}.items():
        labelled(dialog(page), label).fill(text)
    press_and_lose_the_reply(dialog(page), "创建")
    expect(dialog(page).get_by_role("alert")).not_to_be_empty()
    press(dialog(page), "创建")

    expect(page.get_by_text("还没有表单使用它")).to_be_visible()
    assert ok(admin.get("admin/dicts/sites"))["items"] == [
        {"value": "east", "label": "东区"},
        {"value": "west", "label": "西区"},
    ]

    labelled(page, "选项 1").fill("东校区")
    press_and_lose_the_reply(page, "保存")
    labelled(page, "选项 1").fill("东区")
    expect(page.get_by_text("未保存")).to_be_visible()
    press(page, "保存")

    expect(page.get_by_text("未保存")).to_have_count(0)
    assert ok(admin.get("admin/dicts/sites"))["items"][0]["label"] == "东区"


def test_a_change_reaches_the_forms_when_they_are_published_again(visit, admin, grades):
    page = visit(admin, "/admin/dicts")
    rename_first_item(page)
    expect(page.get_by_text("仍是旧选项")).to_have_count(2)

    press(page, "重新发布这 2 张表单")
    expect(dialog(page).get_by_role("listitem")).to_contain_text(["初一", "初一"])
    press(dialog(page), "发布")

    expect(page.get_by_text("仍是旧选项")).to_have_count(0)
    for form in grades:
        [grade] = ok(admin.get("resolve", formUuid=form))["groups"][0]["fields"]
        assert grade["options"][0] == {"value": "7", "label": "初一"}


def test_a_form_that_someone_else_manages_is_left_out(visit, admin, person, teacher, grades):
    manager = {"userId": teacher.id, "access": "manage"}
    ok(admin.call("PUT", f"admin/forms/{grades[0]}/shares", {"items": [manager]}))
    page = visit(person(Role.TEACHER, modules=[Module.DICTS, Module.FORMS]), "/admin/dicts")
    rename_first_item(page)

    press(page, "重新发布这 2 张表单")
    expect(dialog(page).get_by_text("只有负责人才能发布")).to_have_count(1)
    press(dialog(page), "发布")

    expect(page.get_by_text("仍是旧选项")).to_have_count(1)


def test_one_who_only_keeps_dictionaries_is_told_whom_to_ask(visit, person, grades):
    page = visit(person(Role.TEACHER, modules=[Module.DICTS]), "/admin/dicts")

    rename_first_item(page)

    expect(page.get_by_text("请有表单权限的同事")).to_be_visible()
    expect(page.get_by_role("button", name="重新发布")).to_have_count(0)


def test_a_colleagues_change_is_not_overwritten_unasked(visit, admin, grades, browser_errors):
    browser_errors.allow("status of 409")
    page = visit(admin, "/admin/dicts")
    labelled(page, "选项 1").wait_for()
    ok(admin.call("PUT", "admin/dicts/grades", {"items": options("9")}))

    rename_first_item(page)
    press(dialog(page), "取消")

    expect(labelled(page, "选项 1")).to_have_value("初一")
    assert ok(admin.get("admin/dicts/grades"))["items"] == options("9")
