"""Every URL, tried by a bureau leader who handles a platform form in our school. Nothing else opens."""

import re
from dataclasses import replace

from django.db import connection, reset_queries
from django.test.utils import CaptureQueriesContext

from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import SchoolFactory
from tests.project.bureau.conftest import share
from tests.project.rules import CONSOLE_LISTS, MAY_SEE, api_rules, get, page_rules
from tests.project.test_permissions import WRITE
from tests.project.world import Who, undone

LISTS = re.compile(r"/api/form/admin/data/(forms|batch)")
"""These name no form. They show only the shared one, and a batch refuses each of our answers."""


def test_a_share_across_schools_opens_nothing_else_of_a_school(world, person):
    our, root = world.things, world.people[Who.SUPER_ADMIN]
    # Every right in the bureau, so that any which leaked into our school would show.
    roles, bureau = (Role.BUREAU, Role.SCHOOL_ADMIN), SchoolFactory()
    world.people["leader"], world.people["unshared"] = (
        person(*roles, school=bureau, modules=Module, sees_all=True, name="示例局长") for _ in "ab"
    )
    form = root.publish(school=0)
    ok(share(root, form, world.people["leader"], "handle", [our.school]))
    ok(world.people["leader"].post(f"admin/data/list?schId={our.school}", formUuid=form))
    ours = [*MAY_SEE, our.subject_name, world.room.name, our.form, our.answer, our.delivery, "颜色"]
    calls = [call for call, _allowed in api_rules(our) + page_rules(our)]
    calls = [replace(each, query=each.query | {"schId": our.school}) for each in calls]
    calls += [get(f"/admin/{listed}/") for listed in CONSOLE_LISTS]  # these take no school

    def send(who, call):
        reset_queries()
        with undone(), CaptureQueriesContext(connection) as queries:
            reply = world.send(who, call.method, call.target, call.body, call.content_type)
            return reply, any(WRITE.match(query["sql"]) for query in queries)

    faults = []
    for call in calls:
        reply, wrote = send("leader", call)
        sent = call.target.encode() + call.body
        if shown := [text for text in ours if text.encode() in reply.whole and text.encode() not in sent]:
            faults.append((call.target, "shows", shown))
        if reply.status_code in (403, 404) or LISTS.fullmatch(call.path):
            faults += [(call.target, "writes")] * wrote
        elif reply.status_code != send("unshared", call)[0].status_code:
            faults.append((call.target, "opens", reply.status_code))

    assert not faults, "\n".join(map(str, faults))
