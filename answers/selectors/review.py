"""The requests that wait for one person, across forms."""

from collections.abc import Collection

from answers.models import Answer
from answers.models.items import Item, items_of
from answers.permissions.steps import Staffing
from answers.selectors.masking import masked_items
from answers.storage.lookup import live_ledgers
from forms_app.schema.versions import prefetch_versions, sensitive_keys
from identity.permissions import Viewer


def waiting_for(viewer: Viewer, answer_ids: Collection[int]) -> dict[int, Item]:
    """Those of these answers that wait for the viewer now, masked, by database id."""
    found = list(Answer.objects.filter(id__in=answer_ids))
    ledgers = live_ledgers(viewer.school_id).in_bulk({answer.ledger_id for answer in found})
    answers = [answer for answer in found if answer.ledger_id in ledgers]
    for answer in answers:
        answer.ledger = ledgers[answer.ledger_id]
    staffing = Staffing(viewer.school_id, (answer.subject_id for answer in answers))
    answers = [answer for answer in answers if viewer.user_id in staffing.waited_for(answer)]
    prefetch_versions({(answer.ledger.form, answer.version) for answer in answers})
    return {
        answer.id: masked_items([item], sensitive_keys(item.form), None)[0]
        for answer, item in zip(answers, items_of(answers, ledgers.values()), strict=True)
    }
