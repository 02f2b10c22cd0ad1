"""A person's own answers, and those about them and their children, across forms."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet, Value

from answers.models import Answer, Ledger, ReviewState
from answers.models.items import Page
from answers.permissions.relations import Relations
from answers.permissions.scopes import Scope, own_scope
from answers.search.plans import first_ids
from answers.selectors.paging import MAX_PAGE_SIZE, PAGE_SIZE, page_of, span_after
from answers.storage.lookup import live_ledgers
from forms_app.models import Form
from forms_app.schema.versions import prefetch_schemas
from forms_app.selectors.forms import lookup_forms, per_school_forms
from identity.permissions import Viewer

MOST_RETURNED = 5


class ReturnedRequest(NamedTuple):
    answer_id: UUID
    subject_id: int | None
    subject_name: str | None


def own_page(viewer: Viewer, form: Form | None, cursor: str | None = None, size: int = PAGE_SIZE) -> Page:
    """What a person sent, and what they may read about themselves and their children, newest first."""
    size = min(size, MAX_PAGE_SIZE)
    ledgers = live_ledgers(viewer.school_id).filter(Q(form=form) if form else Q())
    answers, branches = Answer.objects.filter(ledger__in=ledgers), _own_branches(Relations(viewer), ledgers)
    span = span_after(cursor, answers.filter(Q(*branches.values(), _connector=Q.OR)), "desc")
    ids = first_ids(answers.filter(deleted=Value(False)), branches.values(), span, size + 1)
    page_ledgers = _with_schemas(ledgers.filter(id__in=answers.filter(id__in=ids).values("ledger")))
    return page_of(ids, size, page_ledgers, list(branches))


def returned_to(viewer: Viewer, ledger: Ledger) -> list[ReturnedRequest]:
    """The newest of the requests that the viewer sent, and that wait for their correction."""
    if not ledger.has_steps:
        return []
    sent = Answer.objects.filter(submitter=viewer.user_id, ledger=ledger.id, deleted=Value(False))
    returned = sent.filter(review_state=ReviewState.RETURNED).order_by("-id")[:MOST_RETURNED]
    return [ReturnedRequest(*row) for row in returned.values_list("uuid", "subject", "subject__name")]


def _own_branches(relations: Relations, ledgers: QuerySet[Ledger]) -> dict[Scope, Q]:
    """`own_scope` over many forms: a condition for each scope, limited to the ledgers where it applies."""
    people: dict[Scope, Sequence[int]] = {}
    ledger_ids = defaultdict[Scope, list[int]](list)
    about_family = Exists(Answer.objects.filter(ledger=OuterRef("id"), subject__in=relations.family))
    for ledger in _with_schemas(ledgers.filter(about_family | Q(form__in=per_school_forms()))):
        data_scope = own_scope(relations, ledger.form)
        people |= data_scope.people
        for scope in data_scope.scopes:
            ledger_ids[scope].append(ledger.id)
    branches = {scope: scope.condition(people[scope]) & Q(ledger__in=ledger_ids[scope]) for scope in people}
    sent = Scope.SELF_SUBMITTED.condition([relations.viewer.user_id])
    return branches | {Scope.SELF_SUBMITTED: sent & ~Q(ledger__in=ledgers.filter(form__in=lookup_forms()))}


def _with_schemas(ledgers: QuerySet[Ledger]) -> list[Ledger]:
    prefetch_schemas(ledger.form for ledger in ledgers)
    return list(ledgers)
