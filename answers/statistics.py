"""Counts by status and by one field."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from django.core.cache import cache
from django.utils import timezone

from answers.criteria import searchable_field
from answers.models import Status
from answers.scoped import ScopedAnswers
from forms_app.fields.base import Field
from forms_app.fields.terms import Bucket, Operator
from identity.viewer import Viewer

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


def statistics(
    viewer: Viewer, answers: ScopedAnswers, key: str | None = None, fresh: bool = False
) -> Statistics:
    field = None if key is None else searchable_field(answers.ledger, key)
    cacheable = not answers.selection.is_filtered and not (field and field.sensitive)
    parts = (
        viewer.school_id,
        answers.form.uuid.hex,
        answers.form.version,
        answers.ledger.erasures,
        *answers.reach.scopes,
        viewer.user_id,
        key or "",
    )
    cache_key = "statistics:" + ":".join(map(str, parts))
    # Counts are cached without their labels, which depend on the reader's language.
    counts = cache.get(cache_key) if cacheable and not fresh else None
    cached = counts is not None
    if counts is None:
        counts = (answers.count_by_status(), _count_terms(answers, field) if field else {}, timezone.now())
        if cacheable:
            cache.set(cache_key, counts, CACHE_SECONDS)
    by_status, by_term, computed_at = counts
    most = _most_buckets(field) if field else None
    return Statistics(
        total=sum(by_status.values()),
        by_status=status_buckets(by_status),
        by_field=field.buckets(dict(list(by_term.items())[:most])) if field else [],
        truncated=most is not None and len(by_term) > most,
        cached=cached,
        computed_at=computed_at,
    )


def status_buckets(counts: Mapping[str, int]) -> list[Bucket]:
    return [Bucket(status.value, str(status.label), counts.get(status, 0)) for status in Status]


def _most_buckets(field: Field) -> int | None:
    """Options are all listed. Of freely typed values, only the commonest are."""
    is_typed = Operator.PREFIX in field.operators or Operator.RANGE in field.operators
    return MAX_FREE_BUCKETS if is_typed else None


def _count_terms(answers: ScopedAnswers, field: Field) -> dict[str, int]:
    most = _most_buckets(field)
    return answers.count_by_term(field, None if most is None else most + 1)
