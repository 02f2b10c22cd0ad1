from collections.abc import Mapping
from typing import Any


class FormCenterError(Exception):
    """The base of this library's errors."""


class Unreachable(FormCenterError):
    """No whole reply came in time."""


class BadReply(FormCenterError):
    """The reply is not Form Center's: a redirect, say, or a proxy's page."""


class BindingMismatch(FormCenterError):
    """The schema that came is of another form or version than the one asked for."""


class BadWebhook(FormCenterError):
    """The message is not signed with the secret, or not recently."""


class Refusal(FormCenterError):
    """Form Center said no. `reason` is stable; `message` is for people."""

    def __init__(self, status: int, envelope: Mapping[str, Any], retry_after: int = 0) -> None:
        super().__init__(status, envelope, retry_after)
        self.status = status
        self.retry_after = retry_after
        """The seconds that the server asks to wait, or 0."""
        self.code: int = envelope["code"]
        self.reason: str = envelope.get("reason", "")
        self.message: str = envelope.get("msg", "")
        self.errors: list[dict[str, str]] = envelope.get("errors", [])

    def __str__(self) -> str:
        return f"{self.message} ({self.reason})"


class ServerError(Refusal):
    """Code 1: Form Center failed, or something that it needs is down."""


class ParamError(Refusal):
    """Code 2: the request is wrong."""


class NotFound(ParamError):
    """Code 2 with HTTP 404: it does not exist, or this app may not read it. The two are not told apart."""


class TooFast(ParamError):
    """Code 2 with HTTP 429: this app is past its rate limit."""


class Forbidden(Refusal):
    """Code 3."""


class Unauthorized(Refusal):
    """Code 4: the key, the secret or the clock is wrong, or the app cannot be confirmed."""


class Conflict(Refusal):
    """Code 5: a state forbids it, such as a form that is disabled."""


_BY_CODE = {1: ServerError, 2: ParamError, 3: Forbidden, 4: Unauthorized, 5: Conflict}
_PARAM_ERRORS = {404: NotFound, 429: TooFast}


def refusal_for(status: int, envelope: Mapping[str, Any], retry_after: str) -> Refusal:
    kind = _BY_CODE.get(envelope["code"], Refusal)
    if kind is ParamError:
        kind = _PARAM_ERRORS.get(status, kind)
    return kind(status, envelope, int(retry_after) if retry_after.isdecimal() else 0)
