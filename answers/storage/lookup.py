"""Finding ledgers, without locking them."""

from collections import defaultdict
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
    return ledgers_covered_by_each([rights])[rights.form.id]


def ledgers_covered_by_each(rights: Sequence[FormRights]) -> dict[int, list[Ledger]]:
    """By form id, for one viewer's rights on many forms, in at most two queries."""
    if not rights:
        return {}
    stored = defaultdict[int, dict[int, Ledger]](dict)
    for ledger in Ledger.objects.filter(
        within_reach(rights[0].viewer), form__in=[each.form for each in rights]
    ):
        stored[ledger.form_id][ledger.school_id] = ledger
    without_share = next((each.schools_covered or () for each in rights if not each.as_leader), ())
    covered = {}
    for each in rights:
        found = stored[each.form.id]
        # The super admin also reads what was sent in a school that the directory has not told us of.
        schools = (each.schools_covered or ()) if each.as_leader else {*without_share, *found}
        covered[each.form.id] = [
            found.get(school) or Ledger(id=0, school_id=school) for school in sorted(schools)
        ]
        for ledger in covered[each.form.id]:
            ledger.form = each.form
    return covered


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
