"""The serializer fields that definitions are validated with."""

import re
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from formcenter.api.serializers import Integer, Text
from forms_app.markdown import TextFormat

CODE = "[A-Za-z0-9_-]+"


class Name(Text):
    """Text that people identify something by, so it must not be only spaces."""

    def __init__(self, *, max_length: int = 200, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)

    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        if text.isspace():
            self.fail("blank")
        return text


class OptionalText(Text):
    def __init__(self, *, max_length: int, **options: Any) -> None:
        super().__init__(max_length=max_length, **{"allow_blank": True, "required": False} | options)


class Format(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(TextFormat.values, **options)


class PatternText(Text):
    """Text that matches `pattern` in full."""

    pattern: str

    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        if not re.fullmatch(self.pattern, text):
            self.fail("mismatch")
        return text


class Key(PatternText):
    pattern = "[A-Za-z][A-Za-z0-9_]{0,63}"
    default_error_messages = {
        "mismatch": _("A key is a letter followed by up to 63 letters, digits or underscores.")
    }


class Code(PatternText):
    pattern = CODE
    default_error_messages = {"mismatch": _("Use only letters, digits, - and _.")}

    def __init__(self, *, max_length: int = 64, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)


class Count(Integer):
    """Refuses 5.0 too, because a field's settings are stored as they were sent."""

    def __init__(self, *, max_value: int = 1_000_000_000, required: bool = False, **options: Any) -> None:
        super().__init__(max_value=max_value, required=required, **options)

    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, float):
            self.fail("invalid")
        return super().to_internal_value(data)


class Items(serializers.ListField):
    """Refuses a list that is too long before it looks at the items."""

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and self.max_length is not None and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


class Json(serializers.JSONField):
    """Any parsed JSON, left for a later check."""

    def to_internal_value(self, data: Any) -> Any:
        return data
