"""The whole OpenAPI document."""

from typing import Any

from drf_spectacular.generators import SchemaGenerator

from oapi.openapi import security  # noqa: F401 (importing it registers the schemes)
from oapi.openapi.envelope import FAILURE, shared_responses
from oapi.openapi.topics import TOPICS

INTRODUCTION = """\
Every JSON reply is `{"code": 0, "msg": "ok", "data": …}`. A failure has another `code`, `data: null` and a
stable `reason`. Messages are in Simplified Chinese unless `Accept-Language` asks for English.

`/api/` is for people and needs a login; the calls can be tried here once you have [logged in](/login).
`/oapi/` is for other apps' servers and needs a signature.
"""


class Generator(SchemaGenerator):
    def get_schema(self, request: Any = None, public: bool = False) -> dict[str, Any]:
        document: dict[str, Any] = super().get_schema(request, public)
        document["info"] |= {"title": "Form Center", "version": "1", "description": INTRODUCTION}
        document["tags"] = [{"name": topic.name, "description": topic.description} for topic in TOPICS]
        document["components"].setdefault("schemas", {})["Failure"] = FAILURE
        document["components"]["responses"] = shared_responses()
        return document
