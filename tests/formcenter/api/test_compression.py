import gzip
import json

import pytest
from django.test import Client

from formcenter import compression
from formcenter.compression import gzip_parts
from tests.callers import ok
from tests.factories import field, options

GZIP = {"Accept-Encoding": "gzip, deflate"}
SECRET = "a value that only its family may read"


@pytest.fixture
def form(admin):
    return admin.publish(field("note"), field("pick", "select", options=options(*map(str, range(500)))))


def get(caller, path, **headers):
    return caller.client.get(f"/api/form/{path}", headers=headers)


@pytest.mark.parametrize(
    "path",
    ["resolve?formUuid={}", "admin/forms/{}", "admin/forms/{}/versions/1", "admin/data/schema?formUuid={}"],
)
def test_a_large_schema_is_compressed_for_those_who_accept_it(admin, form, path):
    plain, packed = get(admin, path.format(form)), get(admin, path.format(form), **GZIP)

    assert "Content-Encoding" not in plain
    assert (packed["Content-Encoding"], packed["Content-Length"]) == ("gzip", str(len(packed.content)))
    assert "Accept-Encoding" in packed["Vary"]
    assert gzip.decompress(packed.content) == plain.content
    assert len(packed.content) < len(plain.content) / 3


def test_an_app_gets_it_compressed_too(admin, school, form, app):
    ok(admin.grant(form, app))
    target = f"/oapi/form/schema?uuid={form}&schId={school.id}"

    reply = Client().get(target, headers=app.headers(target) | GZIP)

    assert json.loads(gzip.decompress(reply.content))["data"]["formUuid"] == form


def test_a_small_schema_is_not(admin):
    assert "Content-Encoding" not in get(admin, f"resolve?formUuid={admin.publish()}", **GZIP)


def test_a_schema_is_compressed_once_for_everyone_and_an_answer_never(admin, student, form):
    answer = ok(student.submit(form, {"note": SECRET * 3}))["answerId"]
    get(admin, f"resolve?formUuid={form}", **GZIP)
    compressed = compression._compressed.cache_info().misses

    reply = get(student, f"answer/detail?answerId={answer}", **GZIP)

    assert compression._compressed.cache_info().misses == compressed
    assert json.loads(gzip.decompress(reply.content))["data"]["values"] == {"note": SECRET * 3}
    assert (SECRET * 3).encode() in reply.content


@pytest.mark.parametrize("around", [b"", b"x", bytes(range(256)) * 600], ids=["none", "byte", "blocks"])
def test_parts_are_joined_into_one_stream(around):
    first, second = b"ab" * 50_000, b"cd" * 900
    body = around + first + around + second + first + around

    assert gzip.decompress(gzip_parts(body, [first, second, first])) == body
