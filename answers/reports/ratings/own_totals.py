"""A teacher's own totals, under `targetsSee`."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from answers.permissions.once_per.targets import sees_own_totals, target_sees
from answers.reports.report import FieldReport, field_report
from answers.storage.lookup import ledger_of, live_ledgers
from answers.storage.target_totals import totals_of
from answers.submission.active_answers import ledgers_rating
from answers.submission.admission import has_ended
from answers.submission.anonymity import GROUP_SIZE
from formcenter.errors import Conflict, Forbidden
from forms_app.models import Form
from forms_app.schema.versions import fields_ever, prefetch_schemas, schema_of
from identity.permissions import Viewer


@dataclass(frozen=True)
class OwnTotals:
    name: str
    total: int
    field_reports: Sequence[FieldReport]


@dataclass(frozen=True)
class RatedForm:
    form: Form
    name: str


def own_totals(viewer: Viewer, form: Form) -> OwnTotals:
    if not sees_own_totals(viewer, form):
        raise Forbidden("no_own_totals", _("This form shows you no totals of your own."))
    if not has_ended(ledger := ledger_of(form, viewer.school_id)):
        raise Conflict("not_closed", _("Your totals are shown once the form has closed."))
    totals, fields = totals_of(ledger, viewer.user_id), fields_ever(form)
    shown = [field for key, field in fields.items() if key in totals.counts and target_sees(field)]
    reports = [field_report(field, totals.counts[field.key]) for field in shown]
    return OwnTotals(schema_of(form).name, totals.answers, reports)


def forms_with_own_totals(viewer: Viewer) -> list[RatedForm]:
    """The closed forms on which enough answers rate the viewer, newest first."""
    rating = live_ledgers(viewer.school_id).filter(id__in=ledgers_rating(viewer.user_id, GROUP_SIZE))
    forms = [
        each.form
        for each in rating.order_by("-form")
        if sees_own_totals(viewer, each.form) and has_ended(each)
    ]
    prefetch_schemas(forms)
    return [RatedForm(form, schema_of(form).name) for form in forms]
