"""The example consumer against a real server."""

import base64
import json
from datetime import UTC, datetime

import pytest
import requests
from formcenter_client import FormCenter
from standardwebhooks import Webhook

from examples.consumer import server as example
from tests.callers import ok
from tests.client.conftest import running
from tests.factories import field
from tests.servers import Server, eventually

pytestmark = pytest.mark.django_db(transaction=True)

SECRET = "whsec_" + base64.b64encode(b"a" * 32).decode()


@pytest.fixture
def server():
    with Server(FORMCENTER_WEBHOOK_HOSTS="127.0.0.1") as server:
        yield server


@pytest.fixture
def hall(server, app, school, other_school, tmp_path):
    logins = {"clerk:word": school.id, "stranger:word": other_school.id}
    with FormCenter(server.url, app.key, app.secret) as center:
        hall = example.Hall(center, SECRET, tmp_path / "hall.sqlite3", logins)
        with running(example.Server(hall, port=0)) as url:
            yield url


def read(hall, path, login="clerk"):
    return requests.get(hall + path, auth=(login, "word"), timeout=30).json()


def test_it_lists_by_its_own_login_and_saves_only_what_it_verified(hall, server, admin, app, school):
    form, ungranted = admin.publish(), admin.publish()
    ok(admin.grant(form, app))

    def save(description, uuid=form, version=1):
        service = {"name": "请假", "description": description, "formUuid": uuid, "version": version}
        return requests.post(f"{hall}/services", json=service, auth=("clerk", "word"), timeout=30).status_code

    assert [entry["formUuid"] for entry in read(hall, "/forms")["items"]] == [form]
    assert read(hall, f"/forms?schId={school.id}", login="stranger")["items"] == []
    assert read(hall, "/forms", login="nobody") == {"error": "Log in."}

    assert [save("first"), save("second", uuid=ungranted), save("third", version=2)] == [200, 400, 400]
    admin.republish(form, field("other"))
    server.kill()
    assert save("fourth", version=2) == 502

    [service] = read(hall, "/services")
    assert (service["description"], service["schema"]["groups"][0]["fields"][0]["key"]) == ("first", "note")
    assert read(hall, "/services", login="stranger") == []


def test_it_keeps_each_event_once_through_a_revocation(
    hall, server, super_admin, admin, student, app, settings
):
    settings.WEBHOOK_HOSTS = ["127.0.0.1"]
    endpoint = {"appKey": app.key, "url": f"{hall}/webhook", "secret": SECRET}
    ok(super_admin.call("PUT", "admin/form-access/endpoint", endpoint))
    form, session = admin.publish(), server.session(student)

    def submit(note):
        ok(
            session.post(
                f"{server.url}/api/form/answer/submit", json={"formUuid": form, "values": {"note": note}}
            )
        )

    def deliver(message, secret=SECRET):
        body, now = json.dumps(message), datetime.now(UTC)
        headers = {
            "webhook-id": message["eventId"],
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(secret).sign(message["eventId"], now, body),
        }
        return requests.post(f"{hall}/webhook", body, headers=headers, timeout=30).json().get("outcome")

    ok(admin.grant(form, app, subscribe=True))
    submit("第一份")
    [first] = eventually(lambda: read(hall, "/events"))
    assert deliver(first) == "repeat"
    assert deliver({"eventId": "0" * 32, "type": "endpoint.test"}) == "ignored"
    assert deliver(first | {"eventId": "1" * 32, "seq": 2}, secret="whsec_" + "b" * 32) is None

    ok(admin.revoke(form, app))
    submit("撤销期间")
    ok(admin.grant(form, app, subscribe=True))
    submit("第三份")
    kept = eventually(lambda: read(hall, "/events")[1:])

    assert [event["answer"]["values"]["note"] for event in [first, *kept]] == ["第一份", "撤销期间", "第三份"]
    assert deliver(first) == "outdated"

    gone = {"eventId": "2" * 32, "seq": 4, "type": "answer.deleted", "answer": None, "erased": True}
    assert deliver(kept[-1] | gone) == "kept"
    assert [event["answer"] is None for event in read(hall, "/events")] == [False, False, True, True]
