"""The home page's calls, and other lists of forms, take as many queries for many forms as for few."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from forms_app.schema.versions import schema_cache
from identity.models import SchoolClass
from identity.models.roles import Role
from tests.callers import ok
from tests.factories import field
from tests.notifications.families import guard, remind, seat


def counted(call):
    schema_cache.clear()
    with CaptureQueriesContext(connection) as queries:
        data = ok(call())
    return len(data["items"] if isinstance(data, dict) else data), len(queries)


@pytest.fixture(autouse=True)
def _the_cache_overflows(monkeypatch):
    """As if other schools' requests pushed out every schema as soon as it was loaded."""
    monkeypatch.setattr(schema_cache, "size", 0)


def test_the_home_page_takes_the_same_queries_whatever_the_forms(admin, person, student):
    parent, sibling = person(Role.PARENT), person(Role.STUDENT)
    guard(parent, student, sibling)
    seat("一班", student, sibling)
    in_class = {"classes": [SchoolClass.objects.get().id.hex]}

    def publish(**settings):
        if not settings.get("anonymous"):
            settings |= {"guardiansFill": True, "allowEdit": True}
        form = admin.publish(audience=["STUDENT"], settings={"oncePer": "subject"} | settings)
        ok(remind(admin, form))
        sender = sibling if settings.get("anonymous") else parent
        ok(sender.submit(form, {}, subjectId=sibling.id))
        revision = ok(admin.get(f"admin/forms/{form}"))["revision"]
        ok(admin.call("PATCH", f"admin/forms/{form}", {"name": "第二版", "revision": revision}))
        ok(admin.post(f"admin/forms/{form}/publish"))

    def measure():
        calls = [(parent, "todo"), (parent, "reminders"), (parent, "answer/mine")]
        calls += [(student, "todo"), (student, "reminders"), (sibling, "answer/mine")]
        calls += [(admin, "todo"), (admin, "admin/forms"), (admin, "admin/data/forms")]
        return zip(*(counted(lambda who=who, path=path: who.get(path)) for who, path in calls), strict=True)

    publish(roster=in_class)
    publish(anonymous=True)
    few, queries = measure()
    for once_per in ("day", "week", "month"):
        publish(oncePer=once_per, maxAnswers=9, roster={"people": [student.id, sibling.id]})
        publish(oncePer=once_per, anonymous=True)

    assert few == (1, 1, 1, 2, 2, 1, 2, 2, 2)
    assert list(measure()) == [(4, 4, 4, 8, 8, 4, 8, 8, 8), queries]


def test_a_dictionarys_forms_are_listed_in_the_same_queries(admin):
    ok(admin.post("admin/dicts", code="clubs", name="社团", items=[{"value": "a", "label": "甲"}]))

    def with_two_more():
        for _ in range(2):
            admin.publish(field("club", "select", options="dict:clubs"))
        return counted(lambda: admin.get("admin/dicts/clubs/usage"))

    _two, queries = with_two_more()

    assert with_two_more() == (4, queries)
