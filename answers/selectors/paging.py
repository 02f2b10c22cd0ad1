"""One page of answers, from the ids that a scoped query has found."""

import re
from collections.abc import Collection, Sequence
from typing import Literal

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from answers.models import Answer, Ledger
from answers.models.items import Item, Page, load_items, with_people
from answers.permissions.scopes import DataScope, Scope
from answers.search.plans import Span
from answers.selectors.masking import masked_items
from formcenter.api.hex_ids import HEX_ID
from formcenter.errors import BadRequest
from forms_app.schema.versions import prefetch_versions

PAGE_SIZE, MAX_PAGE_SIZE = 20, 100
Order = Literal["asc", "desc"]


class BadCursor(BadRequest):
    def __init__(self) -> None:
        super().__init__("bad_cursor", _("The cursor cannot be used"))


def span_after(cursor: str | None, in_scope: QuerySet[Answer], order: Order) -> Span:
    """The cursor's row need only be in scope: it may since have been deleted, or match no longer."""
    span = Span(descending=order == "desc")
    if not cursor:
        return span
    if re.fullmatch(HEX_ID, cursor):
        for answer_id in in_scope.filter(uuid=cursor).values_list("id", flat=True):
            return span.past(answer_id)
    raise BadCursor


def page_of(
    ids: list[int],
    size: int,
    ledgers: Sequence[Ledger],
    scopes: Sequence[Scope],
    masked_keys: Collection[str] = (),
    data_scope: DataScope | None = None,
) -> Page:
    items = with_people(load_in_order(ids[:size], ledgers, masked_keys, data_scope))
    return Page(items, items[-1].answer_id if len(ids) > size else None, scopes)


def load_in_order(
    ids: list[int], ledgers: Sequence[Ledger], masked_keys: Collection[str], data_scope: DataScope | None
) -> list[Item]:
    # Sort in Python: MySQL would copy the values through its sort buffer.
    by_id = load_items(Answer.objects.filter(id__in=ids), ledgers)
    prefetch_versions({(item.form, item.version) for item in by_id.values()})
    return masked_items([by_id[each] for each in ids], masked_keys, data_scope)
