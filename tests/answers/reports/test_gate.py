from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from tests.callers import ok, refusal
from tests.factories import field
from tests.notifications.families import seat

QUESTIONS = [
    field("born", "date"),
    field("start", "datetime"),
    field("end", "date"),
    field("back", "time"),
    field("visit", "date", sensitive=True),
    field("reason"),
]


def day(offset):
    return (timezone.localdate() + timedelta(days=offset)).isoformat()


@pytest.fixture
def form(admin, teacher):
    steps = [{"name": "德育处", "by": {"people": [teacher.id]}}]
    return admin.publish(*QUESTIONS, name="请假", settings={"steps": steps})


@pytest.fixture
def decide(teacher):
    def on(answer, decision):
        revision = ok(teacher.get("answer/detail", answerId=answer))["revision"]
        body = {"answerId": answer, "revision": revision, "decision": decision, "comment": "按时服药"}
        ok(teacher.post("answer/decide", **body))

    return on


def gate(caller, answer):
    return ok(caller.get("answer/gate", answerId=answer))


def is_offered(caller, answer):
    return ok(caller.get("answer/detail", answerId=answer))["hasGatePage"]


def test_it_has_the_pupil_the_dates_and_the_approver_and_nothing_else(form, student, decide):
    seat("一班", student)
    dates = {"start": f"{day(-1)}T08:00", "end": day(2), "back": "17:30"}
    answer = student.answer(form, born="2001-02-03", visit=day(9), reason="发烧", **dates)
    decide(answer, "approve")
    detail = ok(student.get("answer/detail", answerId=answer))

    page = gate(student, answer)

    assert datetime.fromisoformat(page.pop("now")).utcoffset() == timezone.localtime().utcoffset()
    assert page == {
        "formName": "请假",
        "answerNo": detail["answerNo"],
        "subjectName": "示例学生",
        "subjectClass": "一班",
        "state": "approved",
        "restarted": False,
        "approvals": [
            {"stepName": "德育处", "userName": "示例教师", "time": detail["review"]["decisions"][0]["time"]}
        ],
        "dates": [{"label": key, "value": value} for key, value in dates.items()],
        "firstDay": day(-1),
        "lastDay": day(2),
    }


def test_a_date_that_became_sensitive_later_is_left_out(form, admin, student):
    answer = student.answer(form, start=f"{day(0)}T08:00", end=day(2))
    admin.republish(form, field("start", "datetime"), field("end", "date", sensitive=True))

    assert [each["label"] for each in gate(student, answer)["dates"]] == ["start"]


def test_only_the_approval_of_its_present_values_counts(form, admin, student, decide):
    def seen():
        page = gate(student, answer)
        return page["state"], page["restarted"], len(page["approvals"]), is_offered(student, answer)

    answer = student.answer(form, end=day(0))
    assert seen() == ("waiting", False, 0, False)
    decide(answer, "approve")
    assert seen() == ("approved", False, 1, True)
    ok(admin.post("admin/data/edit", answerId=answer, values={"end": day(5)}))
    assert seen() == ("waiting", True, 0, False)
    decide(answer, "approve")
    assert seen() == ("approved", True, 1, True)
    decide(answer, "reject")
    assert seen() == ("rejected", True, 0, False)


def test_an_answer_without_steps_or_without_a_day_has_none(form, admin, student, decide):
    repair = student.answer(form, back="17:30", visit=day(0))
    decide(repair, "approve")

    for answer in (repair, student.answer(admin.publish(*QUESTIONS), end=day(0))):
        assert (gate(student, answer), is_offered(student, answer)) == (None, False)


def test_it_is_not_for_an_approver(form, student, teacher, decide):
    answer = student.answer(form, end=day(0))
    decide(answer, "approve")

    assert not is_offered(teacher, answer)
    assert refusal(teacher.get("answer/gate", answerId=answer))[0] == 403


@pytest.mark.parametrize("searchable", [True, False])
def test_a_third_date_does_not_stretch_the_period(admin, student, searchable):
    dates = [
        field("applied", "date"),
        *(field(key, "date", searchable=searchable) for key in ("start", "end")),
    ]
    form = admin.publish(*dates, settings={"steps": [{"name": "班主任", "by": "classTeacher"}]})

    page = gate(student, student.answer(form, applied=day(0), start=day(7), end=day(8)))

    assert (page["firstDay"], page["lastDay"]) == ((day(7), day(8)) if searchable else (None, None))
