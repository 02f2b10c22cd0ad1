"""Counts by status and by one field."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any

from django.core.cache import cache
from django.utils import timezone
from django.utils.translation import pgettext

from answers.models import Status
from answers.models.answers import (
    CLASS_COLUMNS,
    NO_STEPS,
    SCHOOL,
    STATE,
    STATE_CHOICES,
    STEP,
    TARGET,
    TARGET_SUBJECT,
    WAITING_FOR,
)
from answers.models.items import status_label
from answers.search.filters import searchable_field
from answers.selectors.answers import ScopedAnswers
from answers.storage.combinations import STATUS
from forms_app.fields.base import Field
from forms_app.fields.search_terms import Bucket, Operator
from forms_app.models import Form
from identity.models.grades import grade_order
from identity.selectors.names import names_of, school_names

CACHE_SECONDS = 60
MAX_FREE_BUCKETS = 1000


@dataclass(frozen=True)
class Statistics:
    total: int
    by_status: list[Bucket]
    by_field: list[Bucket]
    truncated: bool
    cached: bool
    computed_at: datetime


def statistics(answers: ScopedAnswers, key: str | None = None, fresh: bool = False) -> Statistics:
    answers = answers.searching([key] if key else [])
    field = None if key is None or key in _BUCKETS else searchable_field(answers.ledger, key)
    is_filtered = answers.selection.is_filtered or answers.selection.criteria.filters
    cacheable = not is_filtered and not (field and field.sensitive)
    cache_key = _cache_key(answers, key)
    # Counts are cached without their labels, which depend on the reader's language.
    counts = cache.get(cache_key) if cacheable and not fresh else None
    cached = counts is not None
    if counts is None:
        by_key = _count_terms(answers, field) if field else _count_column(answers, key) if key else {}
        counts = (answers.count_by_column(STATUS), by_key, timezone.now())
        if cacheable:
            cache.set(cache_key, counts, CACHE_SECONDS)
    by_status, by_term, computed_at = counts
    most = _most_buckets(field) if field else None
    buckets = field.buckets if field else _BUCKETS[key] if key else class_buckets
    return Statistics(
        total=sum(by_status.values()),
        by_status=status_buckets(answers.form, by_status),
        by_field=buckets(dict(list(by_term.items())[:most])),
        truncated=most is not None and len(by_term) > most,
        cached=cached,
        computed_at=computed_at,
    )


def _cache_key(answers: ScopedAnswers, key: str | None) -> str:
    """Includes the whole scope, so that a teacher who loses a class or a share loses its counts at once."""
    ledger, user_id = answers.ledger, answers.rights and answers.rights.viewer.user_id
    parts = (
        ledger.school_id,
        ledger.form.uuid,
        ledger.form.version,
        ledger.erasures,
        [each.school_id for each in answers.ledgers],
        answers.data_scope,
        user_id,
        key,
    )
    return f"statistics:{sha256(repr(parts).encode()).hexdigest()}"


def class_buckets(counts: Mapping[str, int]) -> list[Bucket]:
    """By class or by grade. Those with none come last."""
    named = [Bucket(name, name, counts[name]) for name in sorted(filter(None, counts), key=grade_order)]
    return [*named, Bucket(None, pgettext("class or grade", "None"), counts[""])] if "" in counts else named


def status_buckets(form: Form, counts: Mapping[str, int]) -> list[Bucket]:
    return [Bucket(status.value, status_label(form, status), counts.get(status, 0)) for status in Status]


def state_buckets(counts: Mapping[str, int]) -> list[Bucket]:
    return [
        Bucket(state, str(label), counts.get("" if state == NO_STEPS else state, 0))
        for state, label in STATE_CHOICES
    ]


def _commonest_first(counts: Mapping[Any, int], labels: Mapping[Any, str]) -> list[Bucket]:
    buckets = (Bucket(value, labels.get(value, ""), count) for value, count in counts.items())
    return sorted(buckets, key=lambda bucket: (-bucket.count, bucket.label))


def _people_buckets(counts: Mapping[int, int]) -> list[Bucket]:
    return _commonest_first(counts, names_of(counts))


_BUCKETS: Mapping[str, Callable[[Mapping[Any, int]], list[Bucket]]] = {
    **dict.fromkeys(CLASS_COLUMNS, class_buckets),
    TARGET_SUBJECT: class_buckets,
    TARGET: lambda counts: _people_buckets({int(key): counts[key] for key in counts if key.isdigit()}),
    STATE: state_buckets,
    STEP: lambda counts: _commonest_first(counts, {name: name for name in counts}),
    WAITING_FOR: _people_buckets,
    SCHOOL: lambda counts: _commonest_first(counts, school_names(counts)),
}


def _count_column(answers: ScopedAnswers, key: str) -> dict[Any, int]:
    if key == SCHOOL:
        return answers.count_by_school()
    if key == WAITING_FOR:
        return answers.count_by_approver()
    return answers.count_by_step() if key == STEP else answers.count_by_column(key)


def _most_buckets(field: Field) -> int | None:
    """Options are all listed. Of freely typed values, only the commonest are."""
    is_typed = Operator.PREFIX in field.operators or Operator.RANGE in field.operators
    return MAX_FREE_BUCKETS if is_typed else None


def _count_terms(answers: ScopedAnswers, field: Field) -> dict[str, int]:
    most = _most_buckets(field)
    return answers.count_by_term(field.key, None if most is None else most + 1)
