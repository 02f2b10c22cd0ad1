"""The receiving half of the Standard Webhooks scheme."""

import base64
import hmac
import json
import re
import time
from collections.abc import Iterable
from typing import Protocol, cast

from formcenter_client.errors import BadWebhook
from formcenter_client.replies import Webhook

TOLERANCE_SECONDS = 5 * 60


class Headers(Protocol):
    """A dict, or any web framework's headers."""

    def items(self) -> Iterable[tuple[str, str]]: ...


def verify_webhook(secret: str, headers: Headers, body: bytes) -> Webhook:
    """The message, if it was signed with `secret` just now. `body` is the very bytes that came."""
    key = base64.b64decode(secret.removeprefix("whsec_"), validate=True)
    if not key:
        raise ValueError("The webhook secret is empty")
    given = {name.lower(): value for name, value in headers.items()}
    message_id, sent, signatures = (
        given.get(f"webhook-{part}", "") for part in ("id", "timestamp", "signature")
    )
    if not re.fullmatch("[0-9]{1,12}", sent) or abs(time.time() - int(sent)) > TOLERANCE_SECONDS:
        raise BadWebhook("webhook-timestamp is missing, or more than 5 minutes from this clock")
    signed = f"{message_id}.{sent}.".encode(errors="replace") + body
    expected = "v1," + base64.b64encode(hmac.digest(key, signed, "sha256")).decode()
    if not any(each.isascii() and hmac.compare_digest(each, expected) for each in signatures.split()):
        raise BadWebhook("webhook-signature does not match")
    return cast(Webhook, json.loads(body))
