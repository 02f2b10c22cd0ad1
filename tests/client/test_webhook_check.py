import base64
import json
from datetime import UTC, datetime, timedelta

import pytest
from formcenter_client import BadWebhook, verify_webhook
from standardwebhooks import Webhook

SECRET, OTHER_SECRET = ("whsec_" + base64.b64encode(key * 32).decode() for key in (b"a", b"b"))
BODY = json.dumps({"note": "请假"}, ensure_ascii=False).encode()


def signed(body=BODY, secret=SECRET, age=0):
    """Headers as the scheme's own library makes them."""
    sent = datetime.now(UTC) - timedelta(seconds=age)
    return {
        "Webhook-Id": "one",
        "Webhook-Timestamp": str(int(sent.timestamp())),
        "Webhook-Signature": Webhook(secret).sign("one", sent, body.decode()),
    }


def test_a_message_passes_if_one_of_its_signatures_is_right():
    headers = signed()
    headers["Webhook-Signature"] = f"v1,AAAA {headers['Webhook-Signature']}"

    assert verify_webhook(SECRET, headers, BODY) == {"note": "请假"}


@pytest.mark.parametrize("wrong", [{"body": b"{}"}, {"secret": OTHER_SECRET}, {"age": 400}, {"age": -400}])
def test_a_message_that_is_altered_forged_or_stale_is_refused(wrong):
    with pytest.raises(BadWebhook):
        verify_webhook(SECRET, signed(**wrong), BODY)


@pytest.mark.parametrize("name", ["Webhook-Id", "Webhook-Timestamp", "Webhook-Signature"])
@pytest.mark.parametrize("value", ["", "é²", "9" * 5000])
def test_a_malformed_header_is_refused(name, value):
    with pytest.raises(BadWebhook):
        verify_webhook(SECRET, signed() | {name: value}, BODY)


@pytest.mark.parametrize("secret", ["", "whsec_"])
def test_a_secret_left_empty_verifies_nothing(secret):
    with pytest.raises(ValueError, match="empty"):
        verify_webhook(secret, signed(), BODY)
