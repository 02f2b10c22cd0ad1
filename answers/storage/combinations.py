"""Counts answers by several keys at once."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any

from django.db.models import Count, Max, Min, OuterRef, QuerySet, Subquery

from answers.models import Answer, IndexEntry
from answers.models.answers import CLASS_COLUMNS, STATE, TARGET, TARGET_SUBJECT
from formcenter.db.chunks import CHUNK_SIZE
from forms_app.models import Form
from forms_app.schema.versions import fields_ever

STATUS, DAY, SUBJECT, SUBMITTER = "$status", "$day", "$subject", "$submitter"
COLUMNS = {
    STATUS: "status",
    DAY: "submitted_on",
    STATE: "review_state",
    SUBJECT: "subject",
    SUBMITTER: "submitter",
    TARGET: "target",
    TARGET_SUBJECT: "target_subject",
    **CLASS_COLUMNS,
}

Terms = tuple[str, ...]
"""An answer's index terms for one key, sorted. There are none if it has no value."""
Combination = tuple[Terms, ...]


def count_combinations(
    form: Form, answers: QuerySet[Answer], keys: Sequence[str]
) -> Iterator[tuple[Combination, int]]:
    """A combination may come more than once.

    Each answer's entry is probed for, as a join would lose the answers without one. The database groups by
    keys of one term; for a list, it gives each answer's id, and the entries are read in a second query.
    """
    if not keys:  # by school alone; `values_list()` would select every column
        yield from [((), count)] if (count := answers.count()) else []
        return
    fields = fields_ever(form)
    lists = [key for key in keys if key not in COLUMNS and fields[key].is_list]
    selected = ["id" if key in lists else COLUMNS.get(key) or _term_of(key) for key in keys]
    rows = answers.values_list(*selected).annotate(count=Count("*")).iterator()
    while some := list(islice(rows, CHUNK_SIZE)):
        listed = _entries([row[keys.index(lists[0])] for row in some], lists) if lists else {}
        for *values, count in some:
            pairs = zip(keys, values, strict=True)
            yield (
                tuple(listed[value, key] if key in lists else as_terms(value) for key, value in pairs),
                count,
            )


def column_term(value: Any) -> str:
    return "" if value is None else str(value)


def as_terms(value: Any) -> Terms:
    return (term,) if (term := column_term(value)) else ()


def entries_of(answers: QuerySet[Answer], keys: Collection[str]) -> QuerySet[IndexEntry]:
    """For a range of positions."""
    ids = answers.aggregate(first=Min("id"), last=Max("id")) if keys else {}
    if not ids.get("first"):
        return IndexEntry.objects.none()
    # The bounds are redundant, but without them MySQL scans a table that has outgrown its statistics.
    bounded = IndexEntry.objects.filter(answer__gte=ids["first"], answer__lte=ids["last"])
    return bounded.filter(answer__in=answers.values("id"), field__in=keys)


def _term_of(key: str) -> Subquery:
    return Subquery(IndexEntry.objects.filter(answer=OuterRef("id"), field=key).values("term")[:1])


def _entries(answer_ids: Collection[int], keys: Collection[str]) -> dict[tuple[int, str], Terms]:
    found = defaultdict[tuple[int, str], Terms](tuple)
    entries = IndexEntry.objects.filter(answer__in=answer_ids, field__in=keys)
    for answer_id, key, term in sorted(entries.values_list("answer", "field", "term")):
        found[answer_id, key] += (term,)
    return found
