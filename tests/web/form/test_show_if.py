from playwright.sync_api import expect

from tests.factories import field
from tests.web.fill.steps import assert_usable, box, press, submit, text_of, values_of
from tests.web.pages import PHONE


def test_pages_follow_the_logic_and_an_error_turns_back_to_its_page(visit, admin, student, browser_errors):
    browser_errors.allow("status of 400", "ERR_FAILED")
    if_boarding = {"all": [{"field": "boards", "op": "eq", "value": True}]}
    groups = [
        {"key": "one", "fields": [field("boards", "switch", required=True), field("phone", "phone")]},
        {"key": "two", "showIf": if_boarding, "fields": [field("room", required=True)]},
        {"key": "three", "fields": [field("bed", required=True, showIf=if_boarding), field("last")]},
    ]
    form = admin.publish(groups=groups, settings={"paged": True}, code="paged")
    page = visit(student, "/f/paged", PHONE)
    page.route("**/answer/check", lambda route: route.abort())  # a check that fails holds nobody up

    press(page, "下一页")
    expect(box(page, "boards")).to_contain_text("请填写此项")
    page.get_by_label("是").check()
    text_of(page, "phone").fill("1")
    press(page, "下一页")
    expect(page.get_by_text("第 2 页，共 3 页")).to_be_visible()
    text_of(page, "room").fill("201")
    assert_usable(page)

    press(page, "上一页")
    page.get_by_label("否").check()
    press(page, "下一页")
    expect(page.get_by_text("第 2 页，共 2 页")).to_be_visible()
    expect(box(page, "bed")).to_be_hidden()
    press(page, "提交")
    expect(text_of(page, "phone")).to_be_focused()

    text_of(page, "phone").fill("13800138000")
    press(page, "下一页")
    submit(page)
    assert values_of(admin, form) == [{"boards": False, "phone": "13800138000"}]
