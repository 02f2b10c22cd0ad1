"""Forms, answers and files are identified by 32 hex digits, never by a database id."""

from uuid import UUID

from django.urls import register_converter

HEX_ID = "[0-9a-f]{32}"


class HexIdConverter:
    regex = HEX_ID

    def to_python(self, value: str) -> UUID:
        return UUID(value)

    def to_url(self, value: UUID) -> str:
        return value.hex


def register_hex_converter() -> None:
    register_converter(HexIdConverter, "hex")
