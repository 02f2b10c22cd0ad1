from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from formcenter.errors import Problem
from forms_app.fields.base import Field
from forms_app.fields.inputs import Format
from forms_app.fields.spec import BlockSpec
from forms_app.markdown import rendered


class NoteSpec(BlockSpec):
    format = Format(required=False)


class NoteField(Field):
    """Text to read: `label` is its heading and `help` its body."""

    type = kind = "note"
    spec_serializer = NoteSpec
    comparisons = ()
    takes_value = False
    fits_cell = False

    def served(self) -> dict[str, Any]:
        html = rendered(self.spec.get("help", ""), self.spec.get("format")).html
        return super().served() | ({} if html is None else {"html": html})

    def problems(self, value: Any) -> Iterator[Problem]:
        yield Problem("", _("A note takes no value."))

    def value_schema(self) -> dict[str, Any]:
        return {"not": {}}

    def stored_schema(self) -> dict[str, Any]:
        return self.value_schema()

    def cell(self, value: Any) -> None:
        return None
