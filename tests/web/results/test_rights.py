import pytest
from django.test import Client

from identity.models.roles import Module, Role

PAGES = ("/admin/data", "/admin/data/progress", "/admin/stats")


@pytest.mark.parametrize(
    ("module", "opened"),
    [(Module.DATA, PAGES), (Module.STATS, PAGES[1:]), (Module.FORMS, ()), (Module.DICTS, ())],
)
def test_each_right_leads_only_from_its_own_pages_to_the_list(person, module, opened):
    browser = Client()
    browser.force_login(person(Role.TEACHER, modules=[module]).person)

    statuses = {path: browser.get(path).status_code for path in PAGES}

    assert statuses == {path: 302 if path in opened else 403 for path in PAGES}
