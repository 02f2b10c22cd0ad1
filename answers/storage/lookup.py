"""Finding ledgers, without locking them."""

from collections.abc import Sequence

from django.db.models import QuerySet

from answers.models import Ledger
from answers.models.answers import QUIZ_KEYS
from forms_app.models import Form
from forms_app.permissions import FormRights, within_reach
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import fields_ever
from identity.permissions import Viewer


def ledgers_of(forms: Sequence[Form], school_id: int) -> list[Ledger]:
    """A form that has no answer in the school yet gets a blank ledger, whose id matches no row."""
    stored = {ledger.form_id: ledger for ledger in Ledger.objects.filter(form__in=forms, school_id=school_id)}
    ledgers = [stored.get(form.id) or Ledger(id=0, school_id=school_id) for form in forms]
    for ledger, form in zip(ledgers, forms, strict=True):
        ledger.form = form
    return ledgers


def ledger_of(form: Form, school_id: int) -> Ledger:
    return ledgers_of([form], school_id)[0]


def ledgers_covered(rights: FormRights) -> list[Ledger]:
    """One for each school that the rights span, by school id. A school without answers gets a blank one."""
    stored = Ledger.objects.filter(within_reach(rights.viewer), form=rights.form)
    ledgers = {each: Ledger(id=0, school_id=each) for each in rights.schools_covered or ()}
    # The super admin also reads what was sent in a school that the directory has not told us of.
    ledgers |= {each.school_id: each for each in stored if each.school_id in ledgers or not rights.as_leader}
    for ledger in ledgers.values():
        ledger.form = rights.form
    return [ledgers[each] for each in sorted(ledgers)]


def summed(form: Form, school_id: int, ledgers: Sequence[Ledger]) -> Ledger:
    """A blank ledger that can search a field once all of these can, and counts all their erasures."""
    keys = (*fields_ever(form), *QUIZ_KEYS)
    unindexed = {key: sum(not each.can_search(key) for each in ledgers) for key in keys}
    erasures = sum(each.erasures for each in ledgers)
    return Ledger(id=0, form=form, school_id=school_id, unindexed=unindexed, erasures=erasures)


def uses_steps(form: Form) -> bool:
    """Whether it has steps, or had them when some answer was sent."""
    return bool(settings_of(form).steps) or Ledger.objects.filter(form=form, has_steps=True).exists()


def live_ledgers(school_id: int) -> QuerySet[Ledger]:
    ledgers = Ledger.objects.filter(school_id=school_id, form__live=True)
    return ledgers.select_related("form").defer("form__groups")


def ledgers_within_reach(viewer: Viewer) -> QuerySet[Ledger]:
    """The live ones of the viewer's school, and those that a share across schools adds."""
    return all_ledgers().filter(within_reach(viewer), form__live=True)


def all_ledgers() -> QuerySet[Ledger]:
    return Ledger.objects.select_related("form").defer("form__groups")
