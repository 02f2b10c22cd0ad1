"""The fields that a caller may filter by."""

from collections.abc import Sequence
from dataclasses import dataclass

from answers.permissions.scopes import ability_to_search
from answers.search.filters import searchable_fields
from answers.storage.lookup import ledger_of, ledgers_covered, summed
from forms_app.fields.base import Option
from forms_app.fields.search_terms import Operator
from forms_app.permissions import Abilities, FormRights
from forms_app.selectors.open_or_closed import require_ever_published


@dataclass(frozen=True)
class FilterField:
    key: str
    label: str
    type: str
    ops: Sequence[Operator]
    options: Sequence[Option] | None
    ready: bool


def filter_fields(rights: FormRights, abilities: Abilities) -> list[FilterField]:
    """The fields that someone with these abilities may search by."""
    form, school_id = rights.form, rights.viewer.school_id
    require_ever_published(form)
    ledger = (
        summed(form, school_id, ledgers_covered(rights))
        if rights.spans_schools
        else ledger_of(form, school_id)
    )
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
