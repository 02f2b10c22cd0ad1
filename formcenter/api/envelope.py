"""The one shape of every JSON reply."""

from typing import Any

import orjson
from django.http import HttpResponse
from django.utils.cache import patch_vary_headers
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.renderers import BaseRenderer

from formcenter.compression import accepts_gzip, gzip_parts
from formcenter.errors import BadRequest, Code, Forbidden, Refusal, WrongMethod

COMPRESSED_KEYS = ("groups", "logic")
"""A schema's questions. A view may name other `compressed_keys`, but none that holds answers or people."""
WORTH_COMPRESSING = 1400
"""Bytes: about one packet."""


def _encode(document: object) -> bytes:
    return orjson.dumps(document, default=str)  # str resolves lazy translations


class EnvelopeRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None
    ) -> bytes:
        context = renderer_context or {}
        keys = getattr(context.get("view"), "compressed_keys", COMPRESSED_KEYS)
        parts = {key: _encode(data[key]) for key in data if key in keys} if isinstance(data, dict) else {}
        if parts:
            data = {**data, **{key: orjson.Fragment(part) for key, part in parts.items()}}
        body = _encode({"code": Code.OK, "msg": "ok", "data": data})
        large = [part for part in parts.values() if len(part) >= WORTH_COMPRESSING]
        if not large or "response" not in context:
            return body
        patch_vary_headers(context["response"], ["Accept-Encoding"])
        if not accepts_gzip(context["request"].META.get("HTTP_ACCEPT_ENCODING", "")):
            return body
        context["response"]["Content-Encoding"] = "gzip"
        return gzip_parts(body, large)


class RefusalResponse(HttpResponse):
    def __init__(self, refusal: Refusal, content: bytes | str, content_type: str | None = None) -> None:
        super().__init__(content, content_type, refusal.status, headers=refusal.headers)
        self.refusal = refusal


def failure(refusal: Refusal) -> RefusalResponse:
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
