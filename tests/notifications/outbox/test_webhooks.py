import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from huey.contrib.djhuey import HUEY
from standardwebhooks import Webhook

from answers.actions.bulk import store_answers
from answers.actions.submit import checked_answer
from answers.signals import answers_changed
from answers.tasks import release_held_answers
from forms_app.models import Form
from identity.models import RegisteredApp
from notifications.models import Delivery
from tests.access.calls import bind
from tests.callers import ok
from tests.notifications.dispatching import SECRET, deliveries, send_due, send_without_waiting, set_endpoint
from tests.notifications.receiver import answers


def test_a_webhook_is_the_feeds_event_signed_over_its_very_bytes(student, school, app, form, receiver):
    student.client.cookies["django_language"] = "en"
    student.answer(form, note="𠮷田的“请假”")

    send_due()

    [post] = receiver.posts
    [event] = ok(app.get("changes", schId=school.id, form_uuid=form))["items"]
    assert Webhook(SECRET).verify(post.body, post.headers) == event | {"grantVersion": 1}
    assert (post.target, post.headers["webhook-id"]) == ("/hook?from=forms", event["eventId"])
    assert deliveries("state", "tries", "last_reply") == [("delivered", 1, "HTTP 204")]


def test_each_event_carries_the_answer_as_it_was_then(admin, student, form, receiver):
    answer = student.answer(form, note="前")
    ok(admin.post("admin/data/edit", answerId=answer, values={"note": "后"}))
    ok(admin.post("admin/data/delete", answerId=answer))

    send_due()

    seen = [post.json["answer"] for post in receiver.posts]
    assert [each and each["values"]["note"] for each in seen] == ["前", "后", None]
    assert len({post.port for post in receiver.posts}) == 1


def test_a_retry_has_the_same_id_and_bytes_after_an_edit(admin, student, form, receiver):
    receiver.script = [answers(500)]
    answer = student.answer(form, note="前")
    send_due()
    ok(admin.post("admin/data/edit", answerId=answer, values={"note": "后"}))

    send_without_waiting()

    first, retry, _edit = receiver.posts
    assert receiver.seqs == [1, 1, 2]
    assert (retry.body, retry.headers["webhook-id"]) == (first.body, first.headers["webhook-id"])


def test_a_subscriber_gets_values_only_if_it_may_also_read(admin, student, app, form, receiver):
    ok(admin.grant(form, app, read=False, subscribe=True))
    student.answer(form, note="x")
    ok(bind(admin, form, app))
    student.answer(form, note="y")

    send_due()

    assert ["answer" in post.json for post in receiver.posts] == [False, True]


def test_values_are_withheld_from_an_app_that_has_since_lost_the_form(
    admin, student, app, other_app, form, receiver
):
    ok(admin.grant(form, app, read=False, subscribe=True))
    ok(bind(admin, form, app))
    student.answer(form, note="x")
    ok(bind(admin, form, other_app))

    send_due()

    assert (receiver.posts, deliveries("state")) == ([], ["withheld"])


def test_it_takes_a_subscribe_grant_in_that_school_and_an_endpoint(
    admin, other_admin, super_admin, app, other_app, form
):
    owned, shared = admin.publish(), super_admin.publish(school=0)
    ok(bind(admin, owned, app))
    ok(admin.grant(owned, app))
    ok(admin.grant(owned, other_app, subscribe=True))
    ok(other_admin.grant(shared, app, subscribe=True))

    admin.answer(owned, note="x")
    admin.answer(shared, note="x")
    other_admin.answer(shared, note="x")

    assert deliveries("school_id") == [other_admin.school_id]


