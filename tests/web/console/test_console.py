"""The frame, the Django admin's lists, and what holds on every page."""

import pytest
from playwright.sync_api import expect

from identity.admin.people import PeopleAdmin
from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import field
from tests.project.rules import ADMINS, CONSOLE_LISTS
from tests.web.designer.steps import Design, labelled
from tests.web.fill.every_type import FIELDS, MARKUP
from tests.web.fill.steps import assert_usable, press
from tests.web.pages import DESKTOP, PHONE, accessibility_faults, scrolls_sideways
from tests.web.results.steps import dialog

PEOPLE = "/admin/identity/membership/"
DEVICES = pytest.mark.parametrize(
    ("size", "language"), [(DESKTOP, "zh-CN"), (PHONE, "en")], ids=["desktop", "phone"]
)


def assert_sound(page):
    page.wait_for_load_state("networkidle")
    expect(page.locator(".state.loading")).to_have_count(0)
    assert not any(frame.locator('img[src="x"]').count() for frame in page.frames)
    assert not (faults := accessibility_faults(page)), f"{page.url}: {faults}"
    assert not scrolls_sideways(page), page.url


@pytest.fixture
def hostile(admin):
    """A form of every type with markup wherever an author can type."""
    items = [{"value": MARKUP, "label": MARKUP}]
    ok(admin.post("admin/dicts", code="d", name=MARKUP, items=items))
    ok(admin.post("admin/apps", appCode="a", name=MARKUP, description=MARKUP))
    shown_if = {"all": [{"field": "listed", "op": "eq", "value": MARKUP}]}
    fields = [
        *FIELDS,
        field("listed", "radio", label=MARKUP, options="dict:d"),
        field("last", "radio", label=MARKUP, help=MARKUP, options=items, default=MARKUP, showIf=shown_if),
    ]
    groups = [{"key": "main", "title": MARKUP, "fields": fields}]
    return admin.publish(name=MARKUP, description=MARKUP, groups=groups)


@DEVICES
def test_the_designer_is_usable_and_keeps_text_as_text(visit, admin, hostile, size, language):
    page = visit(admin, f"/admin/forms/{hostile}", size, language)
    page.locator(".block-name").last.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    assert_sound(page)
    for link in ('[href="#versions"]', '[data-tab="settings"]', '[data-tab="sharing"]'):
        page.locator(link).click()
        assert_sound(page)


@DEVICES
def test_the_other_pages_are_too(visit, admin, hostile, size, language):
    lists = [f"{listed}/" for listed, allowed in CONSOLE_LISTS.items() if allowed >= ADMINS]
    page = visit(admin, "/admin/", size, language)
    for path in ["", "forms", "dicts", "apps", "school", *lists]:
        assert page.goto(f"/admin/{path}").ok
        assert_sound(page)


def test_a_row_that_is_only_read_needs_no_script_that_the_policy_forbids(visit, admin):
    admin.publish(name="春游报名")
    page = visit(admin, "/admin/identity/auditentry/")

    with page.expect_navigation() as opened:
        page.locator("#result_list tbody a").first.click()

    expect(page.locator("#content").get_by_text("发布了《春游报名》的第 1 版")).to_be_visible()
    assert "script-src" not in opened.value.headers["content-security-policy"]
    assert_sound(page)


def test_the_sidebar_offers_only_what_the_person_may_open(visit, person):
    page = visit(person(Role.TEACHER, modules=[Module.DICTS, Module.STATS]), "/admin/")

    expect(page.locator("#sidebar li")).to_have_text(["首页", "我的待办", "表单", "字典", "导入"])
    expect(page.get_by_role("link", name="修改密码")).to_have_attribute("href", "/password?back=/admin/")


def test_a_list_is_filtered_by_keyboard_and_keeps_its_filter_in_a_search(visit, admin, teacher, student):
    page = visit(admin, PEOPLE)

    page.locator("summary", has_text="身份").press("Enter")
    page.get_by_role("link", name="学生", exact=True).press("Enter")
    expect(page.locator("#result_list tbody th")).to_have_text(["示例学生"])
    page.get_by_role("searchbox").fill("教师")
    page.keyboard.press("Enter")

    page.get_by_role("link", name="清除筛选").click()
    expect(page.get_by_text("共 3 条")).to_be_visible()


def test_an_action_takes_the_ticked_rows_or_those_of_every_page(visit, admin, person, monkeypatch):
    monkeypatch.setattr(PeopleAdmin, "list_per_page", 2)
    names = [person(Role.STUDENT, name=f"示例学生{letter}").person.name for letter in "甲乙丙"]
    page = visit(admin, f"{PEOPLE}?q=示例学生")
    page.get_by_role("link", name="下一页").click()
    expect(page.get_by_text("2 / 2")).to_be_visible()
    expect(page.get_by_role("group", name="已选中的行")).to_be_hidden()

    page.locator(".action-select").check()
    page.keyboard.press("Enter")
    assert_usable(page)
    page.get_by_role("link", name="选中全部 3 条").click()
    press(page, "移出本校")

    expect(page.get_by_role("heading", name="移出本校")).to_be_visible()
    for name in names:
        expect(page.locator("#content")).to_contain_text(name)


def test_a_quick_app_is_added_and_offered_in_the_designer(visit, admin):
    page = visit(admin, "/admin/apps")
    press(page.locator("#page-actions"), "新建快捷应用")
    labelled(dialog(page), "名称").fill("学生事务")
    labelled(dialog(page), "代号").fill("affairs")
    press(dialog(page), "保存")
    expect(page.locator(".row-title")).to_have_text("学生事务")

    draft = ok(admin.post(f"admin/forms/{admin.publish()}/copy", code="copy", name="副本"))
    page.goto(f"/admin/forms/{draft['formUuid']}#settings")
    labelled(page, "快捷应用").select_option(label="学生事务")

    assert Design(page, admin, draft["formUuid"]).saved()["appCode"] == "affairs"


def test_the_super_admin_switches_school(visit, super_admin, other_admin, other_school):
    other_admin.publish(name="别校的表单")
    page = visit(super_admin, "/admin/school")

    page.get_by_role("button", name=other_school.name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(other_school.name)
    page.goto("/admin/forms")

    expect(page.locator(".row-title")).to_have_text("别校的表单")
