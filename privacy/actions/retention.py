"""Erasing the answers, drafts, prefilled rows, views and notices that are past their retention period."""

from datetime import date, timedelta

from django.utils import timezone

from answers.actions.drafts import erase_drafts
from answers.actions.erasure import erase_before, ledgers_in
from answers.actions.prefill import erase_rows
from answers.actions.saved_views import erase_views_naming_anyone
from answers.models import Draft, Ledger, PrefillRow, SavedView
from formcenter.db.transactions import writing
from formcenter.stopping import until_stopping
from forms_app.models import Form
from forms_app.schema.periods import start_of
from forms_app.schema.settings import settings_of
from identity.actions import audit
from notifications.actions.erasure import expire_notices
from privacy.actions.leftover_copies import remove_leftovers

ROWS_OUTLAST_FORM = timedelta(30)


def erase_expired() -> int:
    """Returns the number of answers erased."""
    limited, answers, drafts = Form.objects.filter(settings__contains='"retentionDays"'), 0, 0
    rows = _erase_rows_of_deleted_forms()
    for form_id in until_stopping(list(limited.values_list("id", flat=True))):
        # Read each form late: its period may have been lengthened while the others were processed.
        form = Form.objects.defer("groups").get(id=form_id)
        if days := settings_of(form).retention_days:
            cutoff = timezone.localdate() - timedelta(days)
            drafts += erase_drafts(Draft.objects.filter(form=form, saved_at__lt=start_of(cutoff)))
            if form.has_prefill_rows:
                rows += erase_rows(form, PrefillRow.objects.filter(imported_at__lt=start_of(cutoff)))
            rows += erase_views_naming_anyone(
                SavedView.objects.filter(form=form, saved_at__lt=start_of(cutoff))
            )
            answers += _expire(form, cutoff)
    if answers or drafts or rows:
        remove_leftovers()
    return answers


def _erase_rows_of_deleted_forms() -> int:
    """Nobody can reach them to remove them. They wait a while, since the form may be restored."""
    deleted = Form.objects.filter(live=None, updated_at__lt=timezone.now() - ROWS_OUTLAST_FORM)
    forms = deleted.filter(has_prefill_rows=True).defer("groups")
    views = erase_views_naming_anyone(SavedView.objects.filter(form__in=deleted))
    return views + sum(erase_rows(form, PrefillRow.objects.all()) for form in forms)


def _expire(form: Form, cutoff: date) -> int:
    expire_notices(form, start_of(cutoff))
    return sum(_expire_answers(ledger, cutoff) for ledger in ledgers_in(None).filter(form=form))


def _expire_answers(ledger: Ledger, cutoff: date) -> int:
    if erased := sum(until_stopping(erase_before(ledger, cutoff))):
        form = ledger.form.uuid.hex
        with writing():
            audit.record_in(ledger.school_id, None, "answers.expired", form, erased=erased, before=cutoff)
    return erased
