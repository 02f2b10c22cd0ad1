"""A reminder is pending while the form takes answers, the period is the same, and the answer is missing."""

from collections.abc import Sequence
from datetime import UTC, datetime

from django.db.models import QuerySet

from answers.permissions.filling import notifies_guardians
from answers.permissions.relations import Relations
from answers.selectors.missing_people import Collection, missing_in_family
from formcenter.db.chunks import chunks
from forms_app.models import Form
from forms_app.schema.periods import ALL_TIME, Period, period_of, start_of
from forms_app.schema.settings import settings_of
from forms_app.selectors.forms import published_forms
from notifications.models import Kind, Notice


def is_collecting(collection: Collection) -> bool:
    return collection.why_not_remind is None


def period_start(period: Period) -> datetime:
    return datetime.fromtimestamp(0, UTC) if period == ALL_TIME else start_of(period.first)


def reminders_of(form: Form, school_id: int) -> QuerySet[Notice]:
    return Notice.objects.filter(form=form, school_id=school_id, kind=Kind.DUE)


def pending_reminders(
    collection: Collection, reminders: Sequence[Notice], with_held: bool = True
) -> list[Notice]:
    """Of some `due` notices of that collection."""
    if not is_collecting(collection):
        return []
    missing, start = (
        collection.missing(with_held).values_list("person", flat=True),
        period_start(collection.period),
    )
    subject_ids = list({each.subject_id for each in reminders})
    found = {person for chunk in chunks(subject_ids) for person in missing.filter(person__in=chunk)}
    return [each for each in reminders if each.subject_id in found and each.time >= start]


def pending_in_family(relations: Relations) -> list[Notice]:
    """One person's, about them and their children, with `form`. The number of queries is constant."""
    me, school_id = relations.viewer.user_id, relations.viewer.school_id
    reminders = Notice.objects.filter(
        person=me, school_id=school_id, waiting=None, kind=Kind.DUE, subject__in=relations.family
    )
    forms = published_forms(school_id).filter(id__in=reminders.values("form")).in_bulk()
    if not forms:
        return []
    missing = missing_in_family(relations, list(forms.values()))
    pending = []
    for each in reminders.select_related("subject"):
        if (each.form_id, each.subject_id) in missing:
            each.form = form = forms[each.form_id]
            is_told = each.subject_id == me or notifies_guardians(form)
            if is_told and each.time >= period_start(period_of(settings_of(form))):
                pending.append(each)
    return pending
