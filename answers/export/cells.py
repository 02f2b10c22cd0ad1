"""Builds a run's cells one column at a time, so that each lookup is made once."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import partial
from operator import attrgetter
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from answers.export.columns import Column
from answers.models.items import Item, shown_of_subject, status_label
from answers.models.review import MadeDecision, Review
from answers.selectors.bulk.runs import Run
from answers.selectors.headings import MetaColumn
from forms_app.fields.base import Cell, Field, is_empty
from forms_app.schema.settings import settings_of
from identity.selectors.names import names_of, school_names
from spreadsheets.writing.columns import Repeating

Items = Sequence[Item]
_EMPTY = (None, "")


def needs_items(column: Column) -> bool:
    """Whether its cells can be made only from a run that has `items`."""
    return column.field is None and column.key not in _OF_RUN


def cells_of(column: Column, run: Run) -> Sequence[Cell]:
    if needs_items(column):
        return _OF_ITEMS[MetaColumn(column.key)](run.items)
    if column.field is None:
        return _OF_RUN[MetaColumn(column.key)](run)
    field, values = values_of(column.key, run)
    if column.masked:
        return [None if is_empty(mask) or column.key not in run.masked else mask for mask in values]
    return value_cells(field, values)


def values_of(key: str, run: Run) -> tuple[Field | None, list[Any]]:
    """The field as the answers' own version has it, if it does, and each one's value."""
    return run.schema.fields.get(key), [values.get(key) for values in run.values]


def value_cells(field: Field | None, values: Sequence[Any]) -> Sequence[Cell]:
    if field is None:
        return [None] * len(values)
    cell: Callable[[Any], Cell] = field.cell
    if field.identifies:
        people = (person for value in values if not is_empty(value) for person in field.people(value))
        cell = partial(field.cell_with_names, names=names_of(people))
    elif field.is_list and dict not in map(type, values):
        keys = [tuple(value or ()) for value in values]
        return Repeating(keys, {key: cell(list(key)) if key else None for key in set(keys)})
    try:
        distinct = set(values)
    except TypeError:  # lists or mappings
        return [None if is_empty(value) else cell(value) for value in values]
    if len(distinct) > len(values) / 2 and distinct.isdisjoint(_EMPTY):
        return list(map(cell, values))
    return Repeating(values, {value: None if value in _EMPTY else cell(value) for value in distinct})


def _each(attribute: str) -> Callable[[Items], list[Cell]]:
    return lambda items: list(map(attrgetter(attribute), items))


def _statuses(run: Run) -> Sequence[str]:
    return Repeating(run.statuses, {each: status_label(run.form, each) for each in set(run.statuses)})


def _times(run: Run) -> Sequence[date]:
    times = local_times(run.submit_times)
    return [at.date() for at in times] if settings_of(run.form).anonymous else times


def local_times(in_utc: Sequence[datetime]) -> list[datetime]:
    zone = timezone.get_current_timezone()

    def offset(at: datetime) -> timedelta:
        return at.replace(tzinfo=UTC).astimezone(zone).utcoffset() or timedelta()

    first, last = min(in_utc), max(in_utc)
    # No zone changes its offset and back again within a day.
    if last - first < timedelta(days=1) and offset(first) == offset(last):
        shift = offset(first)
        return [at + shift for at in in_utc]
    return [at + offset(at) for at in in_utc]


def _changed(items: Items) -> list[str | None]:
    fields = items[0].schema.fields
    return ["; ".join(fields[key].label for key in item.prefilled) or None for item in items]


def _of_review(cell: Callable[[Review], Cell]) -> Callable[[Items], list[Cell]]:
    return lambda items: [cell(item.review) if item.review else None for item in items]


def _since(review: Review) -> datetime | None:
    return review.since and timezone.localtime(review.since).replace(microsecond=0, tzinfo=None)


def _days_waited(review: Review) -> float | None:
    return round((timezone.now() - review.since) / timedelta(days=1), 1) if review.since else None


def _decision_line(made: MadeDecision) -> str:
    """It starts with the time, so that no spreadsheet takes a name or a comment for a formula."""
    parts = (
        f"{timezone.localtime(made.time):%Y-%m-%d %H:%M}",
        made.step_name and f"[{made.step_name}]",
        made.user_name,
        str(made.decision.label),
        made.assignee_name and f"→ {made.assignee_name}",
        not made.current and _("(before the last correction)"),
    )
    line = " ".join(part for part in parts if part)
    # On one line, or a comment could pass for somebody's decision.
    return f"{line}: {' '.join(made.comment.splitlines())}" if made.comment else line


def _schools(items: Items) -> list[str | None]:
    names = school_names({item.school_id for item in items})
    return [names[item.school_id] for item in items]


_OF_RUN: Mapping[MetaColumn, Callable[[Run], Sequence[Cell]]] = {
    MetaColumn.ANSWER_ID: attrgetter("answer_ids"),
    MetaColumn.ANSWER_NO: attrgetter("answer_nos"),
    MetaColumn.SUBMITTER: attrgetter("submitter_names"),
    MetaColumn.SUBJECT: attrgetter("subject_names"),
    MetaColumn.SUBJECT_CLASS: lambda run: list(map(shown_of_subject, run.stored_classes, run.subject_ids)),
    MetaColumn.SUBJECT_GRADE: lambda run: list(map(shown_of_subject, run.stored_grades, run.subject_ids)),
    MetaColumn.STATUS: _statuses,
    MetaColumn.SUBMIT_TIME: _times,
    MetaColumn.SUBMITTER_ID: attrgetter("submitter_ids"),
    MetaColumn.SUBJECT_ID: attrgetter("subject_ids"),
    MetaColumn.VERSION: lambda run: [run.version] * len(run.values),
}
_OF_ITEMS: Mapping[MetaColumn, Callable[[Items], Sequence[Cell]]] = {
    MetaColumn.SUBJECT_NUMBER: _each("subject_number"),
    MetaColumn.TARGET: _each("target_name"),
    MetaColumn.TARGET_SUBJECT: _each("target_subject"),
    MetaColumn.TARGET_ID: _each("target_id"),
    MetaColumn.REMARK: _each("remark"),
    MetaColumn.CHANGED: _changed,
    MetaColumn.SCHOOL: _schools,
    MetaColumn.SCHOOL_ID: _each("school_id"),
    MetaColumn.REVIEW_STATE: _of_review(lambda review: str(review.state.label)),
    MetaColumn.STEP: _of_review(attrgetter("step_name")),
    MetaColumn.WAITING_FOR: _of_review(
        lambda review: "; ".join(each.name for each in review.approvers) or None
    ),
    MetaColumn.WAITING_SINCE: _of_review(_since),
    MetaColumn.WAITING_DAYS: _of_review(_days_waited),
    MetaColumn.DECISIONS: _of_review(lambda review: "\n".join(map(_decision_line, review.decisions)) or None),
}
