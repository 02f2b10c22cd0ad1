"""The forms list and the console's home count as the progress tab does, for whoever looks."""

from random import Random
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from answers.reports import counts
from forms_app.schema.versions import _fields_ever, schema_cache
from identity.models.roles import Module, Role
from tests.answers.lookups import import_rows
from tests.answers.wire import act, at, stats
from tests.callers import Caller, ok
from tests.factories import MembershipFactory, SchoolFactory
from tests.notifications.families import guard, seat

DAYS = ("2026-02-26", "2026-03-02", "2026-03-09", "2026-03-10")
"""Last month, last week, yesterday and today."""
KINDS = (
    {},
    {"onDemand": True, "oncePer": "day"},
    *({"oncePer": each} for each in ("subject", "day", "week", "month")),
    {"closesAt": "2026-04-01T00:00"},
    {"anonymous": True},
    *({"anonymous": True, "oncePer": each} for each in ("subject", "week")),
    {"lookup": True},
    *({"oncePer": "teacher", "anonymous": each} for each in (False, True)),
)
PLATFORM_KINDS = ({"oncePer": "school"}, {"oncePer": "day"}, {"anonymous": True, "oncePer": "subject"}, {})


@pytest.fixture
def world(admin, other_admin, super_admin, person, other_school):
    """Two schools and a bureau. One teacher works in both schools."""
    pupils = [person(Role.STUDENT) for _ in range(7)]
    teacher, parent = person(Role.TEACHER, modules=[Module.DATA]), person(Role.PARENT)
    rooms = [seat("一班", *pupils[:3], teacher=teacher), seat("二班", *pupils[3:6])]
    guard(parent, pupils[0], pupils[3])
    MembershipFactory(school=other_school, person=teacher.person, roles=[Role.TEACHER])
    holder, counter = person(Role.TEACHER), person(Role.LEADER, modules=[Module.STATS])
    leader = person(Role.BUREAU, school=SchoolFactory())
    platform = Caller(super_admin.person, 0)
    ok(platform.post("me/school", schId=0))
    return SimpleNamespace(
        admin=admin,
        admins=[admin, other_admin],
        platform=platform,
        holder=holder,
        teacher=teacher,
        leader=leader,
        parent=parent,
        pupils=pupils,
        rooms=[each.id.hex for each in rooms],
        fillers=[*pupils, teacher, parent, admin, other_admin, person(Role.STUDENT, school=other_school)],
        lookers=[admin, teacher, holder, counter, leader, platform],
    )


def school_form(world, random, kind):
    settings = dict(kind)
    if not kind.get("anonymous"):
        settings |= {"teachersSeeClass": random.random() < 0.7, "guardiansFill": random.random() < 0.5}
    if kind and random.random() < 0.5:
        named = [each.id for each in random.sample(world.pupils, random.randrange(3))]
        settings["roster"] = {"classes": random.sample(world.rooms, 1), "people": named}
    audience = random.choice([["STUDENT"], ["STUDENT", "TEACHER"], ["STUDENT", "PARENT"], ["PARENT"]])
    if kind.get("oncePer") == "teacher":
        audience = ["STUDENT"]
    form = world.admin.publish(audience=audience, settings=settings)
    if random.random() < 0.5:
        ok(world.admin.share(form, (world.holder, "count")))
    return form


def platform_form(world, random, kind):
    schools = [each.school_id for each in world.admins]
    picked = (
        {"schools": random.sample(schools, random.randint(1, 2))} if kind.get("oncePer") == "school" else {}
    )
    form = world.platform.publish(school=0, settings=kind | picked)
    share = {
        "userId": world.leader.id,
        "access": "count",
        "schools": random.sample(schools, random.randint(1, 2)),
    }
    ok(world.platform.call("PUT", f"admin/forms/{form}/shares?schId=0", {"items": [share]}))
    return form


