"""Sharing a form, and what the console shows to each kind of person."""

import pytest
from playwright.sync_api import expect

from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import field
from tests.web.designer.steps import add_colleague, labelled
from tests.web.fill.steps import press
from tests.web.results.steps import card, dialog, open_tab, tabs


@pytest.fixture
def staff(person):
    return [person(Role.TEACHER, name=f"示例同事{letter}") for letter in "甲乙丙"]


def share(caller, form, *shares):
    items = [{"userId": holder.id, "access": access} for holder, access in shares]
    ok(caller.call("PUT", f"admin/forms/{form}/shares", {"items": items}))


def shares_of(caller, form):
    return {item["name"]: item["access"] for item in ok(caller.get(f"admin/forms/{form}/shares"))["items"]}


def test_shares_outlive_a_colleagues_save_and_a_lost_reply(visit, admin, staff, student, browser_errors):
    browser_errors.allow("status of 409", "net::ERR_FAILED")
    form = admin.publish(name="请假")
    share(admin, form, (staff[0], "read"))
    page = visit(admin, "/admin/forms")
    labelled(page, "“请假”的更多操作").click()
    page.get_by_role("link", name="共享给同事").click()
    labelled(page, "添加同事").fill(student.person.name)
    expect(page.get_by_text("没有找到这位教职工。")).to_be_visible()
    add_colleague(page, "示例同事乙", "仅统计")
    expect(page.get_by_text("看不到姓名和单份答卷")).to_be_visible()
    labelled(page, "移除 示例同事甲").dblclick()

    share(admin, form, (staff[0], "read"), (staff[2], "handle"))
    press(page, "保存")
    expect(card(page, "共享给同事").get_by_role("alert")).to_contain_text("刚才有人修改了共享设置")
    expect(page.locator(".shares strong")).to_have_text(["示例同事丙", "示例同事乙"])

    page.route("**/shares?*", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "保存")
    expect(card(page, "共享给同事").get_by_role("alert")).to_contain_text("服务器")
    labelled(page, "示例同事乙的权限").select_option(label="可管理")
    page.get_by_role("button", name="保存").dblclick()

    expect(page.locator(".readers")).to_contain_text("示例同事乙")
    assert shares_of(admin, form) == {"示例同事乙": "manage", "示例同事丙": "handle"}


def test_the_last_manager_is_warned_and_an_admin_names_the_next(visit, admin, staff, browser_errors):
    browser_errors.allow("status of 403")
    admin.publish(name="别的表单")
    form = admin.publish(name="请假")
    share(admin, form, (staff[0], "manage"))
    page = visit(staff[0], "/admin/forms")
    expect(page.locator(".row-title")).to_have_text(["请假"])
    expect(page.get_by_role("button", name="新建表单")).to_have_count(0)
    page.get_by_role("link", name="编辑").click()
    open_tab(page, "共享")
    press(page, "移除 示例同事甲")

    press(page, "保存")
    expect(dialog(page)).to_contain_text("放弃自己对这张表单的权限")
    expect(dialog(page)).to_contain_text("将没有负责人")
    assert shares_of(admin, form) == {"示例同事甲": "manage"}
    press(dialog(page), "仍然保存")
    page.wait_for_url("/")

    page = visit(admin, "/admin/forms")
    page.get_by_role("link", name="查看这些表单").click()
    expect(page.locator(".row-title")).to_have_text(["请假"])
    page.get_by_role("link", name="指定负责人").click()
    add_colleague(page, "示例同事乙")
    page.get_by_role("link", name="返回表单列表").click()
    press(dialog(page), "保存")
    expect(page.get_by_text("负责人：示例同事乙")).to_be_visible()
    expect(page.get_by_text("已没有负责人")).to_be_hidden()
    assert shares_of(admin, form) == {"示例同事乙": "manage"}


def test_another_author_only_looks_and_is_told_who_manages_it(visit, admin, staff, person):
    form = admin.publish(field("a", label="事由"), name="请假")
    share(admin, form, (staff[0], "manage"))
    page = visit(person(Role.TEACHER, modules=[Module.FORMS]), "/admin/forms")

    labelled(page, "“请假”的更多操作").click()
    expect(page.locator(".row-actions :is(a, button)")).to_have_text(
        ["链接", "查看", "复制表单", "下载表单定义"]
    )
    page.get_by_role("link", name="查看", exact=True).click()

    expect(page.get_by_text("它的负责人是示例同事甲")).to_be_visible()
    expect(page.frame_locator(".preview iframe").get_by_text("事由")).to_be_visible()
    expect(page.get_by_role("button", name="发布")).to_have_count(0)
    expect(tabs(page)).to_have_text(["题目", "共享"])
    open_tab(page, "共享")
    expect(page.locator(".readers")).to_contain_text("示例同事甲")
    expect(card(page, "共享给同事")).to_have_count(0)


def test_a_manager_who_is_replaced_while_typing_keeps_the_text(visit, admin, staff, person, browser_errors):
    browser_errors.allow("status of 403")
    author, form = person(Role.TEACHER, modules=[Module.FORMS]), admin.publish()
    share(admin, form, (author, "manage"))
    page = visit(author, f"/admin/forms/{form}")
    name = labelled(page, "表单名称")
    expect(name).to_be_visible()
    share(admin, form, (staff[0], "manage"))

    name.fill("新名字")
    expect(page.locator(".alerts")).to_contain_text("负责人")
    expect(page.locator(".save-state")).to_have_text("未保存")

    share(admin, form, (author, "manage"))
    press(page, "重试")
    expect(page.locator(".save-state")).to_have_text("已保存")
    assert ok(admin.get(f"admin/forms/{form}"))["name"] == "新名字"
