"""Serializers that coerce nothing and ignore nothing. Names are snake_case here and camelCase on the wire."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, ClassVar, cast
from uuid import UUID

from django.http import QueryDict
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.settings import api_settings

from formcenter.api.hex_ids import HEX_ID
from formcenter.errors import InvalidInput, Problem

MAX_ID = 2**63 - 1


def parse(serializer_class: type[serializers.BaseSerializer], data: Any, **options: Any) -> Any:
    """The validated data, under its Python names; or a refusal that lists every problem."""
    serializer = _cached_serializer(
        cast(Any, serializer_class), isinstance(data, QueryDict), get_language(), **options
    )
    try:
        return serializer.run_validation(data)
    except ValidationError as error:
        raise InvalidInput(*_problems(error.detail)) from None


@cache
def _cached_serializer(
    serializer_class: type[serializers.BaseSerializer], for_query: bool, language: str, **options: Any
) -> serializers.BaseSerializer:
    """Building the fields costs more than using them. They store translated messages, hence `language`."""
    return serializer_class(data=QueryDict() if for_query else {}, **options)


def _problems(detail: Any) -> Iterator[Problem]:
    if isinstance(detail, str):
        yield Problem("", str(detail))
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        if isinstance(key, int):
            step = "" if isinstance(inner, str) else f"[{key}]"
        else:
            step = "" if key == api_settings.NON_FIELD_ERRORS_KEY else key
        yield from (problem.under(step) for problem in _problems(inner))


def camel_case(name: str) -> str:
    return re.sub(r"_(\w?)", lambda match: match[1].upper(), name)


class Serializer(serializers.Serializer):
    wire_names: ClassVar[Mapping[str, str]] = {}
    """Fields whose name on the wire is not their camelCase."""

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = {}
        for name, field in super().get_fields().items():
            wire_name = self.wire_names.get(name) or camel_case(name)
            if wire_name != name:
                field.source = field.source or name
            fields[wire_name] = field
        return fields

    def to_internal_value(self, data: Any) -> Any:
        is_json_object = isinstance(data, Mapping) and not isinstance(data, QueryDict)
        unknown = (
            {key: [_("Unknown field")] for key in data if key not in self.fields} if is_json_object else {}
        )
        try:
            values = super().to_internal_value(data)
        except ValidationError as error:
            raise ValidationError(unknown | serializers.as_serializer_error(error)) from None
        if unknown:
            raise ValidationError(unknown)
        return values


class NoBodySerializer(Serializer):
    """For a call that takes no arguments, so that any it is given are refused."""


def _in_query(field: serializers.Field) -> bool:
    return isinstance(getattr(field.root, "initial_data", None), QueryDict)


class Text(serializers.CharField):
    def __init__(self, *, trim_whitespace: bool = False, **options: Any) -> None:
        super().__init__(trim_whitespace=trim_whitespace, **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Integer(serializers.IntegerField):
    def __init__(self, *, min_value: int = 0, max_value: int = MAX_ID, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **options)

    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, str) and not _in_query(self):
            self.fail("invalid")
        return super().to_internal_value(data)


class Boolean(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool) and not _in_query(self):
            self.fail("invalid", input=data)
        return super().to_internal_value(data)


class JsonObject(serializers.DictField):
    """Its values are left for an action to check."""

    def run_child_validation(self, data: Any) -> Any:
        return data


@extend_schema_field({"type": "string", "pattern": f"^{HEX_ID}$"})
class HexId(serializers.Field):
    """The public id of a form, an answer or a file."""

    default_error_messages = {"invalid": gettext_lazy("Must be 32 lower-case hex digits.")}

    def to_internal_value(self, data: Any) -> UUID:
        if not isinstance(data, str) or not re.fullmatch(HEX_ID, data):
            self.fail("invalid")
        return UUID(data)

    def to_representation(self, value: UUID) -> str:
        return value.hex
