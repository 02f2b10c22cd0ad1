import os
import signal
from datetime import timedelta

import pytest
import requests
from django.db import OperationalError
from django.db.models import F
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from formcenter.monitoring import metrics
from notifications.models import Delivery, State
from tests.callers import ok
from tests.formcenter.monitoring.test_logs import lines_of
from tests.notifications.dispatching import set_endpoint
from tests.servers import Server, eventually

TOKEN = "a-token-for-prometheus"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(autouse=True)
def _metrics_are_on(settings, db):
    settings.METRICS_TOKEN = TOKEN


def samples(reply=None):
    """Values by name and label values."""
    families = text_string_to_metric_families((reply or Client().get("/metrics", headers=BEARER)).text)
    return {
        (each.name.removeprefix("formcenter_"), *dict(sorted(each.labels.items())).values()): each.value
        for family in families
        for each in family.samples
    }


def counted_during(act):
    before = samples()
    act()
    return {
        key: value - before.get(key, 0)
        for key, value in samples().items()
        if key[0].endswith(("_total", "_count")) and "/metrics" not in key and value != before.get(key)
    }


@pytest.mark.parametrize("offered", ["", "Bearer ", "Bearer wrong", TOKEN, "Bearer é"])
def test_without_the_token_there_is_no_such_page(super_admin, offered):
    assert super_admin.client.get("/metrics", headers={"Authorization": offered}).status_code == 404


def test_with_no_token_set_nothing_opens_it(settings, client):
    settings.METRICS_TOKEN = ""

    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


def test_refusals_are_counted_by_reason_for_calls_and_pages(client, student):
    def act():
        student.client.get("/admin/")
        client.get("/oapi/form/forms")
        client.get("/api/form/me", headers={"X-Requested-With": "XMLHttpRequest"})

    assert {key[1]: count for key, count in counted_during(act).items() if key[0] == "refusals_total"} == {
        "console_forbidden": 1,
        "signature_missing": 1,
        "login_required": 1,
    }


def test_callers_cannot_add_labels(client, student):
    def act():
        for number in range(3):
            client.generic(f"VERB{number}", f"/nowhere/{number}")
            student.get(f"file/{number:032x}")

    counted = counted_during(act)

    assert {key: count for key, count in counted.items() if key[0] != "refusals_total"} == {
        ("request_duration_seconds_count", "other", "other"): 3,
        ("replies_total", "other", "404"): 3,
        ("request_duration_seconds_count", "GET", "/api/form/file/<hex:uuid>"): 3,
        ("replies_total", "/api/form/file/<hex:uuid>", "404"): 3,
    }


def test_lag_is_the_age_of_the_oldest_pending_delivery_with_a_time(
    settings, admin, super_admin, student, app
):
    settings.WEBHOOK_HOSTS = ["127.0.0.1"]
    ok(set_endpoint(super_admin, app, "http://127.0.0.1/never-called"))
    named, anonymous = admin.publish(), admin.publish(settings={"anonymous": True, "maxAnswers": 1})
    for form in (named, anonymous):
        ok(admin.grant(form, app, subscribe=True))
    for form in (named, named, named, anonymous):
        student.answer(form, note="x")
    Delivery.objects.filter(form=anonymous).update(time=F("time") - timedelta(hours=9))
    Delivery.objects.filter(form=named, seq=1).update(time=F("time") - timedelta(hours=5), state=State.FAILED)
    Delivery.objects.filter(form=named, seq=2).update(time=F("time") - timedelta(hours=1))

    found = samples()

    assert found["delivery_lag_seconds", "webhook"] // 3600 == 1
    assert (found["deliveries_pending", "webhook"], found["deliveries_failed", "webhook"]) == (3, 1)
    assert (found["delivery_lag_seconds", "email"], found["database_up",]) == (0, 1)


def test_a_database_that_is_down_spoils_no_scrape(monkeypatch, student):
    def down():
        raise OperationalError

    monkeypatch.setattr(metrics, "database_collectors", [down])
    student.get("me")

    found = samples()

    assert found["database_up",] == 0
    assert found["replies_total", "/api/form/me", "200"] > 0


@pytest.mark.django_db(transaction=True)
def test_a_scrape_adds_up_every_process_that_has_served():
    env = {"FORMCENTER_METRICS_TOKEN": TOKEN, "FORMCENTER_LOG_LEVEL": "INFO"}
    with Server("--only", "web", "--processes", "2", **env) as server:

        def served_by():
            return [line["pid"] for line in lines_of(server, route="/health")]

        eventually(lambda: requests.get(f"{server.url}/health").ok and len(set(served_by())) == 2)
        os.kill(served_by()[0], signal.SIGKILL)
        eventually(lambda: lines_of(server, logger="formcenter.server.supervisor"))
        eventually(lambda: requests.get(f"{server.url}/health").ok and len(set(served_by())) == 3)

        for _ in range(4):
            found = samples(requests.get(f"{server.url}/metrics", headers=BEARER))
            assert found["replies_total", "/health", "200"] == len(served_by())
            assert found["request_duration_seconds_bucket", "+Inf", "GET", "/health"] == len(served_by())
        assert server.stop() == 0
