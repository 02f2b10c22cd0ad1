from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from identity.models.roles import Role
from tests.callers import ok
from tests.factories import field, options
from tests.web.fill.steps import (
    box,
    expect_receipt,
    expect_saved_to_account,
    lose_the_reply,
    press,
    submit,
    text_of,
    use_up_retries,
    values_of,
)
from tests.web.pages import PHONE, log_in

TYPED = "写了一半"
PASSWORD = "a long example password"


@pytest.fixture
def form(admin):
    return admin.publish(field("note"), field("old"), field("pick", "radio", options=options("a", "b")))


@pytest.fixture
def page(visit, form, student):
    page = visit(student, f"/f/u/{form}", PHONE)
    text_of(page, "note").fill(TYPED)
    return page


def test_a_draft_outlives_a_reload_and_follows_to_another_device(page, visit, admin, student, form):
    page.reload()
    expect(text_of(page, "note")).to_have_value(TYPED)
    text_of(page, "old").fill("续写")
    expect_saved_to_account(page)
    assert page.evaluate("localStorage.length") == 0

    elsewhere = visit(student, f"/f/u/{form}")
    submit(elsewhere)
    assert values_of(admin, form) == [{"note": TYPED, "old": "续写"}]

    page.reload()
    expect(text_of(page, "note")).to_be_empty()


@pytest.mark.parametrize(("minutes_ago", "restored"), [(0, TYPED), (60, "服务器上的")])
def test_a_copy_on_the_device_yields_only_to_a_clearly_later_draft(
    visit, student, form, browser_errors, minutes_ago, restored
):
    browser_errors.allow("ERR_FAILED")
    page = visit(student, f"/f/u/{form}", PHONE)
    expect(text_of(page, "note")).to_be_empty()
    page.route("**/answer/draft?*", lambda route: route.abort())
    page.clock.set_fixed_time(timezone.now() - timedelta(minutes=minutes_ago))
    text_of(page, "note").fill(TYPED)
    page.goto("/")
    page.unroute_all()

    ok(student.call("PUT", f"answer/draft?formUuid={form}", {"values": {"note": "服务器上的"}, "version": 1}))
    page.goto(f"/f/u/{form}")

    expect(text_of(page, "note")).to_have_value(restored)


def test_an_expired_login_leads_back_to_the_values(page, student, browser_errors):
    browser_errors.allow("status of 401")
    Session.objects.all().delete()
    student.person.set_password(PASSWORD)
    student.person.save()
    text_of(page, "old").fill("过期之后")

    press(page, "提交")
    press(page, "重新登录")
    page.locator("[name=username]").fill(student.person.username)
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")

    expect(text_of(page, "note")).to_have_value(TYPED)
    expect(text_of(page, "old")).to_have_value("过期之后")
    submit(page)


def test_a_dropped_connection_and_a_lost_reply_make_one_answer(page, admin, form, browser_errors):
    browser_errors.allow("ERR_INTERNET_DISCONNECTED", "ERR_FAILED")
    page.context.set_offline(True)
    press(page, "提交")
    use_up_retries(page)
    expect(page.get_by_role("alert")).to_contain_text("无法连接服务器")
    page.context.set_offline(False)

    page.route("**/answer/submit", lose_the_reply)
    with page.expect_event("requestfailed", lambda request: request.url.endswith("submit")):
        press(page, "提交")
    assert len(admin.rows(form)) == 1
    page.reload()
    page.unroute_all()
    page.get_by_role("button", name="提交").evaluate("button => { button.click(); button.click(); }")

    expect_receipt(page)
    assert values_of(admin, form) == [{"note": TYPED}]


def test_a_refused_retry_keeps_the_id_of_a_try_that_may_be_stored(page, admin, form, browser_errors):
    browser_errors.allow("ERR_FAILED", "status of 409")
    refused = {"code": 409, "reason": "closed", "msg": "稍后再试", "data": None}
    page.route("**/answer/submit", lambda route: route.fulfill(status=409, json=refused), times=1)
    page.route("**/answer/submit", lose_the_reply, times=1)  # the later route comes first
    press(page, "提交")
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("稍后再试")

    page.reload()
    expect(page.get_by_text("不会重复")).to_be_visible()
    page.route("**/answer/submit", lose_the_reply, times=1)
    press(page, "提交")
    expect(page.locator(".resumed button")).to_be_disabled()
    expect_receipt(page)

    assert values_of(admin, form) == [{"note": TYPED}]


def test_a_change_after_a_lost_reply_makes_a_second_answer_only_if_asked(page, admin, form, browser_errors):
    browser_errors.allow("ERR_FAILED", "status of 409")
    page.route("**/answer/submit", lose_the_reply)
    press(page, "提交")
    use_up_retries(page)
    page.unroute_all()
    text_of(page, "note").fill("改过")

    press(page, "提交")
    press(page, "取消")
    assert values_of(admin, form) == [{"note": TYPED}]

    press(page, "提交")
    submit(page, "再提交一份")
    assert values_of(admin, form) == [{"note": TYPED}, {"note": "改过"}]


def test_a_new_version_keeps_what_still_fits_and_shows_the_rest(page, admin, form, browser_errors):
    browser_errors.allow("status of 409")
    text_of(page, "old").fill("不再询问")
    page.get_by_label("选项b").check()
    admin.republish(form, field("note"), field("pick", "radio", options=options("a")), field("new"))

    press(page, "提交")
    expect(page.get_by_text("表单已更新")).to_be_visible()
    expect(page.get_by_text("不再询问")).to_be_visible()
    expect(box(page, "pick")).to_contain_text("有改动")
    text_of(page, "new").fill("新的")
    submit(page)

    assert values_of(admin, form) == [{"note": TYPED, "new": "新的"}]


def test_someone_whose_parents_were_let_in_meanwhile_is_told_before_it_is_sent(
    visit, admin, student, browser_errors
):
    form = admin.publish()
    page = visit(student, f"/f/u/{form}", PHONE)
    text_of(page, "note").fill(TYPED)
    ok(admin.change(form, settings={"guardiansSee": True}))
    browser_errors.allow("status of 409")

    press(page, "提交")
    expect(page.get_by_role("alert").filter(has_text="可查看的人有变化")).to_be_visible()
    expect(page.locator(".readers")).to_contain_text("该学生的家长")
    assert values_of(admin, form) == []
    submit(page)

    assert values_of(admin, form) == [{"note": TYPED}]


def test_the_next_person_on_a_device_neither_sees_nor_sends_a_draft(
    page, person, student, admin, form, browser_errors
):
    browser_errors.allow("ERR_FAILED", "status of 403")
    page.route("**/answer/draft?*", lambda route: route.abort())
    text_of(page, "old").fill("只在本机")
    classmate = person(Role.STUDENT)
    classmate.person.set_password(PASSWORD)
    classmate.person.save()

    tab = page.context.new_page()
    tab.goto("/logout")
    tab.get_by_role("main").get_by_role("button").click()
    tab.goto(f"/f/u/{form}")
    tab.locator("[name=username]").fill(classmate.person.username)
    tab.locator("[name=password]").fill(PASSWORD)
    tab.keyboard.press("Enter")
    expect(text_of(tab, "old")).to_be_empty()

    press(page, "提交")
    expect(page.get_by_role("dialog")).to_contain_text("登录已过期")
    assert admin.rows(form) == []
    page.unroute_all()
    page.evaluate("window.dispatchEvent(new Event('focus'))")
    expect(text_of(page, "old")).to_be_empty()

    log_in(tab, student)
    tab.reload()
    expect(text_of(tab, "old")).to_have_value("只在本机")
