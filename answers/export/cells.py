"""Builds a batch's cells one column at a time, so that each lookup is made once."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, timedelta
from functools import partial
from operator import attrgetter
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from answers.export.columns import Column
from answers.models import Status
from answers.models.items import Item, status_label
from answers.models.review import MadeDecision, Review
from answers.selectors.headings import MetaColumn
from forms_app.fields.base import Cell, Field, is_empty
from forms_app.schema.settings import settings_of
from identity.selectors.names import names_of, school_names

Items = Sequence[Item]
"""One or more answers of the same form, school and version."""


def cells_of(column: Column, items: Items) -> Sequence[Cell]:
    if column.field is None:
        return _META_CELLS[MetaColumn(column.key)](items)
    if column.masked:
        return [item.values[column.key] if column.key in item.masked else None for item in items]
    return value_cells(*values_of(column.key, items))


def values_of(key: str, items: Items) -> tuple[Field | None, list[Any]]:
    """The field as the answers' own version has it, if it does, and each one's value."""
    return items[0].schema.fields.get(key), [item.values.get(key) for item in items]


def value_cells(field: Field | None, values: Sequence[Any]) -> list[Cell]:
    if field is None:
        return [None] * len(values)
    cell: Callable[[Any], Cell] = field.cell
    if field.identifies:
        people = (person for value in values if not is_empty(value) for person in field.people(value))
        cell = partial(field.cell_with_names, names=names_of(people))
    if {list, dict}.isdisjoint(map(type, values)):  # values repeat, so encode each once
        encoded = {value: cell(value) for value in set(values) - {None, ""}}
        return list(map(encoded.get, values))
    return [None if is_empty(value) else cell(value) for value in values]


def _each(attribute: str) -> Callable[[Items], list[Cell]]:
    return lambda items: list(map(attrgetter(attribute), items))


def _statuses(items: Items) -> list[str]:
    labels = {status.value: status_label(items[0].form, status) for status in Status}
    return [labels[item.status] for item in items]


def _times(items: Items) -> Sequence[date]:
    zone = timezone.get_current_timezone()
    times = (item.submit_time.astimezone(zone) for item in items)
    if settings_of(items[0].form).anonymous:
        return [at.date() for at in times]
    return [datetime(at.year, at.month, at.day, at.hour, at.minute, at.second) for at in times]  # noqa: DTZ001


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


_META_CELLS: Mapping[MetaColumn, Callable[[Items], Sequence[Cell]]] = {
    MetaColumn.ANSWER_ID: _each("answer_id.hex"),
    MetaColumn.ANSWER_NO: _each("answer_no"),
    MetaColumn.SUBMITTER: _each("submitter_name"),
    MetaColumn.SUBJECT: _each("subject_name"),
    MetaColumn.STATUS: _statuses,
    MetaColumn.SUBMIT_TIME: _times,
    MetaColumn.SUBMITTER_ID: _each("submitter_id"),
    MetaColumn.SUBJECT_ID: _each("subject_id"),
    MetaColumn.VERSION: _each("version"),
    MetaColumn.SUBJECT_CLASS: _each("subject_class"),
    MetaColumn.SUBJECT_GRADE: _each("subject_grade"),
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
