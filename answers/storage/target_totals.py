"""The totals that a rated teacher is shown.

They are stored, and grow only by whole groups. Counted afresh, two looks would differ by the one answer that
came while the form was reopened, or that staff deleted in between.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import QuerySet

from answers.models import Answer, Ledger, TargetTotals
from answers.permissions.once_per.targets import target_sees
from answers.storage.ledger import locked_ledger, release_held
from answers.submission.active_answers import active_answers
from answers.submission.anonymity import GROUP_SIZE
from formcenter.db.transactions import retried_on_deadlock
from forms_app.models import Form
from forms_app.schema.values import filled_values
from forms_app.schema.versions import schema_of


@retried_on_deadlock
def totals_of(ledger: Ledger, target_id: int) -> TargetTotals:
    ledger = release_held(ledger)
    if _uncounted(totals := _stored(ledger, target_id)).count() < GROUP_SIZE:
        return totals
    with locked_ledger(ledger.form, ledger.school_id) as locked:
        totals = _stored(locked.row, target_id)
        group = list(_uncounted(totals).values_list("version", "values"))
        if len(group) >= GROUP_SIZE:
            for key, counts in _counted(locked.form, group).items():
                totals.counts[key] = dict(counts + Counter(totals.counts.get(key)))
            totals.through, totals.answers = locked.row.last_position, totals.answers + len(group)
            totals.save()
    return totals


def _stored(ledger: Ledger, target_id: int) -> TargetTotals:
    totals = TargetTotals.objects.filter(ledger=ledger.id, target=target_id).first()
    totals = totals or TargetTotals(target_id=target_id)
    totals.ledger = ledger
    return totals


def _uncounted(totals: TargetTotals) -> QuerySet[Answer]:
    return active_answers(totals.ledger).filter(target=totals.target_id, position__gt=totals.through)


def _counted(form: Form, group: Iterable[tuple[int, Mapping[str, Any]]]) -> dict[str, Counter[str]]:
    """By field and term, for the questions that enough of them answered."""
    counts, answering = defaultdict[str, Counter[str]](Counter), Counter[str]()
    for version, values in group:
        for field, value in filled_values(schema_of(form, version), values):
            if target_sees(field):
                answering[field.key] += 1
                counts[field.key].update(term.verbatim or term.term for term in field.terms(value))
    return {key: counts[key] for key in counts if answering[key] >= GROUP_SIZE}
