import pytest
from playwright.sync_api import expect

from formcenter.errors import TooFast
from identity.auth import rate_limits
from tests.web.fill.steps import expect_receipt, press, text_of


@pytest.fixture
def form(admin):
    return admin.publish()


@pytest.fixture
def page(visit, browser_errors, student, form):
    browser_errors.allow("status of 429")
    page = visit(student, f"/f/u/{form}")
    text_of(page, "note").fill("写好了")
    return page


def use_up(settings, person, rate):
    settings.PERSON_RATE = rate
    with pytest.raises(TooFast):  # noqa: PT012
        while True:
            rate_limits.people.consume(person.id)


def test_a_short_wait_goes_unnoticed(settings, page, admin, student, form):
    def too_fast_once(route):
        use_up(settings, student, 30)
        reply = route.fetch()
        settings.PERSON_RATE = 0
        route.fulfill(response=reply)

    page.route("**/answer/submit", too_fast_once, times=1)

    with page.expect_response(lambda reply: reply.status == 429 and reply.url.endswith("submit")):
        press(page, "提交")

    expect_receipt(page)
    assert len(admin.rows(form)) == 1


def test_a_long_wait_is_told_and_the_values_stay(settings, page, admin, student, form):
    use_up(settings, student, 1)

    press(page, "提交")

    expect(page.get_by_text("请求过于频繁").first).to_be_visible()
    expect(text_of(page, "note")).to_have_value("写好了")
    assert admin.rows(form) == []
