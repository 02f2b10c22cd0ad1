"""The conventions that every call shares, tried on views that do nothing else."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.test import Client
from django.urls import path
from hypothesis import given
from hypothesis import strategies as st
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny
from rest_framework.response import Response
from rest_framework.views import APIView

from formcenter import urls
from formcenter.api.parsers import read_json
from formcenter.api.serializers import Boolean, HexId, Integer, Serializer, Text, parse
from formcenter.errors import Refusal
from formcenter.urls import handler400, handler403, handler404, handler500  # noqa: F401
from tests.callers import faults, ok, refusal


class PupilSerializer(Serializer):
    full_name = Text()


class ClassSerializer(Serializer):
    form_uuid = HexId(required=False)
    seat_count = Integer(required=False)
    is_open = Boolean(required=False)
    pupils = PupilSerializer(many=True, required=False)


class Open(APIView):
    permission_classes = [AllowAny]


class Echo(Open):
    def post(self, request):
        return Response(request.data)


class Parse(Open):
    def get(self, request):
        return Response(ClassSerializer(parse(ClassSerializer, request.query_params)).data)

    def post(self, request):
        return Response(ClassSerializer(parse(ClassSerializer, request.data)).data)


class Upload(Open):
    parser_classes = [MultiPartParser]

    def post(self, request):
        return Response(request.FILES["file"].size)


class Crash(Open):
    def get(self, request):
        raise RuntimeError("an internal detail")


class Forgetful(APIView):
    def get(self, request):
        return Response("secret")


urlpatterns = [
    *(
        path(f"api/{view.__name__.lower()}", view.as_view())
        for view in (Echo, Parse, Upload, Crash, Forgetful)
    ),
    *urls.urlpatterns,
]
pytestmark = pytest.mark.urls(__name__)


def post(name, body, content_type="application/json"):
    return Client().post(f"/api/{name}", body, content_type=content_type)


def test_success_is_the_envelope_in_plain_utf8():
    reply = post("echo", {"名": "𠮷田"})

    assert reply["Content-Type"] == "application/json"
    assert reply.content.decode() == '{"code":0,"msg":"ok","data":{"名":"𠮷田"}}'


def test_replies_are_not_cached_or_sniffed():
    reply = post("echo", {})

    assert (reply["Cache-Control"], reply["X-Content-Type-Options"]) == ("no-store", "nosniff")
    assert reply["Content-Security-Policy"].startswith("default-src 'self'")


def test_a_view_that_names_no_rule_serves_nobody(client):
    assert refusal(client.get("/api/forgetful")) == (403, 3, "forbidden")


@pytest.mark.parametrize("address", ["/api/form/nothing", "/oapi/form/nothing", "/api/parse/", "/health/"])
def test_an_unknown_api_path_is_404_in_the_envelope(client, address):
    assert refusal(client.get(address)) == (404, 2, "not_found")


def test_an_unknown_page_is_a_page(client):
    reply = client.get("/nothing")

    assert (reply.status_code, reply["Content-Type"]) == (404, "text/html; charset=utf-8")
    assert "<html" in reply.text


def test_a_wrong_method_is_405_and_names_the_right_ones(client):
    reply = client.delete("/api/echo")

    assert refusal(reply) == (405, 2, "method_not_allowed")
    assert "POST" in reply["Allow"]


def test_a_crash_tells_no_internals():
    reply = Client(raise_request_exception=False).get("/api/crash")

    assert refusal(reply) == (500, 1, "system_error")
    assert "internal detail" not in reply.text


def test_an_unknown_host_is_refused(client):
    assert refusal(client.get("/health", headers={"Host": "elsewhere.example"})) == (400, 2, "bad_request")


@pytest.mark.parametrize("query", [{"format": "xml"}, {}])
def test_json_is_given_whatever_is_asked_for(client, db, query):
    assert ok(client.get("/health", query, headers={"Accept": "text/html"})) is None


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("", "你没有权限执行此操作。"),
        ("fr", "你没有权限执行此操作。"),
        ("zh-TW,en;q=0.5", "你没有权限执行此操作。"),
        ("zh-CN,zh;q=0.9,en;q=0.8", "你没有权限执行此操作。"),
        ("en-GB,zh;q=0.5", "You may not do this."),
    ],
)
def test_messages_are_chinese_unless_english_is_asked_for(client, asked, message):
    assert client.get("/api/forgetful", headers={"Accept-Language": asked}).json()["msg"] == message


def test_the_language_switch_wins_over_the_browser(client, settings):
    client.cookies[settings.LANGUAGE_COOKIE_NAME] = "en"

    reply = client.get("/api/forgetful", headers={"Accept-Language": "zh-CN"})

    assert reply.json()["msg"] == "You may not do this."


@pytest.mark.django_db
def test_health_needs_no_login(client):
    assert ok(client.get("/health")) is None


@pytest.mark.django_db
def test_health_is_503_when_the_database_is_down(client):
    def gone(*call):
        raise OperationalError(2006, "MySQL server has gone away")

    with connection.execute_wrapper(gone):
        reply = client.get("/health")

    assert refusal(reply) == (503, 1, "database_down")
    assert "MySQL" not in reply.text


@pytest.mark.parametrize(
    "body", ["{", "{'a': 1}", '{"a": 1} x', b'{"a": "\xff"}', "1e99999999999999999999999"]
)
def test_what_is_not_json_is_refused(body):
    assert refusal(post("echo", body)) == (400, 2, "malformed_json")


def test_a_form_post_is_refused():
    assert refusal(post("echo", "a=1", "application/x-www-form-urlencoded")) == (
        400,
        2,
        "unsupported_media_type",
    )


@pytest.mark.parametrize(
    "value", ['"a\\u0000b"', '"\\ud83d"', "NaN", "-Infinity", "1e400", "0.12345678901234567890", str(2**63)]
)
def test_what_cannot_be_stored_is_refused_by_its_path(value):
    assert list(faults(post("echo", f'{{"rows": [1, {{"cell": {value}}}]}}'))) == ["rows[1].cell"]


def test_a_key_that_cannot_be_stored_is_refused():
    assert list(faults(post("echo", '{"a\\ud83d": 1}'))) == ["a\ufffd"]


def test_long_keys_do_not_multiply_the_size_of_a_refusal():
    body = f'{{"{"k" * 100}":' * 30 + "[" + ",".join(["NaN"] * 100) + "]" + "}" * 30

    errors = post("echo", body).json()["errors"]

    assert [len(each["field"]) for each in errors] == [200] * 100


def test_a_body_may_reach_its_limit_but_not_pass_it(settings):
    text = "x" * (settings.MAX_JSON_SIZE - 2)

    assert ok(post("echo", f'"{text}"')) == text
    assert refusal(post("echo", f'"{text}x"')) == (413, 2, "body_too_large")


@pytest.mark.parametrize(
    ("depth", "reason"), [(32, None), (33, "nesting_too_deep"), (10**5, "nesting_too_deep")]
)
def test_nesting_may_reach_its_limit_but_not_pass_it(depth, reason):
    assert post("echo", "[" * depth + "]" * depth).json().get("reason") == reason


def test_an_upload_may_reach_its_limit_but_not_pass_it(client, settings):
    settings.MAX_UPLOAD_SIZE = 100_000

    def upload(size):
        return client.post("/api/upload", {"file": SimpleUploadedFile("a.bin", bytes(size))})

    assert ok(upload(100_000)) == 100_000
    assert refusal(upload(100_001)) == (413, 2, "upload_too_large")


def test_a_broken_upload_is_refused():
    assert refusal(post("upload", "x", "multipart/form-data")) == (400, 2, "malformed_body")


def test_every_problem_is_listed_at_once_by_its_name_on_the_wire():
    body = {
        "seatCount": "12",
        "isOpen": 1,
        "formUuid": "A" * 32,
        "seat_count": 1,
        "pupils": [{"fullName": 7}, {}],
    }

    found = faults(post("parse", body))

    assert set(found) == {
        "seatCount",
        "isOpen",
        "formUuid",
        "seat_count",
        "pupils[0].fullName",
        "pupils[1].fullName",
    }
    assert found["seat_count"] == "未知字段"


@pytest.mark.parametrize("body", ["[]", '"text"', "7", "null"])
def test_a_body_must_be_an_object(body):
    assert refusal(post("parse", body)) == (400, 2, "invalid_input")


def test_a_query_is_read_from_text(client):
    assert ok(client.get("/api/parse?seatCount=12&isOpen=true")) == {"seatCount": 12, "isOpen": True}


documents = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters()), inner),
    max_leaves=8,
)


@given(documents)
def test_json_is_either_refused_or_given_back_unchanged(document):
    raw = json.dumps(document)
    try:
        read = read_json(raw.encode())
    except Refusal:
        assert post("echo", raw).status_code == 400
    else:
        assert read == ok(post("echo", raw)) == json.loads(raw)
