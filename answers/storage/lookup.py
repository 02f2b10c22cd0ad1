"""Finding ledgers, without locking them."""

from collections.abc import Sequence

from django.db.models import QuerySet

from answers.models import Ledger
from forms_app.models import Form
from forms_app.schema.settings import settings_of


def ledgers_of(forms: Sequence[Form], school_id: int) -> list[Ledger]:
    """A form that has no answer in the school yet gets a blank ledger, whose id matches no row."""
    stored = {ledger.form_id: ledger for ledger in Ledger.objects.filter(form__in=forms, school_id=school_id)}
    ledgers = [stored.get(form.id) or Ledger(id=0, school_id=school_id) for form in forms]
    for ledger, form in zip(ledgers, forms, strict=True):
        ledger.form = form
    return ledgers


def ledger_of(form: Form, school_id: int) -> Ledger:
    return ledgers_of([form], school_id)[0]


def uses_steps(form: Form) -> bool:
    """Whether it has steps, or had them when some answer was sent."""
    return bool(settings_of(form).steps) or Ledger.objects.filter(form=form, has_steps=True).exists()


def live_ledgers(school_id: int) -> QuerySet[Ledger]:
    ledgers = Ledger.objects.filter(school_id=school_id, form__live=True)
    return ledgers.select_related("form").defer("form__groups")


def all_ledgers() -> QuerySet[Ledger]:
    return Ledger.objects.select_related("form").defer("form__groups")
