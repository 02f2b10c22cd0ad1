"""Storing many checked answers at once, as an import does."""

from collections.abc import Iterator, Sequence

from answers.models import Answer
from answers.models.new_answer import NewAnswer
from answers.storage.ledger import dry_run, locked_ledger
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


def refusals_ahead(
    viewer: Viewer, form: Form, new_answers: Sequence[NewAnswer]
) -> Iterator[tuple[int, Refusal]]:
    """Which of these, by position, storing them in order would refuse now for seats or as a second answer."""
    return dry_run(ledger_of(form, viewer.school_id), new_answers)
