"""A bureau leader as a step of a platform form."""

import pytest

from identity.models import AuditEntry, School
from identity.models.roles import Role
from tests.callers import faults, ids, ok, refusal
from tests.factories import field, groups


@pytest.fixture
def requests(district):
    district.publish("count", steps=[{"name": "教育局审核", "by": {"people": [district.leader.id]}}])
    return district.answer(health="哮喘")


def decide(caller, answer, decision="approve", **more):
    return caller.post("answer/decide", answerId=answer, revision=1, decision=decision, **more)


def waits_for(admin, answer):
    return ok(admin.get("admin/data/detail", answerId=answer))["review"]["waitingFor"]


def test_the_step_is_theirs_in_their_schools_and_the_platforms_elsewhere(district, requests):
    waiting = [waits_for(*each) for each in zip(district.admins, requests, strict=True)]

    assert waiting == [[district.leader.id], [district.leader.id], [district.root.id]]
    assert refusal(decide(district.admins[2], requests[2]))[1] == 3
    assert refusal(decide(district.leader, requests[2]))[2] == "answer_not_found"
    ok(district.root.post("me/school", schId=0))
    assert ids(ok(district.root.get("inbox"))["items"]) == requests[2:]


def test_they_find_read_and_decide_from_their_own_login(district, requests):
    leader = district.leader
    inbox = ok(leader.get("inbox"))
    assert (inbox["waiting"], [each["schoolName"] for each in inbox["items"]]) == (
        2,
        ["示例甲校", "示例乙校"],
    )
    assert ok(leader.post("inbox/read", ids=[inbox["items"][0]["id"]]))["marked"] == 1
    request = ok(leader.get("answer/detail", answerId=requests[0]))
    assert (request["values"]["health"], request["own"]) == ("哮喘", False)

    assert ok(decide(leader, requests[0], "return", comment="请补充"))["review"]["state"] == "returned"

    assert ids(ok(leader.get("inbox"))["items"]) == requests[1:2]
    assert ids(ok(leader.get("answer/decided"))["items"]) == requests[:1]
    assert [each["kind"] for each in ok(district.admins[0].get("inbox"))["items"]] == ["returned"]
    entries = AuditEntry.objects.filter(operator=leader.id).values_list("school_id", "action")
    assert set(entries) == {
        (district.schools[0], action) for action in ("sensitive.revealed", "bureau.changed")
    }


def test_requests_and_past_decisions_follow_the_share(district, requests, django_capture_on_commit_callbacks):
    ok(decide(district.leader, requests[0]))

    with django_capture_on_commit_callbacks(execute=True):
        district.share("count", district.schools[2:])

    assert ids(ok(district.leader.get("inbox"))["items"]) == requests[2:]
    assert waits_for(district.admins[1], requests[1]) == [district.root.id]
    assert ok(district.leader.get("answer/decided"))["items"] == []
    assert refusal(district.leader.get("answer/detail", answerId=requests[0]))[2] == "answer_not_found"


def test_a_school_cannot_hand_the_bureaus_step_to_its_own_staff(district, requests):
    admin = district.admins[0]
    district.share("handle")
    passed = {"answerId": requests[0], "revision": 1, "userId": admin.id}

    for caller in (admin, district.leader):
        assert refusal(caller.post("answer/reassign", **passed))[1] == 3


@pytest.mark.parametrize("fault", ["steps[0].by.people[0]", "steps[1].by"])
def test_a_platform_step_names_only_leaders_who_name_no_assignee(district, fault):
    named = district.admins[0] if "people" in fault else district.leader
    steps = [{"name": "审核", "by": {"people": [named.id]}}, {"name": "办理", "by": "assignee"}]
    form = {"code": "new", "name": "新的", "audience": ["TEACHER"], "groups": groups(field("note"))}

    reply = district.root.post("admin/forms?schId=0", **form, settings={"steps": steps})

    assert f"settings.{fault}" in faults(reply)


def test_a_leader_who_handles_returns_what_the_school_has_approved_itself(district, person):
    form, admin = (
        district.publish("read", steps=[{"name": "校内审核", "by": "gradeHead"}]),
        district.admins[0],
    )
    teacher = person(Role.TEACHER, school=School.objects.get(id=admin.school_id))
    answer = teacher.answer(form, note="初稿")
    ok(decide(admin, answer))
    returning = {"answerId": answer, "revision": 2, "decision": "return", "comment": "请补充"}
    for caller in (district.leader, admin):
        assert refusal(caller.post("answer/decide", **returning))[1] == 3

    district.share("handle")
    assert ok(district.leader.post("answer/decide", **returning))["review"]["state"] == "returned"

    ok(teacher.post("answer/edit", answerId=answer, values={"note": "二稿"}))
    assert waits_for(admin, answer) == [admin.id]


def test_the_author_is_told_of_schools_where_the_step_has_nobody(district):
    form = district.publish(
        steps=[{"name": "审核", "by": {"people": [district.leader.id]}}],
        oncePer="school",
        schools=district.schools,
    )

    [warning] = ok(district.root.post(f"admin/forms/{form}/reach?schId=0"))["stepWarnings"]

    assert "1 所学校" in warning
