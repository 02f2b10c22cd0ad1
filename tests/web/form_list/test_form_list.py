import json

import pytest
from playwright.sync_api import expect

from tests.callers import ok
from tests.factories import field, options
from tests.web.designer.steps import Design, labelled, start_from
from tests.web.fill.steps import press
from tests.web.results.steps import dialog, downloaded


def expect_forms(page, *names):
    expect(page.locator(".row-title")).to_have_text(list(names))


def give_file(page, content):
    labelled(dialog(page), "文件").set_input_files({"name": "a.json", "mimeType": "", "buffer": content})
    press(dialog(page), "创建")


def test_search_and_status_narrow_the_list_and_outlive_a_reload(visit, admin):
    admin.publish(name="请假")
    ok(admin.post(f"admin/forms/{admin.publish(name='请假（旧）')}/disable"))
    admin.publish(name="报修")
    page = visit(admin, "/admin/forms")

    page.get_by_role("searchbox").fill("请假")
    expect_forms(page, "请假（旧）", "请假")
    press(page, "已停用")
    expect_forms(page, "请假（旧）")
    page.reload()
    expect_forms(page, "请假（旧）")
    press(page, "草稿")
    page.get_by_role("link", name="查看全部表单").click()
    expect(page.locator(".row-title")).to_have_count(3)


def test_a_deleted_form_comes_back_from_the_bin(visit, admin):
    admin.publish(name="请假")
    page = visit(admin, "/admin/forms")

    labelled(page, "“请假”的更多操作").click()
    press(page, "删除")
    press(dialog(page), "删除")
    expect(page.get_by_text("还没有表单")).to_be_visible()
    press(page, "回收站")
    press(page, "恢复")

    expect(page.get_by_text("“请假”已恢复。")).to_be_visible()
    assert ok(admin.get("admin/forms"))["total"] == 1


def test_a_restore_offers_another_code_and_the_list_shows_the_published_audience(
    visit, admin, browser_errors
):
    browser_errors.allow("status of 409", "status of 404", "ERR_FAILED")
    form = admin.publish(name="旧请假", code="leave", audience=["STUDENT"])
    ok(admin.change(form, audience=["PARENT"]))
    ok(admin.call("DELETE", f"admin/forms/{form}"))
    admin.publish(name="新请假", code="leave")
    page = visit(admin, "/admin/forms?status=bin")

    press(page, "恢复")
    page.route("**/restore*", lambda route: (route.fetch(), route.abort()), times=1)
    press(dialog(page), "恢复")
    expect(dialog(page).get_by_role("alert")).not_to_be_empty()
    press(dialog(page), "恢复")
    expect(page.get_by_text("“旧请假”已恢复。")).to_be_visible()
    press(page, "全部")

    cells = page.get_by_role("row").filter(has_text="旧请假").get_by_role("cell")
    expect(cells.nth(2)).to_have_text("学生再次发布后：家长")


def test_every_template_opens_and_publishes_though_its_code_is_in_use(visit, admin):
    templates = ok(admin.get("admin/forms/templates"))["items"]
    page = visit(admin, "/admin/")
    for template in templates:
        admin.publish(code=template["code"])
        page.goto("/admin/forms")
        start_from(page, template["name"])
        press(dialog(page), "创建")
        form = Design(page, admin)
        expect(form.phone.get_by_role("heading", name=template["name"])).to_be_visible()
        form.publish()
    assert len(templates) >= 6


def test_a_definition_file_takes_a_form_and_its_dictionary_to_another_school(visit, admin, other_admin):
    ok(admin.post("admin/dicts", code="grades", name="年级", items=options("7")))
    fields = [field("grade", "select", options="dict:grades")]
    admin.publish(*fields, name="请假")
    page = visit(admin, "/admin/forms")
    labelled(page, "“请假”的更多操作").click()
    definition = downloaded(page, "下载表单定义")

    page = visit(other_admin, "/admin/forms")
    start_from(page, "导入表单定义")
    give_file(page, b"\xef\xbb\xbf" + definition)

    assert Design(page, other_admin).fields() == fields
    assert ok(other_admin.get("admin/dicts/grades"))["items"] == options("7")


@pytest.mark.parametrize("content", [b"PK\x03\x04\xff", b"null", json.dumps({"name": "x"}).encode()])
def test_another_kind_of_file_is_refused_with_advice(visit, admin, content):
    page = visit(admin, "/admin/forms")
    start_from(page, "导入表单定义")

    give_file(page, content)

    expect(dialog(page).locator(".problem:not(:empty)")).to_contain_text("下载表单定义")


def test_a_platform_form_is_only_viewed_and_copied(visit, admin, super_admin):
    uuid = super_admin.publish(field("a"), school=0, name="全区调查")
    page = visit(admin, f"/admin/forms/{uuid}")
    expect(page.get_by_text("这是平台提供的表单")).to_be_visible()
    expect(page.get_by_role("button", name="发布")).to_have_count(0)

    press(page, "复制表单")
    with page.expect_navigation():
        press(dialog(page), "创建")

    copy = Design(page, admin).saved()
    assert (copy["name"], copy["schId"]) == ("全区调查（副本）", admin.school_id)
