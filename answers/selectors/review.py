"""The requests that wait for one person, or that they have decided on, across forms."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Max, Q
from django.utils import timezone

from answers.models import Answer, AnswerEvent, Approver
from answers.models.items import Item, items_of
from answers.permissions.steps import decided_at_a_step, staffing_for
from answers.selectors.masking import masked_items, with_school_names
from answers.storage.lookup import ledgers_within_reach
from forms_app.models import Form
from forms_app.schema.versions import prefetch_versions, sensitive_keys
from identity.permissions import Viewer

LATELY, MAX_DECIDED = timedelta(days=30), 50


def waiting_for(viewer: Viewer, answer_ids: Collection[int]) -> dict[int, Item]:
    """Those of these answers that wait for the viewer now, masked, by database id."""
    answers = _within_reach(viewer, answer_ids)
    staffing = staffing_for(answers)
    waiting = [each for each in answers if viewer.user_id in staffing[each.ledger.school_id].waited_for(each)]
    return _masked(viewer, waiting)


def decided_lately(viewer: Viewer) -> list[Item]:
    """The requests of the viewer's latest decisions, newest first and masked."""
    events = AnswerEvent.objects.filter(decided_at_a_step(viewer), time__gte=timezone.now() - LATELY)
    events = events.filter(answer__deleted=False, ledger__in=ledgers_within_reach(viewer))
    answer_ids = dict.fromkeys(events.order_by("-id").values_list("answer", flat=True)[:MAX_DECIDED])
    items = _masked(viewer, _within_reach(viewer, answer_ids))
    return [items[each] for each in answer_ids if each in items]


def versions_reviewed(viewer: Viewer, form: Form) -> set[int]:
    """Those of a form's requests that wait for the viewer, or that they have decided on."""
    in_form = Q(ledger__in=ledgers_within_reach(viewer).filter(form=form))
    decided = AnswerEvent.objects.filter(in_form, decided_at_a_step(viewer), answer__deleted=False)
    waiting = Approver.objects.filter(in_form, person=viewer.user_id).values("answer__version")
    newest = waiting_for(viewer, list(waiting.annotate(last=Max("answer")).values_list("last", flat=True)))
    versions = decided.values_list("answer__version", flat=True).distinct()
    return {*versions, *(item.schema.version for item in newest.values())}


def _within_reach(viewer: Viewer, answer_ids: Collection[int]) -> list[Answer]:
    found = list(Answer.objects.filter(id__in=answer_ids))
    ledgers = ledgers_within_reach(viewer).in_bulk({answer.ledger_id for answer in found})
    answers = [answer for answer in found if answer.ledger_id in ledgers]
    for answer in answers:
        answer.ledger = ledgers[answer.ledger_id]
    return answers


def _masked(viewer: Viewer, answers: list[Answer]) -> dict[int, Item]:
    prefetch_versions({(answer.ledger.form, answer.version) for answer in answers})
    items = with_school_names(viewer, items_of(answers, {answer.ledger for answer in answers}))
    return {
        answer.id: masked_items([item], sensitive_keys(item.form), None)[0]
        for answer, item in zip(answers, items, strict=True)
    }
