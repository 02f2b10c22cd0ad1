from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from identity.models.roles import Role
from tests.callers import ok
from tests.notifications.dispatching import set_endpoint
from tests.notifications.families import guard
from tests.notifications.receiver import Receiver


@pytest.fixture(autouse=True)
def _loopback_is_listed(settings):
    settings.WEBHOOK_HOSTS = ["127.0.0.1"]


@pytest.fixture
def receiver():
    with Receiver() as listening:
        yield listening.start()


@pytest.fixture
def other_receiver():
    with Receiver() as listening:
        yield listening.start()


@pytest.fixture
def form(admin, super_admin, app, receiver):
    """`app` may read it, and gets its events at `receiver`."""
    form = admin.publish()
    ok(admin.grant(form, app, subscribe=True))
    ok(set_endpoint(super_admin, app, f"{receiver.url}/hook?from=forms"))
    return form


@pytest.fixture
def family(person, settings):
    """Two pupils and their mother. The elder has an address of her own; mail is set up."""
    settings.EMAIL_URL = "memorymail://"
    elder = person(Role.STUDENT, name="大宝", email="elder@example.com")
    younger = person(Role.STUDENT, name="二宝")
    mother = person(Role.PARENT, email="mother@example.com")
    guard(mother, elder, younger)
    return SimpleNamespace(elder=elder, younger=younger, mother=mother)


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on."""

    def move(**span):
        before = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: before() + timedelta(**span))

    return move
