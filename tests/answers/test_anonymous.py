from datetime import date

import pytest

from answers.ledger import forget_anonymous_requests
from answers.models import Answer, AnswerEvent, Participation
from identity.models import AuditEntry, Person
from identity.roles import Role
from tests.answers.wire import act, at, detail, eq, reason
from tests.callers import ok


@pytest.fixture
def form(admin):
    return admin.publish(settings={"anonymous": True})


def test_an_answer_and_its_history_hold_no_person_and_only_the_day(admin, student, form):
    with at("2020-03-02T14:35:10"):
        answer = student.answer(form, note="x")
        ok(act(admin, "status", answer, status="done"))

    shown, history = detail(admin, answer), ok(admin.get("admin/data/log", answerId=answer))

    assert {shown[key] for key in ("submitterId", "submitterName", "subjectId", "subjectName")} == {None}
    assert {shown["submitTime"], *(line["time"] for line in history)} == {"2020-03-02T00:00:00+08:00"}
    assert set(AnswerEvent.objects.values_list("operator", flat=True)) == {None}
    assert admin.rows(form, eq("$submitterId", student.id)) == ok(student.get("answer/mine"))["items"] == []
    assert ok(student.get("todo"))["items"][0]["answered"]


def test_the_record_of_who_took_part_does_not_keep_their_order(person, form):
    people = [person(Role.STUDENT) for _ in range(15)]
    for each in people:
        each.answer(form)

    stored = list(Participation.objects.order_by("id").values_list("person", flat=True))

    assert sorted(stored) == [each.id for each in people] != stored
    assert {each.name for each in Participation._meta.fields} == {"id", "ledger", "period", "person"}


def test_nobody_fills_for_another_drafts_or_corrects(admin, student, form):
    answer = student.answer(form)

    assert reason(admin.submit(form, {}, subjectId=student.id)) == "subject_forbidden"
    assert reason(student.call("PUT", f"answer/draft?formUuid={form}", {"values": {}})) == "anonymous"
    assert reason(student.post("answer/withdraw", answerId=answer)) == "outside_scope"


def test_a_repeat_is_recognised_for_a_day_and_then_its_trace_is_gone(admin, student, form):
    named = admin.publish()
    with at("2020-03-02T23:59"):
        first = ok(student.submit(form, {}, requestId="r"))
        ok(student.submit(named, {}, requestId="r"))
    with at("2020-03-03T23:59"):
        forget_anonymous_requests()
        assert ok(student.submit(form, {}, requestId="r")) == first

    forget_anonymous_requests()

    assert [bool(answer.request_key) for answer in Answer.objects.order_by("id")] == [False, True]


def test_the_audit_log_names_the_staff_who_change_an_answer_and_never_its_author(admin, student, form):
    answer, named = student.answer(form, note="x"), student.answer(admin.publish())

    for each in (answer, named):
        ok(act(admin, "edit", each, values={"note": "y"}))
        ok(admin.post("admin/data/batch", answerIds=[each], action="status", status="done"))
        ok(act(admin, "delete", each))
        ok(act(admin, "restore", each))

    entries = AuditEntry.objects.exclude(action="form.published").order_by("time")
    assert [(entry.operator_id, entry.target, entry.detail) for entry in entries] == [
        (admin.id, form, {"answer": answer, "change": f"answer.{change}"})
        for change in ("edited", "status_changed", "deleted", "restored")
    ]


def test_logging_in_and_answering_leave_no_time_on_the_person(student, form):
    student.answer(form)

    stored = Person.objects.values().get(id=student.id)

    assert [name for name, value in stored.items() if isinstance(value, date)] == []
