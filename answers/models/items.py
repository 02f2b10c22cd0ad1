"""Answers as they are read: plain values, with no model behind them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext, pgettext

from answers.models import Answer, Ledger, ReviewState, Status
from answers.models.changes import changed_from_row, known_on
from answers.models.review import NamedPerson, Review, reviews_of
from answers.models.visitors import is_from_visitor, visitor_name
from forms_app.fields.base import Field
from forms_app.models import Form
from forms_app.schema.settings import settings_of
from forms_app.schema.values import Known, filled_values
from forms_app.schema.versions import Schema, schema_of
from identity.selectors.names import names_of

MAX_LABEL_LENGTH = 30


@dataclass(slots=True, kw_only=True)
class Item:
    form: Form
    school_id: int
    answer_id: UUID
    answer_no: str
    version: int
    revision: int
    status: str
    submitter_id: int | None
    stored_submitter_name: str | None
    subject_id: int | None
    subject_name: str | None
    stored_class: str
    stored_grade: str
    target_id: int | None
    target_name: str | None
    stored_target_subject: str
    withdrawn: bool
    submit_time: datetime
    remark: str
    values: Mapping[str, Any]
    prefilled: Mapping[str, Any]
    """For staff only: what the form started with, where the values differ from an imported row."""
    stored_known: Mapping[str, Any] | None
    """Unmasked; see `known`."""
    review: Review | None = None
    masked: frozenset[str] = frozenset()
    """The keys whose values are only a mask."""
    people: Sequence[NamedPerson] = ()
    """The people whom the values name; see `with_people`."""
    subject_number: str | None = None
    """For staff only; see `answers.selectors.masking.with_numbers`."""
    school_name: str = ""
    """See `answers.selectors.masking.with_school_names`."""

    def filled(self) -> Iterator[tuple[Field, Any]]:
        """Each value that is neither empty nor masked, with its field."""
        shown = {key: value for key, value in self.values.items() if key not in self.masked}
        return filled_values(self.schema, shown)

    @property
    def visitor(self) -> bool:
        return is_from_visitor(self.form, self.version, self.submitter_id)

    @property
    def submitter_name(self) -> str | None:
        return visitor_name() if self.visitor else self.stored_submitter_name

    @property
    def visitor_label(self) -> str | None:
        """Tells one visitor from another in a list: by their first text, which is mostly a name."""
        if not self.visitor:
            return None
        typed = (value for field, value in self.filled() if field.singles_out and not field.sensitive)
        name = Truncator(next(typed, self.answer_no)).chars(MAX_LABEL_LENGTH)
        return gettext("%(name)s (visitor)") % {"name": name}

    @property
    def status_label(self) -> str:
        return (
            pgettext("answer status", "Withdrawn") if self.withdrawn else status_label(self.form, self.status)
        )

    @property
    def review_state(self) -> str:
        return self.review.state if self.review else ""

    @property
    def subject_class(self) -> str | None:
        return shown_of_subject(self.stored_class, self.subject_id)

    @property
    def subject_grade(self) -> str | None:
        return shown_of_subject(self.stored_grade, self.subject_id)

    @property
    def target_subject(self) -> str | None:
        """As telling as the class, since a teacher may teach a subject to just one of their classes."""
        return shown_of_subject(self.stored_target_subject, self.subject_id)

    @property
    def known(self) -> Known:
        """What the form's formulas knew at the submit. It holds the prefilled row in full: never show it."""
        return known_on(timezone.localdate(self.submit_time), self.stored_known)

    @property
    def schema(self) -> Schema:
        """The version that the answer is pinned to."""
        return schema_of(self.form, self.version)


def shown_of_subject(stored: str, subject_id: int | None) -> str | None:
    """An anonymous answer has no subject, and its class would help to identify one."""
    return (stored or None) if subject_id else None


def rejected_is_returned(form: Form) -> bool:
    """A school corrects an answer that is rejected without steps, so that is called returned."""
    settings = settings_of(form)
    return settings.per_school and not settings.steps


def status_label(form: Form, status: str) -> str:
    is_returned = status == Status.REJECTED and rejected_is_returned(form)
    return str((ReviewState.RETURNED if is_returned else Status(status)).label)


