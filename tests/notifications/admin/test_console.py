from functools import partial
from urllib.parse import urljoin

import pytest
from standardwebhooks import Webhook

from notifications.models import Delivery, Endpoint, Robot
from tests.access.console import act, page, rows, save
from tests.callers import ok
from tests.identity.browsing import open_page, text
from tests.notifications.dispatching import SECRET, deliveries, send_due
from tests.notifications.receiver import answers

ENDPOINTS, DELIVERIES = "events/endpoint/", "events/delivery/"


def test_an_endpoints_secret_goes_in_and_never_comes_out(super_admin, app, receiver):
    refused = save(
        super_admin, f"{ENDPOINTS}add/", app_key=app.key, url="http://other.example", secret=SECRET
    )
    saved = save(super_admin, f"{ENDPOINTS}add/", app_key=app.key, url=receiver.url, secret=SECRET)
    change = f"{ENDPOINTS}{Endpoint.objects.get().pk}/change/"
    moved = save(super_admin, change, url=f"{receiver.url}/new")

    assert "FORMCENTER_WEBHOOK_HOSTS" in refused
    assert Endpoint.objects.values_list("url", "secret").get() == (f"{receiver.url}/new", SECRET)
    assert SECRET[6:] not in refused + saved + moved + page(super_admin, change)


@pytest.mark.parametrize(
    "guess", [f"{ENDPOINTS}?secret__startswith=whsec_", f"{DELIVERIES}?body__contains=a"]
)
def test_a_filter_cannot_spell_out_what_is_hidden(super_admin, form, guess):
    assert super_admin.client.get(f"/admin/{guess}").status_code == 400


def test_a_school_admin_sees_no_endpoint(admin, form):
    for path in (ENDPOINTS, f"{ENDPOINTS}add/", f"{ENDPOINTS}{Endpoint.objects.get().pk}/change/"):
        assert admin.client.get(f"/admin/{path}").status_code == 403


def test_a_test_event_is_signed_and_its_reply_shown(super_admin, form, receiver):
    receiver.script = [answers(500)]

    assert "未接收测试消息：HTTP 500" in act(super_admin, ENDPOINTS, "test", Endpoint.objects.get())
    assert "已接收测试消息：HTTP 204" in act(super_admin, ENDPOINTS, "test", Endpoint.objects.get())
    assert (
        Webhook(SECRET).verify(receiver.posts[0].body, receiver.posts[0].headers)["type"] == "endpoint.test"
    )


def test_a_removed_endpoint_gets_nothing_more(super_admin, student, form, receiver):
    student.answer(form, note="x")

    act(super_admin, ENDPOINTS, "remove", Endpoint.objects.get())
    student.answer(form, note="y")
    send_due()

    assert (receiver.posts, deliveries("last_reply")) == ([], ["no_address"])


def test_deliveries_are_shown_to_their_school_without_the_answer(admin, other_admin, student, form, receiver):
    receiver.script = [answers(503)]
    student.answer(form, note="私事")
    send_due()

    for shown in (page(admin, DELIVERIES), page(admin, f"{DELIVERIES}{Delivery.objects.get().pk}/change/")):
        assert "HTTP 503" in shown
        assert "私事" not in shown
    assert len(rows(admin, DELIVERIES, state__exact="pending", stream__medium__exact="webhook", q="svc")) == 1
    assert rows(other_admin, DELIVERIES) == []


def test_a_replay_is_the_apis(admin, student, app, form, receiver):
    student.answer(form, note="x")
    send_due()

    act(admin, DELIVERIES, "send_again", Delivery.objects.get())
    send_due()
    ok(admin.revoke(form, app))

    assert receiver.seqs == [1, 1]
    assert "无权订阅" in act(admin, DELIVERIES, "send_again", Delivery.objects.get())


def test_an_endpoint_is_not_overwritten_unseen(super_admin, app, receiver):
    add = partial(save, super_admin, f"{ENDPOINTS}add/", app_key=app.key, secret=SECRET)
    add(url=receiver.url)
    change = f"{ENDPOINTS}{Endpoint.objects.get().pk}/change/"
    send = open_page(super_admin, f"/admin/{change}")
    save(super_admin, change, url=f"{receiver.url}/new")

    assert "已有推送地址" in add(url=receiver.url)
    assert send().context["form"].meanwhile
    assert Endpoint.objects.get().url == f"{receiver.url}/new"


def test_a_robot_is_not_overwritten_unseen(admin, receiver):
    address = urljoin(receiver.url, "/cgi-bin/webhook/send?key=")
    first, second = (open_page(admin, "/admin/events/robot/add/") for _tab in "ab")

    assert [first(url=f"{address}1").status_code for _click in "ab"] == [302, 302]
    assert "已有群机器人" in text(second(url=f"{address}2"))
    assert Robot.objects.get().url == f"{address}1"
