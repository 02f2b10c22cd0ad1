import ssl
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from notifications.models import Delivery, Stream


class Trouble(models.TextChoices):
    """Why a try got no reply."""

    TIMEOUT = "timeout", _("No complete reply in time")
    UNREACHABLE = "unreachable", _("Could not connect")
    TLS = "tls_error", _("The TLS handshake or certificate failed")
    BAD_REPLY = "bad_reply", _("The reply could not be understood")
    HOST_NOT_LISTED = "host_not_listed", _("The host is no longer listed")
    NO_ADDRESS = "no_address", _("No address is set")
    BAD_ADDRESS = "bad_address", _("The e-mail address is malformed")
    APP_UNCONFIRMED = "app_unconfirmed", _("The directory did not confirm the app")


def trouble_of(error: BaseException) -> Trouble:
    match error:
        case TimeoutError():
            return Trouble.TIMEOUT
        case ssl.SSLError():
            return Trouble.TLS
        case OSError():
            return Trouble.UNREACHABLE
    return Trouble.BAD_REPLY


class NoReply(Exception):
    def __init__(self, trouble: Trouble) -> None:
        super().__init__(trouble)
        self.trouble = trouble


@dataclass(frozen=True)
class Outcome:
    delivered: bool
    reply: str
    """A status such as `HTTP 500`, or a `Trouble`. Never the receiver's own text, which may echo a token."""
    hopeless: bool = False


def outcome_of(send: Callable[[], Outcome]) -> Outcome:
    try:
        return send()
    except NoReply as error:
        return Outcome(delivered=False, reply=error.trouble)


def in_words(reply: str) -> str:
    return str(Trouble(reply).label) if reply in Trouble.values else reply


class Withheld(Exception):
    """The delivery must no longer be sent."""


class Channel(ABC):
    """One medium's way of sending. An instance serves one stream for one turn."""

    pause: ClassVar[timedelta | None] = None
    """The least time between two tries."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream

    @abstractmethod
    def send(self, delivery: Delivery) -> Outcome:
        """Make one try, or raise Withheld or NoReply."""

    def close(self) -> None:  # noqa: B027
        """Let go of a connection that was kept between tries."""