@pytest.mark.parametrize("change", ["revoke", "grant"])
def test_a_changed_grant_withholds_what_is_unsent_and_rewrites_nothing(
    admin, student, app, form, receiver, change
):
    receiver.script = [answers(204), answers(500)]
    for _ in range(3):
        student.answer(form, note="x")
    send_due()
    bodies = deliveries("body")

    ok(getattr(admin, change)(form, app))

    assert deliveries("state") == ["delivered", "withheld", "withheld"]
    ok(admin.grant(form, app, subscribe=True))
    student.answer(form, note="x")
    send_due()
    assert [(post.json["seq"], post.json["grantVersion"]) for post in receiver.posts] == [
        (1, 1),
        (2, 1),
        (4, 3),
    ]
    assert deliveries("body")[:3] == bodies


@pytest.mark.parametrize("renewed", [False, True])
def test_a_delivery_that_commits_just_after_its_grant_changed_is_not_tried(
    admin, student, app, form, receiver, renewed
):
    student.answer(form, note="x")
    ok(admin.grant(form, app, subscribe=True) if renewed else admin.revoke(form, app))
    Delivery.objects.update(state="pending")

    send_due()

    assert (receiver.posts, deliveries("state", "tries")) == ([], [("withheld", 0)])


def test_an_app_that_left_the_directory_gets_nothing(student, form, receiver):
    student.answer(form, note="x")
    RegisteredApp.objects.all().delete()

    send_due()

    assert (receiver.posts, deliveries("state", "last_reply")) == ([], [("pending", "app_unconfirmed")])


@pytest.mark.django_db(transaction=True)
def test_a_change_that_is_rolled_back_leaves_no_delivery(admin, student, form):
    def fail(**signal):
        assert Delivery.objects.exists()
        raise RuntimeError

    answers_changed.connect(fail)
    try:
        with pytest.raises(RuntimeError):
            student.submit(form, {"note": "x"})
    finally:
        answers_changed.disconnect(fail)

    assert (admin.rows(form), deliveries("state")) == ([], [])


def queries_about_delivery(act):
    with CaptureQueriesContext(connection) as made:
        act()
        return sum("access_" in query["sql"] or "events_" in query["sql"] for query in made)


def test_a_submit_pays_one_query_when_nobody_subscribes(admin, student):
    form = admin.publish()

    assert queries_about_delivery(lambda: student.answer(form, note="x")) == 1


def test_more_subscribers_take_no_more_queries(admin, super_admin, student, other_app, form, receiver):
    ok(admin.grant(form, other_app, subscribe=True))
    ok(set_endpoint(super_admin, other_app, receiver.url))

    assert queries_about_delivery(lambda: student.answer(form, note="x")) == 4
    assert len(deliveries("state")) == 2


def test_an_import_makes_its_deliveries_together(admin, form, receiver):
    stored = Form.objects.get(uuid=form)
    rows = [checked_answer(admin.viewer, stored, {"note": str(number)}, admin.id) for number in range(50)]

    assert queries_about_delivery(lambda: store_answers(admin.viewer, stored, rows)) == 4
    send_due()
    assert receiver.seqs == list(range(1, 51))


def test_an_anonymous_answer_is_delivered_and_recorded_with_no_person_or_hour(
    admin, student, app, form, receiver
):
    anonymous = admin.publish(settings={"anonymous": True})
    ok(admin.grant(anonymous, app, subscribe=True))
    student.answer(anonymous, note="x")
    release_held_answers.call_local()
    assert not Delivery.objects.exists()

    ok(admin.post(f"admin/forms/{anonymous}/disable"))
    release_held_answers.call_local()
    send_due()

    event = receiver.posts[0].json
    [record] = ok(admin.get("admin/form-access/deliveries"))["items"]
    assert (event["answer"]["submitterId"], event["answer"]["subjectName"]) == (None, None)
    assert "T00:00:00" in event["time"] == record["time"]


@pytest.mark.django_db(transaction=True)
def test_a_queue_that_is_down_fails_no_submit(monkeypatch, caplog, student, form, receiver):
    def down(task):
        raise ConnectionError("the queue is down")

    monkeypatch.setattr(HUEY, "enqueue", down)

    student.answer(form, note="x")
    send_due()

    assert "the queue is down" in caplog.text
    assert receiver.seqs == [1]
