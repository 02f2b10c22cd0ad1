"""Forms with their state and counts, for the forms list and the console's home.

The number of queries is constant, and only the forms that are shown are counted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from answers.permissions.following import is_mine
from answers.permissions.relations import Relations
from answers.reports.counts import Counts, counts_of
from answers.selectors.missing_people import Collection
from formcenter.api.paging import NumberedPage, numbered_page
from formcenter.errors import Refusal
from forms_app.models import Form
from forms_app.permissions import Ability, FormRights, rights_on_each
from forms_app.schema.periods import deadline, period_of
from forms_app.schema.settings import FormSettings, settings_of
from forms_app.schema.versions import prefetch_schemas, schema_of
from forms_app.selectors.open_or_closed import require_open
from identity.permissions import Viewer


@dataclass(frozen=True)
class Overview:
    rights: FormRights
    mine: bool
    collection: Collection | None = None
    counts: Counts | None = None
    """None unless the form has been published, and the viewer may count it."""

    @property
    def form(self) -> Form:
        return self.rights.form

    @property
    def settings(self) -> FormSettings:
        return settings_of(self.form)

    @property
    def name(self) -> str:
        """As those who fill it see it."""
        return schema_of(self.form).name if self.form.version else self.form.name

    @property
    def definition(self) -> FormRights | None:
        return self.rights if Ability.VIEW in self.rights.abilities else None

    @property
    def state(self) -> str:
        """`open`, or the reason why it takes no answer. Only someone who may count learns that it is full."""
        try:
            require_open(self.form)
        except Refusal as refusal:
            return refusal.reason
        full = self.collection and self.collection.refusal
        return full.reason if full else "open"

    @property
    def deadline(self) -> datetime | None:
        return deadline(self.settings)

    @property
    def period(self) -> str | None:
        return period_of(self.settings).key or None


def overviews(relations: Relations, rights: Sequence[FormRights]) -> list[Overview]:
    prefetch_schemas(each.form for each in rights if each.form.version)
    counted = [
        each for each in rights if each.form.live and each.form.version and Ability.COUNT in each.abilities
    ]
    collections = Collection.for_each(relations, counted)
    found = {
        each.ledger.form.id: (each, counts)
        for each, counts in zip(collections, counts_of(collections), strict=True)
    }
    return [Overview(each, is_mine(each, relations), *found.get(each.form.id, ())) for each in rights]


def overview_page(
    viewer: Viewer, forms: QuerySet[Form], page: int, page_size: int, mine: bool = False
) -> NumberedPage[Overview]:
    """`forms` are among those that the viewer may open."""
    relations = Relations(viewer)
    if mine:
        every = rights_on_each(viewer, list(forms))
        prefetch_schemas(each.form for each in every if each.form.version)
        own = [each for each in every if is_mine(each, relations)]
        return NumberedPage(overviews(relations, own[(page - 1) * page_size : page * page_size]), len(own))
    shown = numbered_page(forms, page, page_size)
    return NumberedPage(overviews(relations, rights_on_each(viewer, shown.items)), shown.total)
