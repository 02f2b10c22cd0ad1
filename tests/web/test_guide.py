"""The teachers' guide."""

import re

import polib
import pytest
from django.templatetags.static import static
from playwright.sync_api import expect

from benchmarks.process import ROOT
from identity.models.roles import Module, Role
from tests.web.fill.steps import assert_usable, press
from tests.web.pages import PHONE

GUIDE = "/admin/guide"


@pytest.fixture
def teacher(person):
    return person(Role.TEACHER, modules=[Module.CLASS_FORMS])


@pytest.fixture
def guide(teacher):
    return teacher.client.get(GUIDE).text


@pytest.mark.parametrize(
    ("language", "menu", "label"), [("zh-CN", "菜单", "教师使用指南"), ("en", "Menu", "guide")]
)
def test_a_teacher_opens_it_from_the_sidebar_on_her_phone(visit, teacher, language, menu, label):
    page = visit(teacher, "/admin/", PHONE, language)

    press(page, menu)
    page.get_by_role("link", name=label).click()

    expect(page.get_by_role("heading", name="常见问题")).to_be_visible()
    assert_usable(page)


def test_the_sidebar_does_not_offer_it_to_someone_who_may_not_open_it(student):
    page = student.client.get("/admin/school").text

    assert 'id="sidebar"' in page
    assert GUIDE not in page


def test_every_picture_is_served_and_none_is_left_over(guide, client):
    shown = re.findall(r'<img src="(/static/\w+/web/guide/[^"]+)"', guide)

    assert {client.get(url)["Content-Type"] for url in shown} == {"image/webp"}
    assert set(shown) == {
        static(f"web/guide/{file.name}") for file in ROOT.glob("web/static/web/guide/*.webp")
    }


def test_every_name_that_it_quotes_is_a_translation(guide):
    """When a button is renamed, rename it in the guide and run `python -m scripts.guide_pictures`."""
    catalogues = map(polib.pofile, ROOT.glob("formcenter/locale/zh_Hans/LC_MESSAGES/*.po"))
    translations = {entry.msgstr for catalogue in catalogues for entry in catalogue}
    quoted = set(re.findall(r"<q>(.*?)</q>", guide))

    assert quoted
    assert quoted - translations == set()
