import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.templatetags.static import static
from django.test import Client
from playwright.sync_api import expect

import web
from identity.models.roles import Role
from tests.factories import MembershipFactory
from tests.web.fill.steps import assert_usable, press, text_of
from tests.web.pages import PHONE

STATIC = Path(web.__file__).parent / "static" / "web"
TOO_NEW = {
    "js": r"\?\.[\w(\[]|\?\?|\|\|=|&&=|catch \{|\bimport[(.]|^await |\(\?<[=!]|\.(at|flat|flatMap|findLast"
    r"|fromEntries|hasOwn|matchAll|randomUUID|replaceAll|replaceChildren|showModal|toggleAttribute)\("
    r"|structuredClone|globalThis",
    "css": r":(is|has|where)\(|(?<![\w-])(gap|inset|aspect-ratio):|clamp\(|\d[dsl]vh|@(layer|container)",
}


@pytest.mark.parametrize("path", ["/", "/f/any?appCode=x", f"/f/u/{'0' * 32}", f"/a/{'0' * 32}"])
def test_a_page_needs_a_login_and_loads_only_from_this_host(student, path):
    assert Client().get(path).url.startswith("/login")
    assert student.client.get(path)["Content-Security-Policy"].startswith("default-src 'self';")


def test_the_filling_page_is_under_100_kb_on_the_wire(visit, admin, student):
    page = visit(student, f"/f/u/{admin.publish()}", PHONE)
    expect(text_of(page, "note")).to_be_visible()
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    code = [urlsplit(url).path for url in loaded if url.endswith((".js", ".css"))]

    replies = [Client().get(path, headers={"Accept-Encoding": "gzip"}) for path in code]

    assert set(map(static, ["messages/fill.zh-hans.js", "web/form/form.js", "web/fill/fill.css"])) <= set(
        code
    )
    assert {reply.status_code for reply in replies} == {200}
    assert sum(len(reply.getvalue()) for reply in replies) < 100_000


@pytest.mark.parametrize("kind", TOO_NEW)
def test_the_pages_use_nothing_that_older_web_views_lack(kind):
    files = [
        file for folder in ("lib", "form", "fill", "login") for file in (STATIC / folder).rglob(f"*.{kind}")
    ]
    files += (STATIC.parent / "recovery").glob(f"*.{kind}")
    files = [file for file in files if STATIC / "lib/console" not in file.parents]  # no phone page loads it
    found = {file.name: re.search(TOO_NEW[kind], file.read_text("utf-8"), re.MULTILINE) for file in files}

    assert files
    assert {name: match[0] for name, match in found.items() if match} == {}


def test_the_language_and_the_school_are_switched_on_the_page(
    visit, student, other_admin, other_school, browser_errors
):
    browser_errors.allow("status of 404")
    MembershipFactory(person=student.person, school=other_school, roles=[Role.STUDENT])
    page = visit(student, "/", PHONE)
    expect(page.get_by_text("暂时没有要填的表单")).to_be_visible()
    page.get_by_text("示例学生").click()
    expect(page.get_by_role("link", name="进入管理后台")).to_have_count(0)
    assert_usable(page)

    page.goto(f"/f/u/{other_admin.publish()}")
    expect(page.get_by_role("heading")).to_contain_text("表单不存在")
    assert_usable(page)
    press(page, "English")
    press(page, f"Switch to {other_school.name}")
    expect(page.get_by_role("button", name="Submit")).to_be_visible()

    page.goto("/nowhere")
    assert_usable(page)
    page.get_by_role("link", name="Go to my forms").click()
    expect(page.get_by_role("heading", name="My forms")).to_be_visible()
