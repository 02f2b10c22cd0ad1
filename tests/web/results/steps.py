"""What a person does on the results pages."""

from playwright.sync_api import expect

from tests.spreadsheets.readers import by_calamine
from tests.web.fill.steps import press


def dialog(page):
    return page.get_by_role("dialog").last


def tabs(page):
    return page.locator("#form-tabs a")


def open_tab(page, name):
    tab = page.locator("#form-tabs").get_by_role("link", name=name, exact=True)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")


def rows(page):
    return page.locator(".answers tbody tr")


def expect_column(page, heading, texts):
    expect(rows(page)).to_have_count(len(texts))
    position = page.locator(".answers thead tr > *").all_inner_texts().index(heading) + 1
    expect(rows(page).locator(f"> :nth-child({position})")).to_have_text(texts)


def start_filter(page, label):
    press(page, "筛选")
    press(dialog(page), label)
    return dialog(page)


def filter_by_choice(page, label, *choices):
    editor = start_filter(page, label)
    for choice in choices:
        editor.get_by_label(choice, exact=True).check()
    press(editor, "确定")


def open_answer(page, index=0):
    rows(page).nth(index).get_by_role("link").click()
    expect(dialog(page).get_by_role("heading", name="操作记录")).to_be_visible()
    return dialog(page)


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def downloaded(page, button):
    with page.expect_download() as started:
        press(page, button)
    return started.value.path().read_bytes()


def first_sheet(content):
    return next(iter(by_calamine(content).values()))
