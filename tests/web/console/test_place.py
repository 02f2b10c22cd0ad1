"""One form has one place: its header, its tabs, and the addresses that lead there."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import field, groups, options
from tests.web.designer.steps import Design, labelled
from tests.web.fill.steps import assert_usable, press
from tests.web.pages import PHONE
from tests.web.results.steps import dialog, filter_by_choice, open_tab, rows, tabs

RESULTS = ["progress", "answers", "report", "pivot"]
COUNTS = ["progress", "report", "pivot"]
EVERY_TAB = ["questions", "settings", "sharing", *RESULTS]


def opened(caller, address):
    """The page that an address leads to in the end."""
    page = caller.client.get(address, follow=True)
    assert page.status_code == 200, address
    return page


def lose_saves(route):
    return route.abort() if route.request.method == "PATCH" else route.continue_()


def assert_offers(caller, form, names):
    offered = opened(caller, f"/admin/forms/{form}").context["form_tabs"]
    assert [tab.name for tab, _address in offered] == names
    for _tab, address in offered:
        assert caller.client.get(address).status_code == 200, address


def test_each_person_is_offered_the_tabs_that_open_for_them(admin, super_admin, person):
    by_share = {"count": COUNTS, "read": RESULTS, "handle": RESULTS, "manage": EVERY_TAB}
    holders = {access: person(Role.TEACHER) for access in by_share}
    form = admin.publish(shares=[{"userId": each.id, "access": access} for access, each in holders.items()])

    for access, names in by_share.items():
        assert_offers(holders[access], form, names)
    assert_offers(person(Role.TEACHER, modules=[Module.FORMS]), form, ["questions", "sharing"])
    assert_offers(admin, super_admin.publish(code="shared", school=0), ["questions", "sharing", *RESULTS])

    shares_only = person(Role.SCHOOL_ADMIN, modules=[Module.DATA])
    assert_offers(shares_only, form, ["sharing", *RESULTS])
    assert holders["read"].person.name in ok(shares_only.get(f"admin/forms/{form}/readers"))["readers"]


def test_a_bureau_leader_gets_the_results_of_the_shared_form(super_admin, admin, person, other_school):
    leader = person(Role.BUREAU, school=other_school)
    form, other = (super_admin.publish(code=code, school=0) for code in ("shared", "other"))
    share = {"userId": leader.id, "access": "read", "schools": [admin.school_id]}
    ok(super_admin.call("PUT", f"admin/forms/{form}/shares?schId=0", {"items": [share]}))

    assert_offers(leader, form, RESULTS)
    assert leader.client.get(f"/admin/data?form={other}").status_code == 403


def test_the_name_of_a_draft_is_only_for_those_who_may_see_the_draft(admin, person):
    counter, form = person(Role.TEACHER, modules=[Module.STATS]), admin.publish(name="春游")
    revision = ok(admin.get(f"admin/forms/{form}"))["revision"]
    ok(admin.call("PATCH", f"admin/forms/{form}", {"revision": revision, "name": "还没定的名字"}))
    draft = ok(admin.post(f"admin/forms/{form}/copy", code="copy", name="还没定的名字"))["formUuid"]

    for uuid, name in ((form, "春游"), (draft, "尚未发布的表单")):
        page = opened(counter, f"/admin/stats?form={uuid}")
        assert page.context["view"].page_data()["form"]["name"] == name
        assert "还没定的名字" not in page.text
        assert "还没定的名字" in opened(admin, f"/admin/stats?form={uuid}").text


def test_the_addresses_that_the_manual_has_ever_shown_still_work(admin, person):
    form = admin.publish(code="trip")
    for address in (
        "/",
        "/admin/",
        "/admin/forms",
        "/admin/dicts",
        "/admin/guide",
        f"/f/u/{form}",
        "/f/trip",
    ):
        assert opened(admin, address).redirect_chain == []

    filters = '[{"field":"$submitTime","op":"range","from":"today"}]'
    query = urlencode({"form": form, "filters": filters, "status": "done"})
    for address, tab in {
        "/admin/data": "answers",
        "/admin/stats": "report",
        "/admin/data/progress": "progress",
    }.items():
        assert opened(admin, address).redirect_chain == [("/admin/forms", 302)]
        page = opened(admin, f"{address}?{query}")
        assert (page.redirect_chain, page.context["view"].tab.name) == ([], tab)

    counter = person(Role.TEACHER, modules=[Module.STATS])
    assert opened(counter, "/admin/stats").redirect_chain == [("/admin/forms", 302)]
    assert opened(counter, f"/admin/data?{query}").redirect_chain == [(f"/admin/stats?{query}", 302)]


@pytest.mark.parametrize("form", ["0" * 32, "not a uuid"])
def test_a_form_that_does_not_exist_is_not_found(admin, form):
    assert admin.client.get("/admin/data", {"form": form}).status_code == 404


def test_a_teacher_goes_through_the_tabs_on_a_phone_and_loses_nothing(visit, admin, student, browser_errors):
    browser_errors.allow("net::ERR_FAILED")
    club = field("club", "radio", label="社团", options=options("a", "b"), searchable=True)
    body = {"code": "clubs", "name": "社团", "audience": ["STUDENT"], "groups": groups(club)}
    uuid = ok(admin.post("admin/forms", **body))["formUuid"]
    page = visit(admin, f"/admin/data?form={uuid}", PHONE)
    expect(tabs(page)).to_have_text(["题目", "设置", "共享", "进度", "答卷", "报告", "交叉表"])
    expect(tabs(page).last).to_be_in_viewport(ratio=1)
    expect(page.locator("#form-state")).to_have_text("草稿")
    page.get_by_role("link", name="去编辑题目").click()
    form = Design(page, admin)
    form.publish()
    expect(page.locator("#form-state")).to_have_text("已发布")
    for choice in "ab":
        student.answer(uuid, club=choice)

    form.tab("设置")
    page.go_back()
    labelled(page, "表单名称").fill("社团报名")
    form.tab("设置")
    labelled(page, "答卷总数上限").fill("30")
    tabs(page).get_by_text("答卷").dblclick()
    press(dialog(page), "应用")
    expect(page.get_by_role("heading", level=1)).to_have_text("社团报名")
    expect(rows(page)).to_have_count(2)
    assert form.stored()["settings"] == {"maxAnswers": 30}

    filter_by_choice(page, "社团", "选项a")
    open_tab(page, "报告")
    expect(page.locator(".figure strong").first).to_have_text("1")
    press(page, "链接和二维码")
    expect(labelled(page, "填写链接")).to_have_value(f"{page.evaluate('location.origin')}/f/u/{uuid}")
    assert_usable(page)
    page.go_back()
    expect(rows(page)).to_have_count(1)

    form.tab("题目")
    page.route(f"**/api/form/admin/forms/{uuid}?*", lose_saves)
    labelled(page, "表单名称").fill("没存上的名字")
    tabs(page).get_by_text("共享").click()
    press(dialog(page), "仍然离开")
    expect(page.locator(".readers")).to_be_visible()
    page.unroute_all()
    form.tab("设置")
    page.reload()
    expect(labelled(page, "答卷总数上限")).to_have_value("30")
    assert form.saved()["name"] == "没存上的名字"
