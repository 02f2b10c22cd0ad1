import pytest

from identity.models.roles import Role
from tests.identity.browsing import PASSWORD


@pytest.fixture
def account(person):
    """A teacher who has a password."""
    teacher = person(Role.TEACHER, username="wang").person
    teacher.set_password(PASSWORD)
    teacher.save()
    return teacher
