from playwright.sync_api import expect

from identity.actions.snapshot import read_snapshot
from tests.identity.browsing import enrol, page_of, staff
from tests.web.pages import PHONE, accessibility_faults, scrolls_sideways


def test_a_stale_page_tells_what_changed_and_the_log_tells_both_saves(visit, admin, school):
    url = page_of(enrol(admin, staff("T1", "一班", sees_all=True))["T1"], school)
    first, second = visit(admin, url, PHONE), visit(admin, url, PHONE)
    second.locator("#id_enabled").uncheck()
    second.locator("#id_sees_all").uncheck()
    second.get_by_role("button", name="保存").dblclick()
    expect(second.get_by_text("已保存").first).to_be_visible()

    first.locator("#id_email").fill("t1@example.com")
    first.get_by_role("button", name="保存").tap()
    expect(first.get_by_role("alert")).to_contain_text("启用：是 → 否")
    first.reload()
    expect(first.locator("#id_email")).to_have_value("t1@example.com")
    expect(first.locator("#id_enabled")).not_to_be_checked()
    assert not scrolls_sideways(first)
    assert accessibility_faults(first) == []
    first.get_by_role("button", name="保存").tap()
    expect(first.get_by_text("已保存").first).to_be_visible()

    state = read_snapshot(school.id, ["T1"])["T1"].state
    assert (state.email, state.enabled, state.sees_all) == ("t1@example.com", False, False)
    first.goto("/admin/identity/auditentry/")
    expect(first.get_by_text("示例师T1 · 启用：是 → 否")).to_be_visible()
    assert not scrolls_sideways(first)
    assert accessibility_faults(first) == []
