"""The fields that a caller may filter by."""

from collections.abc import Sequence
from dataclasses import dataclass

from answers.permissions.scopes import ability_to_search
from answers.search.filters import searchable_fields
from answers.storage.lookup import ledger_of
from forms_app.fields.base import Option
from forms_app.fields.search_terms import Operator
from forms_app.models import Form
from forms_app.permissions import Abilities
from forms_app.selectors.open_or_closed import require_ever_published


@dataclass(frozen=True)
class FilterField:
    key: str
    label: str
    type: str
    ops: Sequence[Operator]
    options: Sequence[Option] | None
    ready: bool


def filter_fields(form: Form, school_id: int, abilities: Abilities) -> list[FilterField]:
    """The fields that someone with these abilities may search by."""
    require_ever_published(form)
    ledger = ledger_of(form, school_id)
    return [
        FilterField(
            key=field.key,
            label=field.label,
            type=field.type,
            ops=field.operators,
            options=field.filter_options() or None,
            ready=ledger.can_search(field.key),
        )
        for field in searchable_fields(ledger)
        if ability_to_search(form, [field.key]) in abilities
    ]
