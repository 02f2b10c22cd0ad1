"""Checking and storing many answers at once, as an import does."""

from collections.abc import Iterator, Sequence

from answers.actions.manage import Edit
from answers.models import Answer
from answers.models.new_answer import NewAnswer
from answers.storage.ledger import dry_run, dry_run_edits, locked_ledger
from answers.storage.lookup import ledger_of
from formcenter.db.transactions import retried_on_deadlock
from formcenter.errors import Refusal
from forms_app.models import Form
from identity.permissions import Viewer


@retried_on_deadlock
def store_answers(viewer: Viewer, form: Form, new_answers: Sequence[NewAnswer]) -> list[Answer]:
    """All of them or none, in one transaction. An anonymous form holds them back, and gives none."""
    with locked_ledger(form, viewer.school_id) as ledger:
        return ledger.add(new_answers)


def edit_refusals_ahead(viewer: Viewer, form: Form, edits: Sequence[Edit]) -> Iterator[tuple[int, Refusal]]:
    """Which of these, by position, would find no seat for their new values if they were stored in order."""
    return dry_run_edits(
        ledger_of(form, viewer.school_id), [(each.answer, each.content.values) for each in edits]
    )


def refusals_ahead(
    viewer: Viewer, form: Form, new_answers: Sequence[NewAnswer]
) -> Iterator[tuple[int, Refusal]]:
    """Which of these, by position, storing them in order would refuse now for seats or as a second answer."""
    return dry_run(ledger_of(form, viewer.school_id), new_answers)
