"""POSTs to a receiver that may hang, trickle, redirect or flood."""

import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import urllib3
from django.conf import settings

from formcenter.backends.http import DeadlineSession
from formcenter.monitoring.exceptions import chain_of
from notifications.channels.allowed_hosts import address_problems
from notifications.channels.base import NoReply, NoReplyReason, reason_for

MAX_REPLY_SIZE = 4096
HEADERS = {"Content-Type": "application/json; charset=utf-8", "User-Agent": "FormCenter"}
STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    """Its first bytes only."""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    def __str__(self) -> str:
        return f"HTTP {self.status}"


class DeliverySession(DeadlineSession):
    """Each sender thread has its own session, so a receiver that hangs blocks no other."""

    def __init__(self) -> None:
        super().__init__(settings.DELIVERY_TIMEOUT, calls_at_once=1, tls=tls_context())
        self.trust_env = False  # no proxy variable and no .netrc
        self.headers.clear()

    def deliver(self, url: str, body: bytes, headers: Mapping[str, str]) -> Reply:
        if any(address_problems(url)):
            raise NoReply(NoReplyReason.HOST_NOT_LISTED)
        url = STRAY_PERCENT.sub("%25", url)  # or requests would escape every %, and so spoil a token
        try:
            response = self.post(url, body, headers=HEADERS | dict(headers))
        except (OSError, ValueError) as error:
            *_, first_cause = chain_of(error)
            raise NoReply(reason_for(first_cause)) from None
        return Reply(response.status_code, response.content)

    def read_body(self, reply: urllib3.HTTPResponse) -> bytes:
        """Only the status matters, so a body that is too long or ends early is not an error."""
        reply.enforce_content_length = False
        return reply.read(MAX_REPLY_SIZE, decode_content=False)


@cache
def tls_context() -> ssl.SSLContext:
    """Trust the system's certificate authorities; requests would use certifi's."""
    return ssl.create_default_context()
