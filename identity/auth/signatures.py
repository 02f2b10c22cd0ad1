"""Checking the signature of an app's request."""

import hmac
import re
import time

from django.http import HttpRequest
from django.utils.encoding import escape_uri_path
from django.utils.translation import gettext as _

from formcenter.errors import Unauthorized
from identity.auth import rate_limits
from identity.selectors.registered_apps import SignedCaller, confirmed_caller, secrets_of
from identity.signing import SIGNATURE_HEADERS, signer

MAX_CLOCK_SKEW_MS = 5 * 60 * 1000


def caller_of(request: HttpRequest) -> SignedCaller:
    app_key, timestamp, signature = (request.headers.get(name, "") for name in SIGNATURE_HEADERS)
    if not (app_key and timestamp and signature):
        raise Unauthorized("signature_missing", _("X-App-Key, X-Timestamp and X-Signature are required."))
    if not _is_recent(timestamp):
        message = _("X-Timestamp must be the Unix time in milliseconds, within 5 minutes of ours.")
        raise Unauthorized("timestamp_invalid", message)
    expected = (
        signer().sign(secret, app_key, timestamp, request.method or "", _target(request), request.body)
        for secret in secrets_of(app_key)
    )
    if not (signature.isascii() and any(hmac.compare_digest(signature, each) for each in expected)):
        raise Unauthorized("signature_invalid", _("The app key or the signature is wrong."))
    rate_limits.apps.consume(app_key)
    return confirmed_caller(app_key)


def _is_recent(timestamp: str) -> bool:
    if not re.fullmatch("[0-9]{1,16}", timestamp):
        return False
    return abs(int(timestamp) - time.time() * 1000) <= MAX_CLOCK_SKEW_MS


def _target(request: HttpRequest) -> str:
    """The path and query as sent. WSGI decodes the path, so the server's raw copy comes first."""
    query = request.META.get("QUERY_STRING", "")
    sent: str = request.META.get("RAW_URI") or escape_uri_path(request.path) + (query and f"?{query}")
    return sent.encode("latin-1").decode(errors="surrogateescape")
