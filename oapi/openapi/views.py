"""The API's description is public: it tells nothing about any school."""

from functools import cache

import orjson
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.views.decorators.http import require_safe

from oapi.openapi.generator import Generator


@cache
def _document() -> bytes:
    with translation.override("en"):
        return orjson.dumps(Generator().get_schema(public=True), default=str)


@require_safe
def openapi_document(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_document(), content_type="application/json")
