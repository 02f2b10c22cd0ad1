import time

import pytest
from django.test import RequestFactory
from rest_framework.request import Request

from formcenter.errors import Unauthorized
from identity.api.authentication import SignatureAuthentication
from identity.selectors.registered_apps import SignedCaller
from identity.signing import HmacSigner
from tests.callers import App
from tests.platform import answering

TARGET = "/oapi/form/forms?schId=1&keyword=%E8%AF%B7%E5%81%87+a"


class ReversingSigner(HmacSigner):
    def sign(self, *parts):
        return super().sign(*parts)[::-1]


def verdict(headers, target=TARGET, method="GET", body=b"", **environ):
    request = RequestFactory().generic(method, target, body, headers=headers, **environ)
    try:
        return SignatureAuthentication().authenticate(Request(request))[1]
    except Unauthorized as refusal:
        return refusal.reason


def test_the_recipe_is_the_documented_one():
    # As `openssl dgst -sha256 -hmac secret` gives it for the same five lines.
    expected = "f3a166b6138184c4cb4a4fa94833f1f845f5c525350e09ee8cf8246db0017d18"
    assert HmacSigner().sign("secret", "key", "1", "GET", "/a?b=c", b"") == expected


def test_a_good_signature_of_a_registered_app_is_a_caller(app):
    assert verdict(app.headers(TARGET)) == SignedCaller("svc-hall")


@pytest.mark.parametrize("header", ["X-App-Key", "X-Timestamp", "X-Signature"])
def test_each_header_is_required(app, header):
    assert verdict(app.headers(TARGET) | {header: ""}) == "signature_missing"


@pytest.mark.parametrize("odd", ["\xff\xfe", "签名", "１２３", "\x00", "9" * 5000, "-1", "1e12", "nan"])
@pytest.mark.parametrize("header", ["X-App-Key", "X-Timestamp", "X-Signature"])
def test_odd_bytes_in_a_header_are_a_refusal(app, header, odd):
    assert verdict(app.headers(TARGET) | {header: odd}) in ("signature_invalid", "timestamp_invalid")


@pytest.mark.parametrize(("age", "accepted"), [(280, True), (-280, True), (320, False), (-320, False)])
def test_the_timestamp_may_be_five_minutes_off_either_way(app, age, accepted):
    assert verdict(app.headers(TARGET, age=age)) == (
        SignedCaller(app.key) if accepted else "timestamp_invalid"
    )


@pytest.mark.parametrize(
    "sent",
    [
        {"target": TARGET.replace("schId=1", "schId=2")},
        {"target": TARGET.replace("+", "%20")},
        {"target": TARGET.replace("forms", "schema")},
        {"method": "POST"},
        {"body": b"{}"},
    ],
)
def test_the_signature_covers_path_query_method_and_body(app, sent):
    assert verdict(app.headers(TARGET), **sent) == "signature_invalid"


@pytest.mark.parametrize(
    "raw", [b"/oapi/%66orm/forms?", "/oapi/form/forms?k=请假".encode(), b"/oapi/form/forms?k=\xff"]
)
def test_the_target_is_the_request_line_as_it_was_sent(app, raw):
    headers = app.headers(raw.decode(errors="surrogateescape"))

    assert verdict(headers, RAW_URI=raw.decode("latin-1")) == SignedCaller(app.key)


def test_either_secret_works_while_a_key_is_rotated(app, settings):
    settings.TRUSTED_APPS = ["svc-hall:old", " svc-hall:new:er", "svc-hall:", "flow-center:theirs"]

    def with_secret(secret):
        app.secret = secret
        return verdict(app.headers(TARGET))

    assert with_secret("old") == with_secret("new:er") == SignedCaller(app.key)
    assert with_secret("") == with_secret("theirs") == "signature_invalid"


@pytest.mark.django_db
def test_a_secret_alone_registers_no_app():
    assert verdict(App("unregistered").headers(TARGET)) == "app_unconfirmed"


def test_a_setting_replaces_the_signer(app, settings):
    settings.SIGNER_CLASS = f"{__name__}.ReversingSigner"
    headers = app.headers(TARGET)

    assert verdict(headers) == "signature_invalid"
    assert verdict(headers | {"X-Signature": headers["X-Signature"][::-1]}) == SignedCaller(app.key)


def test_userbase_confirms_the_key_and_is_asked_only_for_a_good_signature(userbase):
    app = App("svc-hall")
    assert (
        verdict(app.headers(TARGET) | {"X-Timestamp": str(time.time_ns() // 10**6 + 9999)})
        == "signature_invalid"
    )
    assert userbase.calls == []
    assert verdict(app.headers(TARGET)) == SignedCaller(app.key)

    userbase.fault = answering(200, {"code": 0, "data": {"appKey": "SVC-HALL"}})
    assert verdict(app.headers(TARGET)) == "app_unconfirmed"
    userbase.fault = answering(503)
    assert verdict(app.headers(TARGET)) == "directory_down"