def answer(world, random, form, kind, today):
    """Some of these are refused, as they would be in a school."""
    if kind.get("lookup"):
        return look_up(world, random, form) if today else None
    for who in random.sample(world.fillers, 8 if today else 2):
        child = {"subjectId": world.pupils[0].id} if who is world.parent and random.random() < 0.7 else {}
        target = {"targetId": world.teacher.id} if kind.get("oncePer") == "teacher" else {}
        receipt = who.submit(form, {}, **child, **target).json()["data"]
        if receipt and receipt["answerId"] and random.random() < 0.3:
            [admin] = [each for each in world.admins if each.school_id == who.school_id]
            action, more = random.choice([("delete", {}), ("status", {"status": "rejected"})])
            act(admin, action, receipt["answerId"], **more)
    return None


def look_up(world, random, form):
    expected = ok(world.admin.get(f"admin/forms/{form}"))["settings"].get("roster")
    for pupil in (
        world.pupils[:3] if not expected or world.rooms[0] in expected["classes"] else world.pupils[3:6]
    ):
        [row] = import_rows(world.admin, form, (pupil, {}))
        if random.random() < 0.6:
            ok(pupil.get("answer/detail", answerId=row))


def on_the_progress_tab(caller, form):
    progress = ok(caller.get("admin/data/progress", formUuid=form["formUuid"]))
    assert (form["period"], form["scopes"]) == (progress["period"], progress["scopes"])
    if form["settings"]["expectsEveryone"]:
        return {"expected": progress["expected"], "answered": progress["answered"]}
    by_status = stats(caller, form["formUuid"])["byStatus"]
    assert progress["answers"] == sum(each["count"] for each in by_status if each["value"] != "rejected")
    return {"expected": None, "answered": progress["answers"]}


def test_every_count_is_that_of_the_progress_tab(world, monkeypatch):
    random = Random(1)
    monkeypatch.setattr(counts, "MOST_SELECTS", 5)
    with at(f"{DAYS[0]}T08:00"):
        forms = [(school_form(world, random, kind), kind) for kind in KINDS]
        forms += [(platform_form(world, random, kind), kind) for kind in PLATFORM_KINDS]
    for day in DAYS:
        with at(f"{day}T09:00"):
            for form, kind in forms:
                if (
                    day == DAYS[-1]
                    or kind.get("oncePer") in ("day", "week", "month")
                    or kind.get("anonymous")
                ):
                    answer(world, random, form, kind, day == DAYS[-1])

    seen = set()
    with at(f"{DAYS[-1]}T10:00"):
        for caller in world.lookers:
            listed = {each["formUuid"]: each for each in ok(caller.get("admin/overview"))["items"]}
            running = ok(caller.get("admin/home"))["running"]["items"]
            assert running
            assert [each["counts"] for each in running] == [
                listed[each["formUuid"]]["counts"] for each in running
            ]
            for form in listed.values():
                assert form["counts"] == on_the_progress_tab(caller, form), form["settings"]
                seen.add(tuple(form["counts"].values()))
    assert len(seen) > 15


def test_the_pages_take_the_same_queries_for_twice_the_forms(world, monkeypatch):
    monkeypatch.setattr(schema_cache, "size", 0)

    def with_one_more_of_each_kind():
        for kind in ({"oncePer": "day"}, {"onDemand": True}, {"lookup": True}):
            form = world.admin.publish(settings=kind | {"teachersSeeClass": True})
            ok(world.admin.share(form, (world.admin, "manage")))
            world.pupils[0].submit(form, {})
        world.admin.publish(audience=["STUDENT"], settings={"oncePer": "teacher", "anonymous": True})
        for kind in PLATFORM_KINDS[:2]:
            form = platform_form(world, Random(0), kind)
            world.admin.submit(form, {})
        return [queries(caller, path) for caller in callers for path in paths]

    def queries(caller, path):
        schema_cache.clear()
        _fields_ever.cache_clear()
        with CaptureQueriesContext(connection) as made:
            assert caller.client.get(path).status_code == 200
        return path, len(made)

    callers = world.admin, world.teacher, world.leader, world.platform
    paths = [
        "/admin/",
        "/admin/forms",
        *(f"/api/form/admin/{each}" for each in ("home", "overview", "overview?mine=true")),
    ]

    assert with_one_more_of_each_kind() == with_one_more_of_each_kind()
