import pytest

from identity.models import Person
from identity.models.roles import Role
from tests.callers import Caller
from tests.identity.browsing import PASSWORD
from tests.platform import KEY, SECRET, Platform


@pytest.fixture
def platform():
    with Platform() as running:
        yield running


@pytest.fixture
def cas(platform, settings, db):
    settings.CAS_SERVER_URL = platform.environment["CAS_SERVER_URL"]
    return platform


@pytest.fixture
def userbase(cas, settings):
    settings.DIRECTORY_CLASS = "identity.directory.userbase.UserBase"
    settings.USERBASE_URL, settings.USERBASE_APP_KEY, settings.USERBASE_APP_SECRET = cas.url, KEY, SECRET
    settings.DIRECTORY_TTL = 0
    return cas


@pytest.fixture
def logged_in(userbase):
    """Makes a caller of a UserBase user."""

    def log_in(user):
        caller = Caller(Person.objects.get_or_create(id=user["id"])[0], None)
        caller.get("me")
        userbase.calls.clear()
        return caller

    return log_in


@pytest.fixture
def account(person):
    """A teacher who has a password."""
    teacher = person(Role.TEACHER, username="wang").person
    teacher.set_password(PASSWORD)
    teacher.save()
    return teacher
