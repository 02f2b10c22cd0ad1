"""From the super admin's share to the bureau leader's return of a school's answer."""

import pytest
from playwright.sync_api import expect

from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import SchoolFactory, field
from tests.project.bureau.conftest import share
from tests.web.fill.steps import assert_usable, press
from tests.web.pages import PHONE
from tests.web.results.steps import (
    dialog,
    downloaded,
    expect_column,
    filter_by_choice,
    first_sheet,
    open_answer,
    open_tab,
)


def test_a_bureau_leader_gets_two_schools_and_returns_an_answer(visit, person):
    root = person(super_admin=True)
    root.person.memberships.all().delete()  # so that their login starts on the platform
    leader = person(Role.BUREAU, school=SchoolFactory(name="示例教育局"), name="示例局长")
    schools = [SchoolFactory(name=f"示例{name}校") for name in "甲乙丙"]
    admins = [person(Role.SCHOOL_ADMIN, school=each, modules=Module) for each in schools]
    form = root.publish(field("note"), name="安全自查", audience=["TEACHER"], settings={"oncePer": "school"})
    answers = [admin.answer(form, note="无隐患") for admin in admins]

    page = visit(root, f"/admin/data?form={form}")
    open_tab(page, "共享")
    page.get_by_label("添加教育局领导").fill("局长")
    page.get_by_role("button", name="示例局长").click()
    for name in ("示例甲校", "示例乙校"):
        dialog(page).get_by_label(name).check()
    press(dialog(page), "确定")
    page.get_by_label("示例局长的权限").select_option("handle")
    press(page, "保存")
    expect(page.locator(".readers")).to_contain_text("教育局的示例局长")

    page = visit(leader, f"/admin/data?form={form}")
    expect_column(page, "学校", ["示例乙校", "示例甲校"])
    press(page, "导出")
    assert len(first_sheet(downloaded(page, "下载"))) == 1 + 2
    filter_by_choice(page, "学校", "示例甲校")
    expect_column(page, "学校", ["示例甲校"])
    panel = open_answer(page)
    page.set_viewport_size(PHONE["viewport"])
    press(panel, "退回")
    dialog(page).get_by_role("textbox").fill("请附照片")
    assert_usable(page)
    press(dialog(page), "退回")

    expect(page.locator(".drawer .facts")).to_contain_text("已退回")
    assert ok(admins[0].get("answer/detail", answerId=answers[0]))["remark"] == "请附照片"


@pytest.fixture
def schools_request(super_admin, admin, person):
    leader = person(Role.BUREAU, school=SchoolFactory(name="示例教育局"))
    form = super_admin.publish(field("note"), school=0, settings={"oncePer": "school"})
    ok(share(super_admin, form, leader, "handle", [admin.school_id]))
    steps = [{"name": "教育局审核", "by": {"people": [leader.id]}}]
    ok(super_admin.change(form, settings={"oncePer": "school", "steps": steps}))
    answer = admin.answer(form, note="无隐患")
    return leader, form, answer


def test_a_schools_request_names_the_school_and_comes_back_to_its_home(visit, admin, schools_request):
    leader, _form, answer = schools_request

    page = visit(leader, f"/requests/{answer}", PHONE)
    expect(page.locator(".facts dt")).to_contain_text(["学校", "提交人", "提交时间"])
    expect(page.get_by_text("关于谁")).to_have_count(0)

    ok(leader.post("answer/decide", answerId=answer, revision=1, decision="return", comment="请附照片"))
    expect(visit(admin, "/admin/", PHONE).locator(".to-do")).to_contain_text("已退回")


def test_a_return_on_a_closed_form_whose_steps_were_removed(
    visit, super_admin, admin, schools_request, browser_errors
):
    browser_errors.allow("status of 409")  # the page asks the closed form for its seats
    leader, form, answer = schools_request
    ok(leader.post("answer/decide", answerId=answer, revision=1, decision="return", comment="请附照片"))
    ok(super_admin.change(form, settings={"oncePer": "school", "steps": []}))
    ok(super_admin.call("POST", f"admin/forms/{form}/disable?schId=0"))

    page = visit(admin, f"/a/{answer}", PHONE)
    expect(page.get_by_role("textbox")).to_have_value("无隐患")
    expect(page.get_by_role("button", name="撤回")).to_have_count(0)

    page = visit(leader, f"/admin/stats?form={form}")
    expect(page.get_by_label("状态", exact=True).locator("option").first).to_contain_text("退回")
