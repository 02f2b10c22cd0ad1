from io import BytesIO

import segno
from playwright.sync_api import expect

from tests.callers import ok
from tests.factories import field, options
from tests.web.fill.steps import press
from tests.web.results.steps import dialog


def test_publishing_says_what_changed_and_what_becomes_of_old_answers(design, admin):
    form = design(field("club", "radio", options=options("a", "b")), field("note"), published=True)
    form.open("club")
    press(form.editor, "删除选项 2")
    form.open("note")
    press(form.editor, "删除题目")
    expect(form.page.get_by_text("有改动待发布")).to_be_visible()

    review = form.start_publishing()

    expect(review.get_by_role("listitem")).to_have_count(2)
    for change in ok(admin.get(f"admin/forms/{form.uuid}/diff"))["changes"]:
        assert change["effect"]
        expect(review.get_by_role("listitem").filter(has_text=change["summary"])).to_contain_text(
            change["effect"]
        )
    press(review, "发布")
    expect(form.page.get_by_text("有改动待发布")).to_be_hidden()
    assert form.saved()["version"] == 2


def test_what_a_colleague_changed_after_the_review_is_not_published_unseen(design, admin, browser_errors):
    browser_errors.allow("status of 409")
    form = design(field("a"))
    review = form.start_publishing()
    expect(review).to_be_visible()
    ok(admin.change(form.uuid, name="同事改的名"))

    press(review, "发布")

    expect(review.get_by_role("alert")).not_to_be_empty()
    assert form.saved()["version"] == 0


def test_an_old_version_is_viewed_and_put_back_into_the_draft(design, admin):
    first = field("a", "table", label="旧题", columns=[field("item")])
    form = design(first, published=True)
    admin.republish(form.uuid, field("b", label="新题"))
    form.page.reload()
    form.tab("版本")
    oldest = form.page.locator("section.card", has_text="第 1 版")

    press(oldest, "查看")
    expect(dialog(form.page).frame_locator("iframe").get_by_text("旧题")).to_be_visible()
    press(dialog(form.page), "关闭")
    press(oldest, "恢复到草稿")
    press(dialog(form.page), "替换草稿")

    form.expect_questions("旧题")
    assert (form.fields(), form.saved()["version"]) == ([first], 2)


def test_the_qr_code_holds_the_public_link(admin, settings):
    settings.BASE_URL = "https://forms.example"
    form, expected = admin.publish(), BytesIO()
    segno.make_qr(f"https://forms.example/f/u/{form}", error="m").save(expected, kind="png", scale=16)

    assert admin.client.get(f"/admin/forms/{form}/qr.png").content == expected.getvalue()
