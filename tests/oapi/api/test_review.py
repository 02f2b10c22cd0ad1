"""What an app learns of an answer's steps: from the calls, and from its webhooks."""

import json
from types import SimpleNamespace

import pytest

from identity.models.roles import Role
from tests.callers import ok
from tests.notifications.dispatching import set_endpoint
from tests.privacy.traces import erase, feed, webhooks


@pytest.fixture
def repair(admin, super_admin, app, person, student, settings):
    """The office has two people. One of them gives a repair to the worker, who has yet to do it."""
    settings.WEBHOOK_HOSTS = ["127.0.0.1"]
    clerk, colleague, worker = (
        person(Role.WORK_ACCOUNT, name=name) for name in ("示例干事", "示例同事", "示例师傅")
    )
    steps = [{"name": "派工", "by": {"people": [clerk.id, colleague.id]}}, {"name": "维修", "by": "assignee"}]
    form = admin.publish(settings={"steps": steps})
    ok(admin.grant(form, app, subscribe=True))
    ok(set_endpoint(super_admin, app, "http://127.0.0.1:9/never-called"))

    def assign():
        answer = student.answer(form, note="灯坏了")
        approval = {"decision": "approve", "comment": "今天去修", "assigneeId": worker.id}
        ok(clerk.post("answer/decide", answerId=answer, revision=1, **approval))
        return answer

    return SimpleNamespace(**locals())


def stored_text():
    return json.dumps(webhooks(), ensure_ascii=False)


def test_every_call_has_the_review_of_now_and_a_webhook_that_of_then(admin, app, school, repair):
    answer = repair.assign()

    review = ok(app.get("answer", schId=school.id, answerId=answer))["review"]

    assert (review["state"], review["step"], review["waitingFor"]) == ("waiting", 1, [repair.worker.id])
    assert [(each["userName"], each["comment"]) for each in review["decisions"]] == [("示例干事", "今天去修")]
    [listed] = ok(app.get("answers", schId=school.id, form_uuid=repair.form))["items"]
    events = feed(app, admin, repair.form)
    assert [each["review"] for each in (listed, *(event["answer"] for event in events))] == [review] * 3
    decided = {"state": "waiting", "step": 0, "decision": "approve"}
    assert [each["review"] for each in events] == [each["review"] for each in webhooks()] == [None, decided]
    submitted, approved = (each["answer"]["review"] for each in webhooks())
    assert (submitted["waitingFor"], submitted["decisions"]) == ([repair.clerk.id, repair.colleague.id], [])
    assert approved == review


def test_an_app_that_may_only_subscribe_learns_nothing_of_a_decision(admin, app, repair):
    ok(admin.grant(repair.form, app, read=False, subscribe=True))

    repair.assign()

    told = {"eventId", "seq", "type", "time", "schId", "formUuid", "version", "answerId", "erased"}
    assert [body.keys() - told for body in webhooks()] == [{"grantVersion"}] * 2


@pytest.mark.django_db(transaction=True)
def test_the_webhooks_of_an_erased_answer_keep_nothing_of_its_steps(student, repair):
    repair.assign()

    erase(student)

    assert [(body["answer"], body["review"]) for body in webhooks()] == [(None, None)] * 3


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("who", "gone"),
    [("clerk", {"示例干事", "今天去修"}), ("colleague", {"示例同事"}), ("worker", {"示例师傅"})],
)
def test_an_erased_approver_leaves_the_webhooks_and_the_rest_stays(repair, who, gone):
    texts = {"示例干事", "今天去修", "示例同事", "示例师傅", "灯坏了"}
    repair.assign()
    assert {text for text in texts if text in stored_text()} == texts

    erase(erased := getattr(repair, who))

    assert {text for text in texts if text not in stored_text()} == gone
    for review in (body["answer"]["review"] for body in webhooks()):
        named = [each[end] for each in review["decisions"] for end in ("userId", "assigneeId")]
        assert erased.id not in [*named, *review["waitingFor"]]
