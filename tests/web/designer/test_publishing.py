from io import BytesIO

import segno
from playwright.sync_api import expect

from tests.callers import ok, refusal
from tests.factories import field, options
from tests.notifications.families import seat
from tests.web.designer.steps import labelled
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


def test_an_old_version_is_viewed_and_put_back_into_the_draft_with_its_dictionary(design, admin):
    ok(admin.post("admin/dicts", code="grades", name="年级", items=options("7")))
    first = field("a", "table", label="旧题", columns=[field("item", "select", options="dict:grades")])
    form = design(first, published=True)
    admin.republish(form.uuid, field("b", label="新题"))
    form.page.reload()
    form.page.get_by_role("link", name="版本").click()
    oldest = form.page.locator("section.card", has_text="第 1 版")

    press(oldest, "查看")
    expect(dialog(form.page).frame_locator("iframe").get_by_text("旧题")).to_be_visible()
    press(dialog(form.page), "关闭")
    press(oldest, "恢复到草稿")
    press(dialog(form.page), "替换草稿")

    form.expect_questions("旧题")
    assert (form.fields(), form.saved()["version"]) == ([first], 2)


def test_taken_seats_stay_taken_when_a_single_choice_becomes_a_multiple_choice(design, student):
    form = design(field("club", "radio", options=[options("go")[0] | {"quota": 1}]), published=True)
    student.answer(form.uuid, club="go")
    form.open("club")
    kind = labelled(form.editor, "题型")
    for name in ("multiselect", "select"):
        kind.select_option(name)
    assert form.fields()[0]["key"] == "club"

    kind.select_option("multiselect")
    review = form.start_publishing()
    expect(review).to_contain_text("“club”中已占用的名额继续占用")
    press(review, "发布")
    expect(form.page.get_by_alt_text("填写链接的二维码")).to_be_visible()

    assert refusal(student.submit(form.uuid, {form.fields()[0]["key"]: ["go"]}))[2] == "option_full"


def test_the_author_is_told_who_can_answer_and_when_before_and_after_publishing(design, student):
    seat("一班", student)
    twins = field("club", "radio", options=[{"value": value, "label": "围棋"} for value in "ab"])
    form = design(twins, audience=["STUDENT", "PARENT"], settings={"closesAt": "2020-03-02T17:00"})
    form.tab("设置")
    form.page.get_by_role("checkbox", name="一班").check()
    no_parents = form.page.get_by_text("家长都无法填写")
    expect(no_parents).to_be_visible()

    review = form.start_publishing()
    for said in (
        "一班：1 名学生。",
        "家长都无法填写",
        "截止时间 2020-03-02 17:00 已过",
        "有多个选项都叫“围棋”",
    ):
        expect(review).to_contain_text(said)
    press(review, "发布")

    standing = form.page.locator(".standing .notice.warn").first
    expect(standing).to_contain_text("2020-03-02 17:00")
    expect(dialog(form.page).get_by_text("家长都无法填写")).to_be_visible()
    expect(form.page.get_by_text("我的表单”")).to_have_count(0)


def test_the_link_of_a_platform_form_is_not_said_to_be_listed_once_the_school_has_its_own(
    visit, admin, super_admin
):
    page = visit(admin, f"/admin/forms/{super_admin.publish(code='leave', school=0)}#link")
    expect(page.locator(".notice.good")).to_contain_text("我的表单")

    admin.publish(code="leave", name="本校请假")
    page.reload()

    expect(page.locator(".standing .notice.warn")).to_contain_text("本校请假")
    expect(page.locator(".notice.good")).to_have_count(0)


def test_the_qr_code_holds_the_public_link(admin, settings):
    settings.BASE_URL = "https://forms.example"
    form, expected = admin.publish(), BytesIO()
    segno.make_qr(f"https://forms.example/f/u/{form}", error="m").save(expected, kind="png", scale=16)

    assert admin.get(f"admin/forms/{form}/qr").getvalue() == expected.getvalue()
