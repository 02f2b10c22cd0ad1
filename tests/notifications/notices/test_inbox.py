import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from answers.models import Approver
from forms_app.schema.versions import schema_cache
from identity.models import ClassMember
from identity.models.roles import Role
from notifications.models import Delivery, Notice, WaitingCount
from notifications.tasks import prune
from tests.answers.lookups import import_rows
from tests.callers import Caller, ok, refusal
from tests.factories import MembershipFactory
from tests.notifications.families import ask_pupils, counts, guard, inbox, remind
from tests.notifications.notices.requests import decide
from tests.privacy.traces import erase


def test_a_request_is_listed_with_what_deciding_it_takes(leave, family):
    answer = leave.ask()

    [item] = ok(leave.teacher.get("inbox"))["items"]

    assert item == item | {
        "kind": "decide",
        "formUuid": leave.form,
        "formName": "请假",
        "answerId": answer,
        "subjectId": family.elder.id,
        "subjectName": "大宝",
        "subjectClass": "一班",
        "stepName": "班主任",
        "revision": 1,
        "needsAssignee": False,
        "read": False,
    }
    assert (counts(leave.teacher), counts(leave.head), counts(family.mother)) == ((1, 0), (0, 0), (0, 0))


@pytest.mark.parametrize("size", [1, 2, 3])
def test_pages_give_the_requests_oldest_first_and_then_the_rest_newest_first(admin, leave, size):
    def announced():
        form = admin.publish(audience=["TEACHER"])
        return ok(admin.post(f"admin/forms/{form}/publish", notify=True))["formUuid"]

    older, *answers, newer = announced(), leave.ask(), leave.ask(), leave.ask(), announced()
    seen, cursor = [], ""
    while cursor is not None:
        page = ok(leave.teacher.get("inbox", size=size, cursor=cursor))
        for item in page["items"]:
            seen.append(item["answerId"] or item["formUuid"])
            if item["answerId"]:  # so the cursor's own notice has gone
                decide(leave.teacher, item["answerId"], "approve")
        cursor = page["nextCursor"]

    assert seen == [*answers, newer, older]
    assert refusal(leave.teacher.get("inbox", cursor="1-2-3"))[2] == "bad_cursor"


def test_requests_of_one_moment_are_each_listed_once(admin, leave, family):
    answers = import_rows(admin, leave.form, *[(family.elder, {"days": 1})] * 3)

    first = ok(leave.teacher.get("inbox", size=2))
    second = ok(leave.teacher.get("inbox", size=2, cursor=first["nextCursor"]))

    assert sorted(item["answerId"] for item in first["items"] + second["items"]) == sorted(answers)


def test_the_policy_has_the_last_word_over_a_row_that_is_out_of_date(leave):
    leave.ask()

    ClassMember.objects.filter(teaches=True).delete()

    assert Approver.objects.get().person_id == leave.teacher.id
    assert (inbox(leave.teacher), counts(leave.teacher)) == ([], (0, 0))


def test_only_ones_own_notices_in_this_school_are_listed_and_marked(admin, family, other_school):
    MembershipFactory(school=other_school, person=family.mother.person, roles=[Role.PARENT])
    elsewhere = Caller(family.mother.person, other_school.id)
    ok(elsewhere.post("me/school", schId=other_school.id))
    ok(family.mother.post("me/school", schId=admin.school_id))
    ok(remind(admin, ask_pupils(admin)))
    ids = inbox(family.mother, "id")

    assert [ok(other.post("inbox/read", ids=ids))["marked"] for other in (admin, elsewhere)] == [0, 0]
    assert (inbox(elsewhere), counts(family.mother)) == ([], (0, 2))
    assert ok(family.mother.post("inbox/read", ids=[ids[0], "0" * 32])) == {"marked": 1}
    assert (inbox(family.mother, "read"), counts(family.mother)) == ([True, False], (0, 1))


def test_a_reminder_is_listed_and_counted_only_while_it_is_pending(admin, family):
    form = ask_pupils(admin)
    ok(remind(admin, form))

    family.elder.answer(form, note="x")

    assert (inbox(family.mother, "subjectName"), counts(family.mother)) == (["二宝"], (0, 1))


