from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from formcenter.errors import Problem
from forms_app.fields.base import Field
from forms_app.fields.spec import BlockSpec


class NoteField(Field):
    """Text to read: `label` is its heading and `help` its body."""

    type = kind = "note"
    spec_serializer = BlockSpec
    comparisons = ()
    takes_value = False
    fits_cell = False

    def problems(self, value: Any) -> Iterator[Problem]:
        yield Problem("", _("A note takes no value."))

    def value_schema(self) -> dict[str, Any]:
        return {"not": {}}

    def stored_schema(self) -> dict[str, Any]:
        return self.value_schema()

    def cell(self, value: Any) -> None:
        return None