def load_items(answers: QuerySet[Answer], ledgers: Iterable[Ledger]) -> dict[int, Item]:
    """By database id. Every exported row comes through here, so no model is instantiated."""
    ledgers_by_id = {ledger.id: ledger for ledger in ledgers}
    # Read these two as text: Django's converters for them cost more than all the rest of a row.
    as_text = answers.annotate(
        uuid_text=Cast("uuid", TextField()), utc_text=Cast("submitted_at", TextField())
    )
    rows = as_text.values_list(
        *("id", "ledger_id", "uuid_text", "number", "version", "revision", "status"),
        *("submitter_id", "submitter__name", "subject_id", "subject__name", "subject_class", "subject_grade"),
        *("withdrawn", "utc_text", "remark", "values", "known", "review", "review_state", "waiting_since"),
        *("target_id", "target__name", "target_subject"),
        named=True,
    )
    reviews = reviews_of(rows)
    return {
        row.id: Item(
            form=ledgers_by_id[row.ledger_id].form,
            school_id=ledgers_by_id[row.ledger_id].school_id,
            answer_id=UUID(row.uuid_text),
            answer_no=row.number,
            version=row.version,
            revision=row.revision,
            status=row.status,
            submitter_id=row.submitter_id,
            stored_submitter_name=row.submitter__name,
            subject_id=row.subject_id,
            subject_name=row.subject__name,
            stored_class=row.subject_class,
            stored_grade=row.subject_grade,
            target_id=row.target_id,
            target_name=row.target__name,
            stored_target_subject=row.target_subject,
            withdrawn=row.withdrawn,
            submit_time=(time := datetime.fromisoformat(f"{row.utc_text}Z")),
            remark=row.remark,
            values=row.values,
            prefilled=_prefilled(ledgers_by_id[row.ledger_id], row, time) if row.known else {},
            stored_known=row.known,
            review=reviews.get(row.id),
        )
        for row in rows
    }


def items_of(answers: Sequence[Answer], ledgers: Iterable[Ledger]) -> list[Item]:
    ledgers_by_id = {ledger.id: ledger for ledger in ledgers}
    names = names_of(
        person for answer in answers for person in (answer.submitter_id, answer.subject_id, answer.target_id)
    )
    reviews = reviews_of(answers)
    return [
        Item(
            form=ledgers_by_id[answer.ledger_id].form,
            school_id=ledgers_by_id[answer.ledger_id].school_id,
            answer_id=answer.uuid,
            answer_no=answer.number,
            version=answer.version,
            revision=answer.revision,
            status=answer.status,
            submitter_id=answer.submitter_id,
            stored_submitter_name=names.get(answer.submitter_id),
            subject_id=answer.subject_id,
            subject_name=names.get(answer.subject_id),
            stored_class=answer.subject_class,
            stored_grade=answer.subject_grade,
            target_id=answer.target_id,
            target_name=names.get(answer.target_id),
            stored_target_subject=answer.target_subject,
            withdrawn=answer.withdrawn,
            submit_time=answer.submitted_at,
            remark=answer.remark,
            values=answer.values,
            prefilled=_prefilled(ledgers_by_id[answer.ledger_id], answer, answer.submitted_at),
            stored_known=answer.known,
            review=reviews.get(answer.id),
        )
        for answer in answers
    ]


def _prefilled(ledger: Ledger, stored: Any, submit_time: datetime) -> dict[str, Any]:
    """`stored` is an `Answer`, or a row with its columns."""
    if not (stored.known and stored.known["row"]):
        return {}
    known = known_on(timezone.localdate(submit_time), stored.known)
    return changed_from_row(schema_of(ledger.form, stored.version), known, stored.values)


def item_of(answer: Answer) -> Item:
    return items_of([answer], [answer.ledger])[0]


def with_people(items: Sequence[Item]) -> list[Item]:
    named = [{person for field, value in item.filled() for person in field.people(value)} for item in items]
    names = names_of(set[int]().union(*named))
    return [
        replace(item, people=[NamedPerson(person, names.get(person, "")) for person in sorted(people)])
        for item, people in zip(items, named, strict=True)
    ]


@dataclass(frozen=True)
class Page:
    items: Sequence[Item]
    next_cursor: UUID | None
    scopes: Sequence[str]
