"""A submit that starts from a copy of its form ends as one that reads the form."""

from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from answers.submission import recent_forms
from forms_app.models import Form, FormStatus
from identity.models.roles import Role
from tests.callers import ok, refusal
from tests.factories import field

pytestmark = pytest.mark.django_db


def test_a_later_submit_reads_twice_before_the_lock(student, form):
    ok(student.submit(form, {}))

    with CaptureQueriesContext(connection) as queries:
        ok(student.submit(form, {}))

    statements = [query["sql"] for query in queries]
    assert [each.startswith("SELECT") for each in statements[:3]] == [True, True, False]
    assert sum("forms_app_form" in each and "access_grant" not in each for each in statements) == 1


def test_a_right_that_the_form_takes_away_ends_at_once(admin, student):
    form = admin.publish(settings={"staffFill": True})
    ok(admin.submit(form, {}, subjectId=student.id))

    ok(admin.change(form, settings={"staffFill": False}))

    assert refusal(admin.submit(form, {}, subjectId=student.id))[2] == "subject_forbidden"
    assert len(admin.rows(form)) == 1


def test_another_school_gets_no_copy(person, other_school, student, form):
    ok(student.submit(form, {}))

    assert refusal(person(Role.STUDENT, school=other_school).submit(form, {}))[2] == "form_not_found"


@pytest.mark.parametrize("seed", range(3))
def test_every_reply_is_the_one_without_a_copy(admin, person, seed):
    pupils = [person(Role.STUDENT) for _ in range(2)]
    settings = [
        {},
        {"staffFill": False},
        {"oncePer": "subject"},
        {"maxAnswers": 8},
        {"roster": {"people": [pupils[0].id]}},
        {"closesAt": "2000-01-01T00:00:00+08:00"},
    ]

    def replies(code, between):
        random, form = Random(seed), admin.publish(field("note"), code=code)
        row = Form.objects.filter(uuid=form)
        for _ in range(40):
            match random.randrange(6):
                case 0 | 1:
                    row.update(settings=random.choice(settings))
                case 2:
                    row.update(status=random.choice([FormStatus.DISABLED, *[FormStatus.PUBLISHED] * 3]))
                    row.update(live=random.choice([None, True, True, True]))
                case 3:
                    row.update(status=FormStatus.PUBLISHED, live=True, settings={})
                    admin.republish(form, field("note", required=random.random() < 0.5))
            between()
            sender, subject = random.choice([(admin, pupils[1]), *((each, each) for each in pupils)])
            values, request = random.choice([{}, {"note": "x"}]), f"request-{random.randrange(30)}"
            reply = sender.submit(form, values, subjectId=subject.id, requestId=request).json()
            yield reply.get("reason") or (reply["data"]["answerNo"][-5:], reply["data"]["version"])

    assert list(replies("copied", lambda: None)) == list(replies("read", recent_forms._COPIES.clear))
