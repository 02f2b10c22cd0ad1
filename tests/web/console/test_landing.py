import pytest

from identity.actions.platform import create_super_admin
from identity.models import Person
from tests.callers import Caller
from tests.identity.browsing import NEW, PASSWORD, choose, submit, text

ADD_SCHOOL = "/admin/identity/school/add/"


@pytest.fixture
def root(db):
    return Caller(Person.objects.get(id=create_super_admin("root", "示例超管", None, PASSWORD).user_id), 0)


@pytest.mark.parametrize("home", ["/", "/admin/"])
def test_a_super_admin_with_no_school_is_asked_to_add_the_first(root, home):
    assert "添加你的第一所学校" in text(root.client.get(home, follow=True))

    submit(root, ADD_SCHOOL, name="示例中学")

    assert root.client.get(home).status_code == 200


def test_changing_the_password_ends_back_in_the_console(root):
    page = root.client.get("/admin/password_change/").url

    assert root.client.get(page).status_code == 200
    assert choose(root.client, NEW, page, old_password=PASSWORD).url == "/admin/"
