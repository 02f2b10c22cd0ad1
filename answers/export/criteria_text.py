"""Filters in words, for a file that will be read away from its page."""

from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from answers.models import Status
from answers.models.answers import SCHOOL, STATE, STATE_CHOICES
from answers.models.items import status_label
from answers.reports.pivots.dimensions import dimensions_of
from answers.search.filters import Criteria
from answers.selectors.answers import ScopedAnswers
from answers.selectors.headings import MetaColumn
from forms_app.fields.base import MASK
from forms_app.fields.search_terms import Filter, Operator
from forms_app.fields.types.dates import named_day
from forms_app.schema.versions import fields_ever, sensitive_keys
from identity.selectors.names import school_names


def criteria_text(answers: ScopedAnswers, criteria: Criteria) -> Iterator[str]:
    """A line for each filter. A sensitive value is masked, as the file may go to anyone."""
    fields, sensitive = fields_ever(answers.form), sensitive_keys(answers.form)
    labels = {meta.value: meta.heading for meta in MetaColumn}
    labels |= {key: each.label for key, each in dimensions_of(answers).items()}
    labels |= {key: each.label for key, each in fields.items()}
    status = [Filter(MetaColumn.STATUS, Operator.EQ, criteria.status)] if criteria.status else []
    for wanted in (*criteria.filters, *status):
        words = MASK if wanted.field in sensitive else _words(wanted, _options(answers, wanted.field))
        yield _("Filter: %(label)s: %(words)s") % {
            "label": labels.get(wanted.field, wanted.field),
            "words": words,
        }


def _options(answers: ScopedAnswers, key: str) -> dict[str, str]:
    if field := fields_ever(answers.form).get(key):
        return {str(option.value): option.label for option in field.filter_options()}
    if key == SCHOOL:
        names = school_names(ledger.school_id for ledger in answers.ledgers)
        return {str(school_id): name for school_id, name in names.items()}
    if key == MetaColumn.STATUS:
        return {each: status_label(answers.form, each) for each in Status.values}
    return {str(value): str(label) for value, label in STATE_CHOICES} if key == STATE else {}


def _words(wanted: Filter, options: Mapping[str, str]) -> str:
    match wanted.op:
        case Operator.EMPTY:
            return pgettext("filter", "No value")
        case Operator.FILLED:
            return pgettext("filter", "Has a value")
        case Operator.PREFIX:
            return f"{wanted.value}…"
        case Operator.RANGE:
            low, high = (named_day(end) or end for end in (wanted.from_, wanted.to))
            return f"≤ {high}" if low is None else f"≥ {low}" if high is None else f"{low} ~ {high}"
    return " / ".join(options.get(str(each), str(each)) for each in wanted.values or [wanted.value])
