"""The requests that wait for one person, or that they have decided on, across forms."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Max, Q
from django.utils import timezone

from answers.models import Answer, AnswerEvent, Approver
from answers.models.items import Item, items_of
from answers.permissions.steps import Staffing, decided_at_a_step
from answers.selectors.masking import masked_items
from answers.storage.lookup import live_ledgers
from forms_app.models import Form
from forms_app.schema.versions import prefetch_versions, sensitive_keys
from identity.permissions import Viewer

LATELY, MAX_DECIDED = timedelta(days=30), 50


def waiting_for(viewer: Viewer, answer_ids: Collection[int]) -> dict[int, Item]:
    """Those of these answers that wait for the viewer now, masked, by database id."""
    answers = _in_school(viewer, answer_ids)
    staffing = Staffing(viewer.school_id, (answer.subject_id for answer in answers))
    return _masked([answer for answer in answers if viewer.user_id in staffing.waited_for(answer)])


def decided_lately(viewer: Viewer) -> list[Item]:
    """The requests of the viewer's latest decisions, newest first and masked."""
    events = AnswerEvent.objects.filter(decided_at_a_step(viewer), time__gte=timezone.now() - LATELY)
    events = events.filter(answer__deleted=False, ledger__in=live_ledgers(viewer.school_id))
    answer_ids = dict.fromkeys(events.order_by("-id").values_list("answer", flat=True)[:MAX_DECIDED])
    items = _masked(_in_school(viewer, answer_ids))
    return [items[each] for each in answer_ids if each in items]


def versions_reviewed(viewer: Viewer, form: Form) -> set[int]:
    """Those of a form's requests that wait for the viewer, or that they have decided on."""
    in_form = Q(ledger__in=live_ledgers(viewer.school_id).filter(form=form))
    decided = AnswerEvent.objects.filter(in_form, decided_at_a_step(viewer), answer__deleted=False)
    waiting = Approver.objects.filter(in_form, person=viewer.user_id).values("answer__version")
    newest = waiting_for(viewer, list(waiting.annotate(last=Max("answer")).values_list("last", flat=True)))
    versions = decided.values_list("answer__version", flat=True).distinct()
    return {*versions, *(item.schema.version for item in newest.values())}


def _in_school(viewer: Viewer, answer_ids: Collection[int]) -> list[Answer]:
    found = list(Answer.objects.filter(id__in=answer_ids))
    ledgers = live_ledgers(viewer.school_id).in_bulk({answer.ledger_id for answer in found})
    answers = [answer for answer in found if answer.ledger_id in ledgers]
    for answer in answers:
        answer.ledger = ledgers[answer.ledger_id]
    return answers


def _masked(answers: list[Answer]) -> dict[int, Item]:
    prefetch_versions({(answer.ledger.form, answer.version) for answer in answers})
    items = items_of(answers, {answer.ledger for answer in answers})
    return {
        answer.id: masked_items([item], sensitive_keys(item.form), None)[0]
        for answer, item in zip(answers, items, strict=True)
    }
