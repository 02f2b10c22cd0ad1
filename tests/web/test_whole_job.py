"""From an empty school to a spreadsheet, with nothing but the pages."""

import pytest
from playwright.sync_api import expect

from identity.models.roles import Role
from tests.answers.export.downloads import records
from tests.web.fill.steps import press
from tests.web.pages import DESKTOP, PHONE
from tests.web.results.steps import card, dialog, downloaded, expect_column, first_sheet, rows

PUPILS = {"示例甲": ("Choir", "140"), "示例乙": ("Robots", "150"), "示例丙": ("Robots", "172")}


def add_question(page, kind, label):
    page.get_by_role("region", name="Add a question").get_by_role("button", name=kind, exact=True).click()
    page.get_by_role("textbox", name="Question", exact=True).fill(label)


def design_and_publish(page):
    """Gives the link to share."""
    page.get_by_role("button", name="New form").first.click()
    page.get_by_role("button", name="Blank form").click()
    dialog(page).get_by_label("Form name").fill("Club sign-up")
    press(page, "Create")
    add_question(page, "Single choice", "Club")
    press(page, "Edit as text")
    dialog(page).get_by_label("One option per line").fill("Robots\nChoir\nChess")
    press(page, "Use these")
    add_question(page, "Number", "Height")
    press(page, "Publish")
    press(dialog(page), "Publish")
    return page.get_by_label("Link", exact=True).input_value()


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_design_publish_fill_filter_chart_export(visit, live_server, settings, admin, person, size):
    settings.BASE_URL = live_server.url
    designer = visit(admin, "/admin/forms", language="en")
    link = design_and_publish(designer)

    for name, (club, height) in PUPILS.items():
        filling = visit(person(Role.STUDENT, name=name), link, size=size, language="en")
        filling.get_by_label(club).check()
        filling.get_by_label("Height").fill(height)
        press(filling, "Submit")
        expect(filling.get_by_text("-0000")).to_be_visible()

    answers = designer.locator("#form-tabs").get_by_role("link", name="Answers").get_attribute("href")
    page = visit(admin, answers, size=size, language="en")
    expect(rows(page)).to_have_count(3)
    press(page, "Filter")
    press(dialog(page), "Height")
    dialog(page).get_by_label("To", exact=True).fill("150")
    press(page, "Apply")
    expect_column(page, "Name", ["示例乙", "示例甲"])

    page.get_by_role("link", name="Report").click()
    expect(card(page, "Club").get_by_role("listitem")).to_have_text(["Robots150%", "Choir150%", "Chess00%"])
    expect(card(page, "Height").get_by_role("definition")).to_have_text(["140", "145", "145", "150", "2"])
    card(page, "Club").get_by_role("link", name="Robots").click()
    expect_column(page, "Name", ["示例乙"])

    press(page, "Export")
    exported = records(first_sheet(downloaded(page, "Download")))
    assert [(row["Club"], row["Height"]) for row in exported] == [("Robots", 150)]
