"""What Django gets of a request, and what the server refuses or answers by itself."""

import hashlib
import json

import pytest
import requests
from django.templatetags.static import static
from django.urls import resolve

from formcenter.server.wsgi_calls import Handler
from tests.formcenter.server.clients import begin, probe_server, reply_to
from tests.formcenter.server.probe_views import FILE

MULTIPART = "Content-Type: multipart/form-data; boundary=b"


@pytest.fixture(scope="module")
def server():
    with probe_server(FORMCENTER_MAX_JSON_MB="1", FORMCENTER_MAX_UPLOAD_MB="2") as server:
        yield server


def echoed(server, *request, **body):
    return json.load(reply_to(begin(server, *request, **body)))


@pytest.mark.parametrize("target", ["/api/echo/%7e%2F%E8%A1%A8?a=%2b+&b", "/api/echo/~/表?a=表"])
def test_the_target_arrives_as_it_was_sent_and_signed(server, target):
    seen = echoed(server, f"GET {target}")

    assert seen["RAW_URI"].encode("latin-1").decode() == target
    assert (seen["path"], seen["REMOTE_ADDR"]) == ("/api/echo/~/表", "127.0.0.1")


def test_a_target_may_name_the_host(server):
    assert echoed(server, "GET http://127.0.0.1/api/echo/a?b")["RAW_URI"] == "/api/echo/a?b"


def test_repeated_headers_are_joined_and_those_with_underscores_dropped(server):
    headers = ["Cookie: a=1", "Cookie: b=2", "X-A: 1", "X-A: 2", "X_Forwarded_Proto: https"]

    seen = echoed(server, "GET /api/echo/a", *headers)

    assert (seen["HTTP_COOKIE"], seen["HTTP_X_A"]) == ("a=1; b=2", "1,2")
    assert "HTTP_X_FORWARDED_PROTO" not in seen


def test_a_proxy_on_this_machine_may_say_that_it_took_https(server):
    assert echoed(server, "GET /api/echo/a")["wsgi.url_scheme"] == "http"
    assert echoed(server, "GET /api/echo/a", "X-Forwarded-Proto: https")["wsgi.url_scheme"] == "https"


def test_a_chunked_body_arrives_whole_and_a_compressed_one_as_it_is(server):
    chunks, headers = iter([b"ab", FILE[:20_000]]), {"Content-Encoding": "gzip"}

    seen = requests.post(f"{server.url}/api/echo/a", data=chunks, headers=headers).json()

    assert seen["body"] == hashlib.sha256(b"ab" + FILE[:20_000]).hexdigest()


def test_a_client_that_asks_is_told_to_send_its_body(server):
    client = begin(server, "POST /api/echo/a", "Content-Length: 1", "Expect: 100-continue")

    assert client.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    client.sendall(b"a")
    assert reply_to(client).status == 200


@pytest.mark.parametrize(
    ("headers", "reason"),
    [
        ([f"Content-Length: {2**20 + 1}"], "body_too_large"),
        ([f"Content-Length: {3 * 2**20 + 1}", MULTIPART], "upload_too_large"),
    ],
)
def test_a_body_past_its_limit_is_refused_before_it_is_sent(server, headers, reason):
    assert echoed(server, "POST /api/echo/a", *headers)["reason"] == reason


def test_a_body_that_does_not_declare_its_size_is_refused_at_the_limit(server):
    reply = requests.post(f"{server.url}/api/echo/a", data=iter([FILE]))

    assert (reply.status_code, reply.json()["reason"]) == (413, "body_too_large")


@pytest.mark.parametrize("header", ["X-A: " + "a" * 9000, "Content-Length: -1"])
def test_a_malformed_header_is_refused(server, header):
    assert reply_to(begin(server, "GET /api/echo/a", header)).status == 400


def test_a_file_is_compressed_and_cached_and_head_sends_no_body(server):
    with requests.Session() as session:
        for path in (static("web/lib/api.js"), "/api/file", "/api/echo/a"):
            head, whole = session.head(server.url + path), session.get(server.url + path)
            assert (head.status_code, head.content, whole.status_code) == (200, b"", 200)
        script = session.get(server.url + static("web/lib/api.js"))

    assert "export" in script.text
    assert script.headers["Content-Encoding"] == "gzip"
    assert "immutable" in script.headers["Cache-Control"]


def test_only_a_route_without_parameters_is_remembered(rf):
    handler = Handler()

    for path in ("/api/form/me", f"/api/form/file/{'a' * 32}", f"/api/form/file/{'b' * 32}") * 2:
        match, plain = handler.resolve_request(request := rf.get(path)), resolve(path)
        assert (match.func, match.kwargs, request.resolver_match) == (plain.func, plain.kwargs, match)

    assert list(handler._matches) == ["/api/form/me"]
