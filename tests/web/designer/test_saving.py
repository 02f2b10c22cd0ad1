"""The draft saves itself, and neither the network nor a colleague makes it lose anything."""

import pytest
from playwright.sync_api import expect

from tests.callers import ok
from tests.factories import groups
from tests.web.fill.steps import press
from tests.web.results.steps import dialog


def test_changes_outlive_a_dropped_connection_and_a_reload(design, abc, browser_errors):
    browser_errors.allow("net::ERR_FAILED")
    form = design(*abc)
    address = f"**/api/form/admin/forms/{form.uuid}?*"
    form.page.route(address, lambda route: route.abort())
    form.open("甲")
    form.fill(题目="姓名")
    expect(form.state).to_have_text("未保存")

    form.page.on("dialog", lambda warning: warning.accept())
    form.page.unroute(address)
    form.page.reload()

    form.expect_questions("姓名", "乙", "丙")
    assert form.fields()[0]["label"] == "姓名"


def test_a_save_whose_reply_is_lost_is_not_taken_for_a_colleagues(design, abc, browser_errors):
    browser_errors.allow("net::ERR_FAILED")
    form = design(*abc)
    form.page.route("**/api/form/admin/forms/*", lambda route: (route.fetch(), route.abort()), times=1)
    form.open("甲")
    form.fill(题目="姓 ")
    expect(form.state).to_have_text("未保存")

    form.fill(题目="姓名")

    assert form.fields()[0]["label"] == "姓名"
    assert form.page.get_by_text("别人").count() == 0


def test_a_colleagues_edit_of_another_question_is_merged(design, admin, abc, browser_errors):
    browser_errors.allow("status of 409")
    form = design(*abc)
    ok(admin.change(form.uuid, name="同事改的名", groups=groups(abc[0], abc[2] | {"label": "同事的丙"})))

    form.open("甲")
    form.fill(题目="我的甲")

    expect(form.page.get_by_text("改动已合并")).to_be_visible()
    form.expect_questions("我的甲", "同事的丙")
    assert [each["label"] for each in form.fields()] == ["我的甲", "同事的丙"]
    assert form.saved()["name"] == "同事改的名"


@pytest.mark.parametrize(("choice", "kept"), [("保留我的", "我的"), ("采用对方的", "同事的")])
def test_where_both_changed_one_thing_the_author_chooses(design, admin, abc, browser_errors, choice, kept):
    browser_errors.allow("status of 409")
    form = design(*abc)
    ok(admin.change(form.uuid, groups=groups(abc[0] | {"label": "同事的"}, abc[1])))

    form.open("甲")
    form.fill(题目="我的")
    expect(dialog(form.page).get_by_role("listitem")).to_have_text(["甲"])
    press(dialog(form.page), choice)

    form.expect_questions(kept, "乙")
    assert [each["label"] for each in form.fields()] == [kept, "乙"]
