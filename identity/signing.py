import hashlib
import hmac

from django.conf import settings
from django.utils.module_loading import import_string

SIGNATURE_HEADERS = ("X-App-Key", "X-Timestamp", "X-Signature")


class HmacSigner:
    """The signature of calls between apps. FORMCENTER_SIGNER_CLASS replaces it."""

    def sign(self, secret: str, app_key: str, timestamp: str, method: str, target: str, body: bytes) -> str:
        text = "\n".join([app_key, timestamp, method, target, hashlib.sha256(body).hexdigest()])
        # A target that was not UTF-8 goes back to the very bytes that were sent.
        return hmac.new(secret.encode(), text.encode(errors="surrogateescape"), hashlib.sha256).hexdigest()


def signer() -> HmacSigner:
    chosen: type[HmacSigner] = import_string(settings.SIGNER_CLASS)
    return chosen()
