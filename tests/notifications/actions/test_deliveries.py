from datetime import timedelta

import pytest
from django.utils import timezone

from identity.models import AuditEntry
from notifications.models import Delivery, State
from notifications.tasks import prune
from tests.callers import faults, ok, refusal
from tests.notifications.dispatching import deliveries, send_due

DELIVERIES = "admin/form-access/deliveries"


def listed(admin, **query):
    return ok(admin.get(DELIVERIES, **query))["items"]


def replay(admin, *delivery_ids):
    return admin.post(f"{DELIVERIES}/replay", deliveryIds=delivery_ids)


@pytest.fixture
def delivery(admin, student, form):
    student.answer(form, note="私事")
    return listed(admin)[0]["deliveryId"]


def test_the_list_is_newest_first_filtered_and_without_values(admin, student, app, form, delivery):
    send_due()
    student.answer(form, note="私事")

    assert [(each["seq"], each["state"]) for each in listed(admin, formUuid=form)] == [
        (2, "pending"),
        (1, "delivered"),
    ]
    assert [each["deliveryId"] for each in listed(admin, state="delivered", appKey=app.key)] == [delivery]
    assert listed(admin, formUuid=admin.publish()) == listed(admin, appKey="other") == []
    assert "私事" not in str(listed(admin))
    assert faults(admin.get(DELIVERIES, state="lost")).keys() == {"state"}


def test_a_school_admin_sees_and_replays_only_that_schools(super_admin, other_admin, teacher, delivery):
    assert (len(listed(super_admin)), listed(other_admin)) == (1, [])
    assert refusal(replay(other_admin, delivery)) == (404, 2, "delivery_not_found")
    assert refusal(replay(teacher, delivery))[0] == refusal(teacher.get(DELIVERIES))[0] == 403


def test_a_replay_sends_the_same_bytes_and_is_audited(admin, form, receiver, delivery):
    send_due()

    assert ok(replay(admin, delivery, delivery)) == {"replayed": 1}
    send_due()

    first, again = receiver.posts
    assert (again.body, again.headers["webhook-id"]) == (first.body, first.headers["webhook-id"])
    assert AuditEntry.objects.get(action="deliveries.replayed").target == form


def test_a_replay_needs_the_rights_that_its_bytes_need_now(admin, app, form, receiver, delivery):
    ok(admin.revoke(form, app))
    assert refusal(replay(admin, delivery)) == (409, 5, "not_subscribed")
    ok(admin.grant(form, app, read=False, subscribe=True))
    assert refusal(replay(admin, delivery)) == (409, 5, "not_readable")
    ok(admin.grant(form, app, subscribe=True))

    ok(replay(admin, delivery))
    send_due()

    assert [post.json["grantVersion"] for post in receiver.posts] == [1]


def test_a_replay_is_all_or_nothing(admin, app, delivery):
    revoked = admin.publish()
    ok(admin.grant(revoked, app, subscribe=True))
    admin.answer(revoked, note="x")
    send_due()
    ok(admin.revoke(revoked, app))

    assert refusal(replay(admin, delivery, listed(admin, formUuid=revoked)[0]["deliveryId"]))[0] == 409
    assert refusal(replay(admin, delivery, "0" * 32))[0] == 404
    assert deliveries("state") == ["delivered"] * 2


def test_what_failed_is_pruned_later_and_what_is_pending_or_withheld_never(student, form):
    ages = [(state, days) for days in (89, 91) for state in ("pending", "failed", "withheld")]
    for seq, (state, days) in enumerate(ages, 1):
        student.answer(form, note="x")
        Delivery.objects.filter(seq=seq).update(state=state, time=timezone.now() - timedelta(days))

    prune.call_local()

    assert deliveries("seq") == [1, 2, 3, 4, 6]


def test_delivered_rows_are_pruned_after_30_days(student, form):
    for _ in range(5):
        student.answer(form, note="x")
    for seq, state in enumerate(State.values, 1):
        Delivery.objects.filter(seq=seq).update(state=state, time=timezone.now() - timedelta(days=31))
    Delivery.objects.filter(seq=5).update(state="delivered", time=timezone.now() - timedelta(days=29))

    prune.call_local()

    assert deliveries("seq", "state") == [(1, "pending"), (3, "failed"), (4, "withheld"), (5, "delivered")]
