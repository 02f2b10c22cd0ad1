"""One collection from its start to its end, on the demo school and by its own logins."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from identity.models import ClassMember, SchoolClass
from identity.models.roles import Role
from tests.answers.wire import at
from tests.factories import MembershipFactory
from tests.web.fill.steps import box, press, submit, text_of
from tests.web.pages import DESKTOP, PHONE
from tests.web.results.steps import card, dialog, open_tab
from web.demo.people import CLASSES
from web.demo.school import build_demo_school

NAME = "Museum trip"
PASSWORD = "a demo password"


@pytest.fixture
def log_in_as(visit):
    """The demo school, with a third class that stays at home."""
    build_demo_school(PASSWORD)
    school = SchoolClass.objects.first().school
    pupil = MembershipFactory(school=school, roles=[Role.STUDENT]).person
    third = SchoolClass.objects.create(school=school, name="初二(1)班")
    ClassMember.objects.create(school_class=third, person=pupil)

    def open_page(number, path, size=PHONE, language="zh-CN"):
        page = visit(None, path, size, language)
        page.locator("[name=username]").fill(f"{number}@{school.id}")
        page.locator("[name=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(path)
        return page

    return open_page


def send_to_two_classes(page, closes_at):
    press(page, "New form")
    dialog(page).get_by_role("button", name="Trip consent").click()
    dialog(page).get_by_label("Form name").fill(NAME)
    press(page, "Create")
    open_tab(page, "Settings")
    for name in CLASSES:
        page.get_by_label(name).check()
    page.get_by_label("Closes at").fill(closes_at)
    press(page, "Publish")
    press(dialog(page), "Publish")
    expect(page.get_by_label("Link", exact=True)).to_be_visible()


def sign_for(page, child):
    page.get_by_label("Yes", exact=True).check()
    text_of(page, "guardianName").fill("林果树")
    text_of(page, "phone").fill("13800000000")
    press(box(page, "signature"), "点击签名")
    dialog(page).get_by_role("textbox").fill("林果树")
    press(page, "确认签名")
    expect(box(page, "signature").get_by_role("img")).to_be_visible()
    submit(page, f"为{child}提交")


def open_progress(page):
    page.get_by_role("link", name=NAME, exact=True).click()
    open_tab(page, "进度")
    return page


def test_a_trip_consent_is_sent_signed_chased_and_closes_by_itself(log_in_as):
    closes_at = f"{timezone.localtime() + timedelta(hours=1):%Y-%m-%dT%H:%M}"
    shown_deadline = closes_at.replace("T", " ")
    send_to_two_classes(log_in_as("admin", "/admin/forms", DESKTOP, "en"), closes_at)

    pupil = log_in_as("student", "/")
    expect(pupil.get_by_role("link", name="社团报名")).to_be_visible()
    expect(pupil.get_by_role("link", name=NAME)).to_have_count(0)

    parent = log_in_as("parent", "/")
    parent.get_by_role("link", name=NAME).click()
    press(parent, "林桃子")
    sign_for(parent, "林桃子")
    parent.get_by_role("link", name="继续为林李子填写").click()
    sign_for(parent, "林李子")

    leader = open_progress(log_in_as("leader", "/admin/forms"))
    expect(card(leader, "各班进度").get_by_role("listitem")).to_have_text(
        [f"{name}1 / 244.2%" for name in CLASSES]
    )
    teacher = open_progress(log_in_as("teacher", "/admin/forms"))
    expect(teacher.get_by_text(f"{shown_deadline} 截止")).to_be_visible()
    expect(card(teacher, "各班进度").get_by_role("listitem")).to_have_text([f"{CLASSES[0]}1 / 244.2%"])
    expect(card(teacher, "未填写").locator("li .hint")).to_have_text([f"202601{n:02d}" for n in range(1, 24)])
    press(teacher, "提醒未填写的人")
    press(teacher, "发送提醒")
    expect(dialog(teacher)).to_contain_text("本次提醒 23 人")

    late, other_class = log_in_as("p20260101", "/"), log_in_as("p20260201", "/")
    parent.goto("/")
    for page, marks in ((late, 1), (other_class, 0), (parent, 0)):
        row = page.get_by_role("link", name=NAME).filter(has_text="截止")
        expect(row).to_be_visible()
        expect(row.locator(".badge.bad")).to_have_count(marks)

    with at(closes_at):
        late.reload()
        row = late.get_by_role("link", name=f"{NAME} 已截止")
        expect(row).not_to_contain_text("待填写")
        row.click()
        expect(late.locator(".outcome h2")).to_contain_text(shown_deadline)
        expect(late.get_by_role("textbox")).to_have_count(0)
        teacher.reload()
        expect(teacher.locator(".notice.warn")).to_contain_text(shown_deadline)
        expect(teacher.get_by_role("button", name="提醒未填写的人")).to_be_hidden()
