"""What every operation has beyond what its view declares: the envelope, the refusals and the school."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction
from rest_framework.serializers import BaseSerializer, Field

from formcenter.api.serializers import Serializer
from oapi.openapi.envelope import refusals, success
from oapi.openapi.topics import topic_of

JSON = "application/json"
NULL = {"type": "null"}


class OperationSchema(AutoSchema):
    def get_operation_id(self) -> str:
        # Path variables are kept, or a list and its members would share an id.
        words = self.path.replace("{", "by_").replace("}", "").replace("-", "_").strip("/").split("/")
        return "_".join([self.method.lower(), *(word for word in words if word not in ("api", "form"))])

    def get_tags(self) -> list[str]:
        return [topic_of(self.path).name]

    def get_summary(self) -> str:
        return super().get_description().partition("\n")[0]

    def get_description(self) -> str:  # type: ignore[override]
        return super().get_description().partition("\n")[2].strip()

    def _process_override_parameters(self, direction: Direction = "request") -> Any:
        return self._school_parameter() | super()._process_override_parameters(direction)

    def _school_parameter(self) -> dict[tuple[str, str], Any]:
        # Imported late: views load this class while they are themselves being loaded.
        from identity.api.base import AdminView, SchoolQuerySerializer

        if not isinstance(self.view, AdminView):
            return {}
        schema = self._map_serializer(SchoolQuerySerializer(), "request")["properties"]["schId"]
        parameter = {"name": "schId", "in": "query", "description": schema.pop("description")}
        return {("schId", "query"): parameter | {"schema": schema}}

    def _map_basic_serializer(self, serializer: BaseSerializer, direction: Direction) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)
        if direction == "request" and isinstance(serializer, Serializer) and "properties" in schema:
            schema["additionalProperties"] = False
        return schema

    def _map_serializer_field(
        self, field: Field, direction: Direction, bypass_extensions: bool = False
    ) -> Any:
        schema = super()._map_serializer_field(field, direction, bypass_extensions)
        # "Anything or null" comes out as a oneOf that null fails, because it matches both.
        if schema and schema.get("oneOf") == [{}, NULL]:
            del schema["oneOf"]
        return schema

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        declared = self.get_response_serializers()
        if isinstance(declared, dict):
            reply = super()._get_response_bodies(direction)["200"]
        else:
            reply = self._get_response_for_code(declared, "200", direction=direction)
        content = reply.get("content") or {JSON: {"schema": NULL}}
        if getattr(declared, "allow_null", False):
            content[JSON]["schema"] = {"oneOf": [content[JSON]["schema"], NULL]}
        for media_type, body in content.items():
            if media_type == JSON and body["schema"].get("format") != "binary":
                body["schema"] = success(body["schema"])
        return {"200": {"description": "Success", "content": content}} | refusals(self.path, self.method)
