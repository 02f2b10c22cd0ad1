"""The one shape of every JSON reply."""

from typing import Any

import orjson
from django.http import HttpResponse
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.renderers import BaseRenderer

from formcenter.errors import BadRequest, Code, Forbidden, Refusal, WrongMethod


def _encode(document: object) -> bytes:
    return orjson.dumps(document, default=str)  # str resolves lazy translations


class EnvelopeRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None
    ) -> bytes:
        return _encode({"code": Code.OK, "msg": "ok", "data": data})


class RefusalResponse(HttpResponse):
    def __init__(self, refusal: Refusal, content: bytes | str, content_type: str | None = None) -> None:
        super().__init__(content, content_type, refusal.status, headers=refusal.headers)
        self.refusal = refusal


def failure(refusal: Refusal) -> HttpResponse:
    body = {"code": refusal.code, "msg": refusal.message, "data": None, "reason": refusal.reason}
    return RefusalResponse(refusal, _encode(body | refusal.details()), "application/json")


def handle_exception(error: Exception, context: dict[str, Any]) -> None:
    """Restate DRF's own exceptions as refusals. Middleware renders them, as it does for pages."""
    match error:
        case exceptions.MethodNotAllowed():
            raise WrongMethod(str(error.detail), context["view"].allowed_methods)
        case exceptions.PermissionDenied() | exceptions.NotAuthenticated():
            raise Forbidden("forbidden", _("You may not do this."))
        case exceptions.UnsupportedMediaType():
            raise BadRequest("unsupported_media_type", str(error.detail))
        case exceptions.ParseError():
            raise BadRequest("malformed_body", _("The request body cannot be read."))
