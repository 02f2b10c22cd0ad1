"""Concurrent submits to one ledger share a transaction, and so one wait for the disk.

One of their threads stores them all. It must not act as its own caller, so nothing here takes a viewer: each
submit brings all that is personal, and the form is read again.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from django.db import IntegrityError, connection

from answers.models import Answer, Draft
from answers.models.new_answer import NewAnswer
from answers.storage.ledger import current_form, dry_run, locked_ledger
from answers.storage.lookup import ledger_of
from answers.submission.recent_forms import CopyOutdated, is_same_form
from formcenter.db.batching import Batcher
from formcenter.db.rows import delete_matching
from formcenter.db.transactions import retried_on_deadlock
from formcenter.errors import Refusal
from forms_app.models import Form

Stored = Answer | NewAnswer
"""An anonymous answer is held back, so it returns as it came, without an id or a number."""


class LedgerKey(NamedTuple):
    form_id: int
    school_id: int


class DraftKey(NamedTuple):
    """Within a form and school."""

    author: int
    subject_id: int
    target_id: int


class PendingSubmit(NamedTuple):
    answer: NewAnswer
    draft: DraftKey | None
    """Deleted in the same transaction, if there is one."""
    form_copy: Form | None = None
    """What it was checked with, if its request did not read the form."""


Submits = Callable[[], Sequence[PendingSubmit]]
"""Called once the ledger is locked, so that those who arrive during that wait still join."""


def admit_and_store(key: LedgerKey, pending: PendingSubmit) -> Stored:
    """Returns once it is committed, or raises the refusal that is this submit's own."""
    # Inside a caller's transaction, the others would be acknowledged before they are committed.
    if not connection.in_atomic_block and (stored := _SUBMITS.run(key, pending)):
        return stored
    return _commit(key, lambda: [pending])[0]


def _commit_together(key: LedgerKey, batch: Submits) -> Sequence[Stored | None]:
    """Returns None for an entry that is not stored.

    Its own thread then tries it alone, so that the refusal is in that caller's language.
    """
    with suppress(Refusal, IntegrityError):
        return _commit(key, batch)
    # In a rush for seats, most batches have an entry that comes too late. The others still share a commit.
    ledger, submits = ledger_of(current_form(key.form_id), key.school_id), batch()
    refused = dict(dry_run(ledger, [pending.answer for pending in submits]))
    others = {index: pending for index, pending in enumerate(submits) if index not in refused}
    stored: dict[int, Stored] = {}
    if refused and others:
        with suppress(Refusal, IntegrityError):
            stored = dict(zip(others, _commit(key, lambda: list(others.values())), strict=True))
    return [stored.get(index) for index in range(len(submits))]


@retried_on_deadlock
def _commit(key: LedgerKey, batch: Submits) -> Sequence[Stored]:
    # The batch closes before the form is read, or a later submit would miss a change that came before it.
    with locked_ledger(Form(id=key.form_id), key.school_id, once_locked=batch) as ledger:
        submits = batch()
        if not all(is_same_form(each.form_copy, ledger.form) for each in submits if each.form_copy):
            raise CopyOutdated
        drafts = [(*key, *pending.draft) for pending in submits if pending.draft]
        delete_matching(Draft, ("form", "school_id", *DraftKey._fields), drafts)
        new_answers = [pending.answer for pending in submits]
        return ledger.add(new_answers) or new_answers


_SUBMITS = Batcher(_commit_together)
