from types import SimpleNamespace

import pytest

from identity.models.roles import Role
from tests.callers import ok
from tests.factories import field, options
from tests.notifications.dispatching import set_endpoint
from tests.notifications.families import guard


@pytest.fixture
def form(admin, super_admin, app, settings):
    """Pupils, parents and staff fill it; `app` reads it and has its webhooks waiting."""
    settings.WEBHOOK_HOSTS = ["127.0.0.1"]
    seats = [option | {"quota": 2} for option in options("bus", "train")]
    form = admin.publish(
        field("note", searchable=True),
        field("by", "radio", options=seats, searchable=True),
        field("friends", "person", maxItems=3, searchable=True),
        field("files", "upload"),
        audience=["STUDENT"],
        settings={"guardiansFill": True, "allowEdit": True},
    )
    ok(admin.grant(form, app, subscribe=True))
    ok(set_endpoint(super_admin, app, "http://127.0.0.1:9/never-called"))
    return form


@pytest.fixture
def family(person):
    pupil, sibling = person(Role.STUDENT, name="示例姐姐"), person(Role.STUDENT, name="示例弟弟")
    mother = person(Role.PARENT, name="示例妈妈", email="mother@example.com")
    guard(mother, pupil, sibling)
    return SimpleNamespace(pupil=pupil, sibling=sibling, mother=mother)
