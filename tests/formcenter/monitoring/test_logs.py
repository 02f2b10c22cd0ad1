import configparser
import json
import logging
import re
import socket

import pytest
import requests

from benchmarks.process import ROOT
from formcenter.monitoring.logs import OUR_PACKAGES, JsonFormatter
from tests.callers import ok
from tests.factories import field
from tests.platform import SECRET, Platform, answering, hanging_up
from tests.servers import Server, eventually

MARKER = "private7marker"
real_server = pytest.mark.django_db(transaction=True)


def lines_of(server, **like):
    """Fails on a line that is not JSON, after the one that names the address."""
    lines = map(json.loads, server.log.read_text().split("\n")[1:-1])
    return [line for line in lines if like.items() <= line.items()]


def errors_of(lines):
    return [each["error"] for line in lines for each in line.get("errors", [])]


def test_a_well_formed_id_is_kept(client):
    reply = client.get("/nowhere", headers={"X-Request-ID": "from-the_proxy-1"})

    assert reply["X-Request-ID"] == "from-the_proxy-1"


@pytest.mark.parametrize("offered", ["", "short", "x" * 65, "two words here", "a-whole-line\n", "abcd:efgh"])
def test_any_other_id_is_replaced(client, offered):
    names = {client.get("/nowhere", headers={"X-Request-ID": offered})["X-Request-ID"] for _ in range(2)}

    assert [bool(re.fullmatch("[0-9a-f]{32}", name)) for name in names] == [True, True]


@pytest.mark.parametrize(
    ("name", "message", "arguments", "shown"),
    [
        ("notifications", "To %s: %r", ("a\nb", KeyError(MARKER)), "To a\nb: 'KeyError'"),
        ("notifications", "Half a pair: %s", ("\ud800",), r"Half a pair: \ud800"),
        ("notifications", "Too few: %s %s", (MARKER,), "Too few: %s %s"),
        ("notifications", OSError(28, MARKER), (), "OSError 28"),
        ("urllib3", "Retry %d of %s", (2, f"/?ticket={MARKER}"), "Retry 2 of …"),
        ("urllib3", "Retry %(url)s", ({"url": MARKER},), "Retry %(url)s"),
        (
            "django.security",
            f"Could not derive file name from '{MARKER}'",
            (),
            "Could not derive file name from",
        ),
    ],
)
def test_what_is_shown_of_a_message(name, message, arguments, shown):
    line = JsonFormatter().format(logging.LogRecord(name, logging.ERROR, "", 1, message, arguments, None))

    assert "\n" not in line
    assert json.loads(line)["message"] == shown


def test_every_package_counts_as_ours():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")

    assert set(setup["importlinter"]["root_packages"].split()) == OUR_PACKAGES


def test_only_a_slow_request_is_logged_by_default(monkeypatch, caplog, student):
    student.get("me")
    monkeypatch.setattr("formcenter.monitoring.middleware.SLOW_SECONDS", 0)
    student.get("todo")

    assert [(each.levelname, each.facts["route"]) for each in caplog.records] == [
        ("WARNING", "/api/form/todo")
    ]


@real_server
def test_requests_are_logged_without_what_they_carry(admin, student, app):
    form = admin.publish(field("note", searchable=True))
    target = f"/oapi/form/answers?schId={admin.school_id}&form_uuid={form}&cursor={MARKER}"
    signed = app.headers(target)
    with Server(FORMCENTER_LOG_LEVEL="DEBUG") as server:
        api, session = f"{server.url}/api/form", server.session(student)
        sent = session.post(f"{api}/answer/submit", json={"formUuid": form, "values": {"note": MARKER}})
        refused = session.post(f"{api}/answer/submit", json={"formUuid": form, "values": {MARKER: MARKER}})
        ok(server.session(admin).get(f"{api}/people", params={"keyword": MARKER}))
        session.get(f"{server.url}/f/{MARKER}")
        session.post(f"{server.url}/login", data={"username": MARKER, "password": MARKER})
        session.post(f"{server.url}/login", headers={"Origin": f"http://{MARKER}.example"})
        session.get(f"{server.url}/health", headers={"Host": f"{MARKER}.example"})
        denied = requests.get(server.url + target, headers=signed)
        with socket.create_connection(("127.0.0.1", server.port)) as by_hand:
            by_hand.sendall(f"GET /api/form/people?keyword=two {MARKER} HTTP/1.1\r\n\r\n".encode())
            assert b" 400 " in by_hand.recv(100)
        assert server.stop() == 0

    [line] = lines_of(server, request_id=ok(sent) and sent.headers["X-Request-ID"])
    assert (line["method"], line["route"], line["status"]) == ("POST", "/api/form/answer/submit", 200)
    assert set(line) == {
        "time",
        "level",
        "logger",
        "message",
        "request_id",
        "pid",
        "method",
        "route",
        "status",
        "ms",
    }
    assert lines_of(server, request_id=refused.headers["X-Request-ID"], reason="invalid_input")
    assert lines_of(server, request_id=denied.headers["X-Request-ID"], logger="access.decisions")
    [malformed] = lines_of(server, logger="aiohttp.server", level="WARNING")
    assert "request_id" not in malformed
    private = [MARKER, app.secret, signed["X-Signature"], *session.cookies.values()]
    assert [text for text in private if text in server.log.read_text()] == []


@real_server
def test_mishaps_are_logged_by_class_and_location_under_their_request():
    with Server(DJANGO_SETTINGS_MODULE="tests.formcenter.monitoring.mishap_settings") as server:

        def call(view):
            headers = {"X-Request-ID": view}
            return requests.get(f"{server.url}/{view}", params={"value": MARKER}, headers=headers)

        assert call("store_twice").status_code == 500
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            call("break_off")
        call("start_work")
        eventually(
            lambda: lines_of(
                server, request_id="start_work", task="tests.formcenter.monitoring.mishaps.count"
            )
        )

    database, driver = errors_of(lines_of(server, request_id="store_twice"))
    assert database == "django.db.utils.IntegrityError"
    assert re.search("SQLITE_CONSTRAINT|1062", driver)
    [broken] = lines_of(server, request_id="break_off")
    assert re.fullmatch(r"tests.formcenter.monitoring.mishaps:\d+ rows", broken["errors"][0]["at"][-1])
    assert errors_of(lines_of(server, request_id="start_work")) == ["ValueError"]
    assert errors_of(lines_of(server, message="A thread broke off")) == ["ValueError"]
    assert "UserWarning at" in server.log.read_text()
    assert MARKER not in server.log.read_text()


@real_server
def test_tickets_and_the_platforms_replies_stay_out():
    with Platform() as platform:
        env = platform.environment | {"FORMCENTER_LOG_LEVEL": "DEBUG", "FORMCENTER_DIRECTORY_TTL": "0"}
        with Server("--only", "web", **env) as server:
            session = platform.log_in(server.url, platform.enrol(7, [1]))
            for platform.fault in (hanging_up, answering(502, MARKER), answering(200, {"code": MARKER})):
                assert session.get(f"{server.url}/api/form/me").status_code == 503
                assert requests.get(f"{server.url}/login?ticket=ST-{MARKER}").status_code == 503

    assert "requests.exceptions.HTTPError 502" in errors_of(lines_of(server))
    assert len(lines_of(server, route="/login", reason="cas_down", level="ERROR")) == 3
    assert [text for text in (MARKER, SECRET, "ST-") if text in server.log.read_text()] == []
