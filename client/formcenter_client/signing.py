import hashlib
import hmac
import time
from collections.abc import Callable

from requests import PreparedRequest
from requests.auth import AuthBase

Signer = Callable[[str, str, str, str, str, bytes], str]
"""Takes the arguments of `hmac_signature`."""


def hmac_signature(secret: str, app_key: str, timestamp: str, method: str, target: str, body: bytes) -> str:
    """`target` is the path and query, exactly as they are sent."""
    lines = (app_key, timestamp, method, target, hashlib.sha256(body).hexdigest())
    return hmac.digest(secret.encode(), "\n".join(lines).encode(), "sha256").hex()


class AppSignature(AuthBase):
    """Signs a request without a body, once `requests` has settled how its URL is spelt."""

    def __init__(self, app_key: str, secret: str, signer: Signer) -> None:
        self._app_key, self._secret, self._signer = app_key, secret, signer

    def __call__(self, request: PreparedRequest) -> PreparedRequest:
        now = str(time.time_ns() // 1_000_000)
        signature = self._signer(self._secret, self._app_key, now, str(request.method), request.path_url, b"")
        request.headers.update({"X-App-Key": self._app_key, "X-Timestamp": now, "X-Signature": signature})
        return request