def test_a_deleted_answer_or_form_leaves_the_inbox_until_it_is_restored(admin, leave, family):
    answer = leave.ask(5)
    decide(leave.teacher, answer, "approve")

    def seen():
        return inbox(leave.head), inbox(family.mother), counts(leave.head), counts(family.mother)

    there, gone = (["decide"], ["step_approved"], (1, 0), (0, 1)), ([], [], (0, 0), (0, 0))
    ok(admin.post("admin/data/delete", answerId=answer))
    assert seen() == gone
    ok(admin.post("admin/data/restore", answerId=answer))
    assert seen() == there
    ok(admin.call("DELETE", f"admin/forms/{leave.form}"))
    assert seen() == gone
    ok(admin.post(f"admin/forms/{leave.form}/restore"))
    assert seen() == there


def test_an_erased_request_leaves_no_notice_and_is_no_longer_counted(leave, family):
    decide(leave.teacher, leave.ask(5), "approve")
    ok(family.mother.submit(leave.form, {"days": 1}, subjectId=family.younger.id))
    leave.ask()

    erase(family.elder)

    assert (counts(leave.teacher), counts(leave.head), Notice.objects.count()) == ((1, 0), (0, 0), 1)


def test_an_approver_keeps_their_requests_until_their_erasure_has_removed_them(leave, monkeypatch):
    leave.ask()
    with monkeypatch.context() as interrupted:
        interrupted.setattr("privacy.actions.erasure.remove_from_school", lambda *args: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            erase(leave.teacher)
    assert (inbox(leave.teacher), counts(leave.teacher)) == (["decide"], (1, 0))

    erase(leave.teacher)

    left = [
        model.objects.filter(person=leave.teacher.id).count() for model in (Approver, Notice, WaitingCount)
    ]
    assert (left, Delivery.objects.filter(stream__receiver=leave.teacher.id).count()) == ([0, 0, 0], 0)
    assert counts(leave.head) == (1, 0)


def test_old_notices_go_unless_they_still_ask_for_something(admin, leave, family, later):
    decide(leave.teacher, leave.ask(5), "approve")
    ok(remind(admin, form := ask_pupils(admin)))
    family.younger.answer(form, note="x")
    prune.call_local()
    assert Notice.objects.count() == 7

    later(days=91)
    prune.call_local()

    assert sorted(Notice.objects.values_list("kind", "person")) == [
        ("decide", leave.head.id),
        ("due", family.elder.id),
        ("due", family.mother.id),
    ]


def test_more_notices_take_no_more_queries(admin, person, leave, monkeypatch):
    monkeypatch.setattr(schema_cache, "size", 0)
    me, office = leave.teacher, person(Role.TEACHER)
    guard(me, person(Role.STUDENT))

    def with_one_more_of_each():
        leave.ask()
        mine = admin.publish(settings={"steps": [{"name": "审批", "by": {"people": [office.id, me.id]}}]})
        office.answer(mine, note="x")
        decide(office, me.answer(mine, note="x"), "approve")
        ok(remind(admin, asked := ask_pupils(admin, guardiansFill=True)))
        ok(admin.post(f"admin/forms/{asked}/publish", notify=True))
        inbox(me)  # a process reads a form's sensitive keys once
        schema_cache.clear()
        with CaptureQueriesContext(connection) as made:
            return len(inbox(me)), len(made)

    few, queries = with_one_more_of_each()

    assert (few, with_one_more_of_each()) == (5, (10, queries))


@pytest.mark.skipif(connection.vendor != "sqlite", reason="MySQL's plan depends on the table's size")
def test_no_query_of_a_page_walks_or_sorts_the_notices(leave):
    leave.ask(), leave.ask()
    cursor = ok(leave.teacher.get("inbox", size=1))["nextCursor"]
    with CaptureQueriesContext(connection) as made:
        ok(leave.teacher.get("inbox", cursor=cursor))
        statements = [query["sql"] for query in made if 'FROM "events_notice"' in query["sql"]]

    assert statements
    for sql in statements:
        plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())
        assert "(person_id=? AND school_id=? AND waiting=?" in plan or "(subject_id=?)" in plan, sql
        assert "TEMP B-TREE" not in plan, sql
