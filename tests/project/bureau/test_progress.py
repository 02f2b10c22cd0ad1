"""Progress and reminders that count schools."""

from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from identity.models import Person, School
from identity.models.roles import Role
from notifications.actions.scheduled_reminders import send_due_reminders
from notifications.models import Notice
from tests.callers import faults, ok
from tests.factories import SchoolFactory
from tests.spreadsheets.readers import by_calamine


def progress(caller, form, **query):
    return ok(caller.get("admin/data/progress", formUuid=form, **query))


def states(reply):
    return [(each["schId"], each["state"]) for each in reply]


def reminded():
    return set(Notice.objects.filter(kind="due").values_list("person", flat=True))


def test_each_school_is_answered_returned_or_missing(district):
    form, root = district.publish(oncePer="school", schools=district.schools), district.root
    first, second, third = district.schools
    _done, wrong = (admin.answer(form, note="好") for admin in district.admins[:2])
    ok(district.leader.post("admin/data/status", answerId=wrong, status="rejected", remark="有误"))

    whole, shared = progress(root, form, schId=0), progress(district.leader, form)
    assert states(whole["schools"]) == [(first, "answered"), (second, "returned"), (third, "missing")]
    assert states(shared["schools"]) == [(first, "answered"), (second, "returned")]
    assert [(each["answered"], each["expected"]) for each in (whole, shared)] == [(1, 3), (1, 2)]
    assert states(progress(district.admins[1], form)["schools"]) == [(second, "returned")]
    assert states(ok(district.leader.get("admin/data/missing", formUuid=form))["items"]) == [
        (second, "returned")
    ]
    sheet = root.post("admin/data/export/missing?schId=0", formUuid=form, format="csv").getvalue()
    assert sheet.decode("utf-8-sig").splitlines()[1:] == [
        f"示例乙校,{second},已退回",
        f"示例丙校,{third},未填报",
    ]


def test_with_no_school_picked_the_bureau_is_not_expected_but_a_school_without_admins_is(
    district, person, school
):
    form, root = district.publish(oncePer="school"), district.root
    sent, delegated, deserted = district.admins
    sent.answer(form, note="好")
    clerk = person(Role.TEACHER, school=School.objects.get(id=delegated.school_id))
    ok(delegated.call("PUT", f"admin/forms/{form}/delegates", {"userIds": [clerk.id]}))
    Person.objects.filter(id__in=[sent.id, delegated.id, deserted.id]).update(is_active=False)

    whole = progress(root, form, schId=0)
    assert {each["schId"]: (each["state"], each["canAnswer"]) for each in whole["schools"]} == {
        school.id: ("missing", False),
        sent.school_id: ("answered", False),
        delegated.school_id: ("missing", True),
        deserted.school_id: ("missing", False),
    }
    assert (whole["answered"], whole["expected"]) == (1, 4)


def test_a_reminder_reaches_those_who_may_answer_in_the_missing_schools(district, person):
    empty = SchoolFactory()
    form = district.publish(oncePer="school", schools=[*district.schools, empty.id])
    school, (done, late, unshared) = School.objects.get(id=district.schools[1]), district.admins
    clerk, _teacher = (person(Role.TEACHER, school=school) for _ in "ab")
    ok(late.call("PUT", f"admin/forms/{form}/delegates", {"userIds": [clerk.id]}))
    done.answer(form, note="好")

    first = ok(district.leader.post("admin/data/remind", formUuid=form))
    assert (first["missing"], first["reminded"], reminded()) == (1, 1, {late.id, clerk.id})
    second = ok(district.root.post("admin/data/remind?schId=0", formUuid=form))
    assert [second[key] for key in ("missing", "reminded", "alreadyReminded", "unreachable")] == [3, 1, 1, 1]
    assert reminded() == {late.id, clerk.id, unshared.id}

    assert len(ok(clerk.get("reminders"))["items"]) == 1
    late.answer(form, note="补上")
    assert ok(clerk.get("reminders"))["items"] == []


def test_a_scheduled_reminder_keeps_to_the_picked_schools_that_are_missing(district):
    closes = (timezone.now() + timedelta(minutes=30)).isoformat()
    form = district.publish(
        oncePer="school", schools=district.schools[:2], closesAt=closes, remindBefore=[60]
    )
    district.admins[0].answer(form, note="好")

    send_due_reminders()

    assert reminded() == {district.admins[1].id}


def test_another_platform_form_counts_people_by_school(district, person):
    form = district.publish(oncePer="subject")
    person(Role.TEACHER, school=School.objects.get(id=district.schools[0]))
    person(Role.TEACHER, school=School.objects.get(id=district.leader.school_id))
    district.admins[0].answer(form, note="好")

    schools = progress(district.leader, form)["schools"]

    assert [(each["name"], each["answered"], each["expected"]) for each in schools] == [
        ("示例甲校", 1, 2),
        ("示例乙校", 0, 1),
    ]
    assert list(faults(district.leader.get("admin/data/missing", formUuid=form))) == ["schId"]


def test_more_schools_take_no_more_queries(district, person):
    forms = [district.publish(oncePer=each) for each in ("school", "subject")]

    def queries(admins):
        for admin in admins:
            for form in forms:
                admin.answer(form, note="好")
        with CaptureQueriesContext(connection) as captured:
            for form in forms:
                progress(district.root, form, schId=0)
        return len(captured)

    queries([])  # fills the caches
    few = queries(district.admins)
    assert queries([person(Role.LEADER, school=SchoolFactory()) for _ in range(4)]) == few


def test_a_pivot_and_its_filter_call_a_schools_rejected_answer_returned(district):
    form = district.publish(oncePer="school")
    answer = district.admins[0].answer(form, note="好")
    ok(district.leader.post("admin/data/status", answerId=answer, status="rejected", remark="有误"))

    query = {"formUuid": form, "rows": "$status", "status": "rejected", "format": "xlsx"}
    [sheet] = by_calamine(district.leader.post("admin/data/export/pivot", **query).getvalue()).values()

    assert {"筛选：状态：已退回", "已退回"} <= {row[0] for row in sheet}
