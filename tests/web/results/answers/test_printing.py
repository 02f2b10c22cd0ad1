import re

from playwright.sync_api import expect

from identity.models.roles import Role
from tests.answers.files.photos import photo
from tests.callers import ok
from tests.factories import field
from tests.notifications.families import seat
from tests.web.fill.steps import press
from tests.web.results.steps import dialog, rows

NOTE_EACH_PRINT = """() => {
  window.runs = [];
  const pictures = () => [...document.querySelectorAll(".sheet img")];
  window.print = () => runs.push(pictures().map((image) => image.naturalWidth));
}"""


def test_consents_print_in_order_and_a_lost_signature_is_said(visit, browser_errors, admin, person):
    signed = field("sign", "signature", label="签名")
    form = admin.publish(field("terms", "note", help="去科技馆"), signed, description="请家长签字")
    pupils = {number: person(Role.STUDENT, name=f"示例{number}号") for number in (10, 2, 3)}
    seat("一班", *pupils.values())
    for number, pupil in pupils.items():
        pupil.person.memberships.update(number=number)
        signature = pupil.upload("签名.png", photo("PNG", (number, 4)))
        pupil.answer(form, sign=[signature])
        if number == 10:
            admin.republish(form, field("terms", "note", help="去博物馆"), signed)
    reader = person(Role.TEACHER)
    ok(admin.share(form, (reader, "read")))
    browser_errors.allow("ERR_FAILED")
    page = visit(reader, f"/admin/data?form={form}")
    page.evaluate(NOTE_EACH_PRINT)
    page.route(f"**/file/{signature['id']}?*", lambda route: route.abort(), times=1)

    page.get_by_role("button", name="打印全部").dblclick()
    expect(dialog(page).get_by_role("alert")).to_contain_text("未能加载：示例3号")
    expect(page.locator(".sheet").nth(1)).to_contain_text("图片未能加载")
    assert page.evaluate("runs") == []
    press(page, "重试")
    expect(dialog(page)).to_contain_text("3 份答卷已准备好")
    assert page.evaluate("runs") == [[2, 3, 10]]
    expect(page.locator(".sheet .fc-terms dd")).to_have_text(["去博物馆", "去博物馆", "去科技馆"])
    expect(page.locator(".sheet-text")).to_have_text(["请家长签字"] * 3)
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 3

    page.keyboard.press("Escape")
    rows(page).last.get_by_role("checkbox").check()
    expect(page.locator(".selection").get_by_role("button")).to_have_text(["打印"])
    press(page, "打印")
    expect(dialog(page)).to_contain_text("1 份答卷已准备好")
    assert page.evaluate("runs") == [[2, 3, 10], [10]]
