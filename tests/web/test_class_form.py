"""A teacher with no school-wide right makes forms for her own class, on her phone."""

import json
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from identity.models import ClassMember, Guardianship, SchoolClass
from identity.models.roles import Module, Role
from tests.callers import ok
from tests.imports.form_import.files import workbook
from tests.web.designer.steps import Design, add_colleague, labelled, start_from
from tests.web.fill.steps import assert_usable, box, press, submit, text_of
from tests.web.importing.steps import choose
from tests.web.pages import PHONE
from tests.web.results.steps import card, dialog, expect_column, open_tab

CONSENT = "研学活动家长知情同意书"


@pytest.fixture
def teacher(person):
    return person(Role.TEACHER, name="示例班主任", modules=[Module.CLASS_FORMS])


@pytest.fixture
def school_class(school, person):
    def make(name, *teachers, pupils=()):
        row = SchoolClass.objects.create(school=school, name=name)
        members = [person(Role.STUDENT, name=pupil) for pupil in pupils]
        for member in (*teachers, *members):
            ClassMember.objects.create(school_class=row, person=member.person, teaches=member in teachers)
        return SimpleNamespace(id=row.id.hex, pupils=members)

    return make


def sign(page):
    page.get_by_label("不参加", exact=True).check()
    text_of(page, "guardianName").fill("示例家长")
    text_of(page, "phone").fill("13800000000")
    press(box(page, "signature"), "点击签名")
    dialog(page).get_by_role("textbox").fill("示例家长")
    press(page, "确认签名")
    expect(box(page, "signature").get_by_role("img")).to_be_visible()
    submit(page, "为示例甲提交")


def test_she_collects_a_consent_and_shares_it_with_one_colleague(
    visit, live_server, settings, school, person, teacher, school_class
):
    settings.BASE_URL = live_server.url
    colleague, parent = person(Role.TEACHER, name="示例同事"), person(Role.PARENT)
    bystander = person(Role.TEACHER, modules=[Module.CLASS_FORMS, Module.DATA])
    mine = school_class("初一(1)班", teacher, bystander, pupils=["示例甲", "示例乙"])
    school_class("初一(2)班", pupils=["示例丙"])
    Guardianship.objects.create(school=school, guardian=parent.person, pupil=mine.pupils[0].person)
    page = visit(teacher, "/admin/forms", PHONE)

    asked = start_from(page, CONSENT)
    expect(asked.get_by_role("group", name="发给我的班级").locator("label")).to_have_text(["初一(1)班"])
    expect(asked.get_by_text("高级")).to_be_hidden()
    assert_usable(page)
    press(asked, "创建")
    form = Design(page, teacher)
    review = form.start_publishing()
    expect(review).to_contain_text("初一(1)班：1 名学生的家长")
    expect(review.locator(".readers")).to_contain_text("示例班主任")
    press(review, "发布")
    press(page, "复制链接")

    sign(visit(parent, labelled(page, "填写链接").input_value(), PHONE))

    press(dialog(page), "关闭")
    form.tab("共享")
    add_colleague(page, "示例同事")
    assert_usable(page)
    press(page, "保存")
    expect(page.locator(".readers")).to_contain_text("示例同事")
    form.tab("进度")
    expect(card(page, "未填写").get_by_role("listitem")).to_contain_text(["示例乙"])

    shared = visit(colleague, "/", PHONE)
    shared.get_by_role("main").get_by_role("link", name="进入管理后台").click()
    press(shared, "菜单")
    expect(shared.locator("#sidebar li")).to_have_text(["首页", "我的待办", "表单"])
    shared.locator("#sidebar").get_by_role("link", name="表单", exact=True).click()
    shared.get_by_role("link", name=CONSENT, exact=True).click()
    open_tab(shared, "答卷")
    expect_column(shared, "姓名", ["示例甲"])
    assert bystander.rows(form.uuid) == []
    assert bystander.post(f"admin/forms/{form.uuid}/disable").status_code == 403


def test_every_way_to_a_form_asks_which_of_her_classes(visit, teacher, school_class, browser_errors):
    browser_errors.allow("status of 403")
    one, two, _ = school_class("一班", teacher), school_class("二班", teacher), school_class("三班")
    page = visit(teacher, "/admin/forms", PHONE)

    def roster():
        saved = Design(page, teacher).saved()
        assert [manager["userId"] for manager in saved["managers"]] == [teacher.id]
        return saved["settings"]["roster"]["classes"]

    asked = start_from(page, "空白表单")
    labelled(asked, "表单名称").fill("家长会")
    labelled(asked, "家长").check()
    press(asked, "创建")
    expect(asked.get_by_text("请至少选择一个班级。")).to_be_visible()
    labelled(asked, "一班").check()
    press(asked, "创建")
    assert roster() == [one.id]

    form = Design(page, teacher)
    form.tab("设置")
    expect(labelled(page, "允许家长为孩子填写")).to_be_checked()
    expect(page.locator(".class-boxes label")).to_have_count(2)
    expect(labelled(page, "快捷应用")).to_have_count(0)
    page.get_by_label("一班").uncheck()
    expect(page.locator(".alerts")).to_contain_text("有一处改动没有保存")
    page.get_by_label("二班").check()
    assert roster() == [two.id]

    page.goto("/admin/forms")
    labelled(page, "“家长会”的更多操作").click()
    press(page, "复制表单")
    labelled(dialog(page), "二班").uncheck()
    labelled(dialog(page), "一班").check()
    press(dialog(page), "创建")
    assert roster() == [one.id]

    page.goto("/admin/forms")
    asked = start_from(page, "导入表单定义")
    choose(page, json.dumps(ok(teacher.get(f"admin/forms/{form.uuid}/definition"))).encode(), "a.json")
    for name in ("一班", "二班"):
        labelled(asked, name).check()
    press(asked, "创建")
    assert sorted(roster()) == sorted([one.id, two.id])

    page.goto("/admin/import?kind=form")
    choose(page, workbook(报名=[["姓名", "爱好"], ["示例甲", "围棋"]]))
    labelled(page, "二班").check()
    press(page, "生成草稿")
    page.get_by_role("link", name="在设计器中打开").click()
    assert roster() == [two.id]


def test_without_a_class_she_is_told_whom_to_ask(visit, teacher):
    page = visit(teacher, "/admin/forms", PHONE)

    expect(page.get_by_text("请联系学校管理员把你加入班级")).to_be_visible()
    expect(page.get_by_role("button", name="新建表单")).to_have_count(0)


def test_an_author_for_the_whole_school_is_offered_her_class_too(visit, person, school_class):
    author = person(Role.TEACHER, modules=[Module.FORMS])
    mine = school_class("一班", author)
    page = visit(author, "/admin/forms", PHONE)

    asked = start_from(page, CONSENT)
    expect(labelled(asked, "一班")).not_to_be_checked()
    labelled(asked, "一班").check()
    press(asked, "创建")

    saved = Design(page, author).saved()
    assert saved["settings"]["roster"]["classes"] == [mine.id]
    assert [manager["userId"] for manager in saved["managers"]] == [author.id]
