"""Permanently erasing answers, and the people in them.

An erased answer stays as an empty row, so that positions, cursors and event numbers keep their meaning. The
work is done in small chunks under the ledger's lock, so it can be interrupted and run again.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from answers.actions.files import expire_unattached
from answers.models import (
    Answer,
    AnswerEvent,
    AnswerFile,
    Approver,
    EventType,
    HeldAnswer,
    IndexEntry,
    Ledger,
    Look,
    Participation,
    TargetTotals,
    Upload,
)
from answers.permissions.changing import may_erase
from answers.selectors.detail import visible_answer
from answers.signals import answers_redacted
from answers.storage.approvers import update_approvers
from answers.storage.ledger import LockedLedger, locked_ledger, release_held
from answers.storage.person_references import may_name_people, without_people
from answers.storage.rerouting import reroute
from answers.submission.seats import free_seats
from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Forbidden
from forms_app.permissions import Ability
from forms_app.schema.periods import FIRST_DAY_PATTERNS, period_of
from forms_app.schema.settings import FormSettings, settings_of
from forms_app.schema.versions import schema_of
from identity.actions import audit
from identity.permissions import Viewer

WRITE_CHUNK_SIZE, READ_CHUNK_SIZE = 100, 2000
"""How many answers are changed under one lock, and how many are read at once."""
BLANK: dict[str, Any] = {
    "deleted": None,
    "values": {},
    "known": None,
    "remark": "",
    "submitter_id": None,
    "subject_id": None,
    "subject_class": "",
    "subject_grade": "",
    "target_id": None,
    "target_subject": "",
    "request_key": None,
    "request_digest": "",
    "review": None,
    "review_state": "",
    "step_name": "",
    "waiting_since": None,
}
BLANK_EVENT = dict.fromkeys(["operator", "assignee", "step", "before", "after"]) | {
    "remark": "",
    "decision": "",
}


def _not_erased(ledger: Ledger) -> QuerySet[Answer]:
    """Live or in the bin. The condition is a list, so that the indexes can answer it."""
    return Answer.objects.filter(ledger=ledger.id, deleted__in=[False, True])


def ledgers_in(school_id: int | None) -> QuerySet[Ledger]:
    """Includes the ledgers of deleted forms. None means every school."""
    ledgers = Ledger.objects.filter(Q() if school_id is None else Q(school_id=school_id))
    return ledgers.select_related("form").defer("form__groups").order_by("id")


def appears_in_answers(school_id: int | None) -> Q:
    """A condition on people: an answer in the school is from them or about them, or its history has them."""
    in_school, person = Q(ledger__in=ledgers_in(school_id).values("id")), OuterRef("id")
    answers, events = Answer.objects.filter(in_school), AnswerEvent.objects.filter(in_school)
    return Q(
        Exists(answers.filter(subject=person))
        | Exists(answers.filter(submitter=person))
        | Exists(answers.filter(target=person))
        | Exists(HeldAnswer.objects.filter(in_school, target=person))
        | Exists(Participation.objects.filter(in_school, person=person))
        | Exists(events.filter(operator=person))
        | Exists(events.filter(assignee=person))
    )


@dataclass(frozen=True)
class AffectedAnswers:
    """The ids of one ledger's answers that erasing some people affects."""

    ledger: Ledger
    people: frozenset[int]
    theirs: Sequence[int]
    """The answers to erase."""
    others: Sequence[int]
    """The answers about other people that they submitted, or that name them."""

    @classmethod
    def find(cls, ledger: Ledger, people: frozenset[int], with_given: bool) -> "AffectedAnswers":
        about, rating, given = (
            set(_not_erased(ledger).filter(**{f"{end}__in": people}).values_list("id", flat=True))
            for end in ("subject", "target", "submitter")
        )
        if settings_of(ledger.form).per_school:  # it is about the school, whoever sent it
            about = set()
        theirs = about | rating | (given if with_given else set())
        return cls(
            ledger, people, sorted(theirs), sorted(given.union(_answers_naming(ledger, people)) - theirs)
        )

    def erase(self, by: int | None) -> None:
        for chunk in chunks(self.theirs, WRITE_CHUNK_SIZE):
            _redact(self.ledger, chunk, lambda ledger, answers: _erase(ledger, answers, by))
        for chunk in chunks(self.others, WRITE_CHUNK_SIZE):
            _redact(
                self.ledger, chunk, lambda ledger, answers: _remove_names(ledger, answers, self.people, by)
            )


@retried_on_deadlock
def erase_people_from_history(people: frozenset[int], school_id: int | None) -> None:
    """Their changes to other people's answers stay in the history, without an operator."""
    in_ledgers = Q(ledger__in=ledgers_in(school_id).values("id"))
    for column in ("operator", "assignee"):
        naming = AnswerEvent.objects.filter(in_ledgers, Q((f"{column}__in", people)))
        for chunk in chunks(list(naming.values_list("id", flat=True))):
            with writing():
                AnswerEvent.objects.filter(id__in=chunk).update(**{column: None})
    with writing():
        Participation.objects.filter(in_ledgers, Q(person__in=people) | Q(target_id__in=people)).delete()


@retried_on_deadlock
def erase_held_ratings(people: frozenset[int], school_id: int | None) -> None:
    """The held answers that rate these teachers. Releasing them first would show them to readers and apps."""
    rating = Q(target__in=people)
    for ledger in ledgers_in(school_id).filter(id__in=HeldAnswer.objects.filter(rating).values("ledger")):
        with locked_ledger(ledger.form, ledger.school_id) as locked:
            for held in HeldAnswer.objects.filter(rating, ledger=ledger.id):
                free_seats(locked.row, held.version, held.values)
            locked.drop_held(rating)


def pass_requests_on(people: frozenset[int], school_id: int | None) -> None:
    """For those who have just left: a long queue would otherwise wait for the worker."""
    theirs = Approver.objects.filter(person__in=people).values("ledger")
    for ledger in ledgers_in(school_id).filter(id__in=theirs):
        deque(reroute(ledger), maxlen=0)


def erase_visitors_answer(viewer: Viewer, answer_id: UUID) -> None:
    seen = visible_answer(viewer, answer_id, Ability.HANDLE, deleted=None)
    if not may_erase(seen.rights, seen.answer):
        message = _(
            "Only a visitor's answer can be erased on its own, "
            "by the form's managers or a school admin with the right to answers."
        )
        raise Forbidden("not_erasable", message)

    def erase(ledger: LockedLedger, answers: list[Answer]) -> None:
        _erase(ledger, answers, viewer.user_id)
        for answer in answers:
            audit.record(seen.rights.viewer, "visitor.erased", ledger.form.uuid.hex, number=answer.number)

    _redact(seen.answer.ledger, [seen.answer.id], erase)


def erase_before(ledger: Ledger, day: date) -> Iterator[int]:
    """Erases the answers that were submitted before that day. Yields the size of each chunk."""
    expired = _not_erased(release_held(ledger)).filter(submitted_on__lt=day).values_list("id", flat=True)
    while chunk := list(expired[:WRITE_CHUNK_SIZE]):
        yield _redact(ledger, chunk, lambda locked, answers: _erase(locked, answers, by=None))
    if Participation.objects.filter(ledger=ledger.id).exists():
        with locked_ledger(ledger.form, ledger.school_id) as locked:
            _expired_participation(locked.row).delete()


def _expired_participation(ledger: Ledger) -> QuerySet[Participation]:
    """The rows of periods that have no answer left.

    Deleting a person's row together with their answer would link the two.
    """
    everyone = Participation.objects.filter(ledger=ledger.id)
    oldest = _not_erased(ledger).aggregate(day=Min("submitted_on"))["day"] or ledger.held_on
    if oldest is None:
        return everyone
    # `once_per` may have changed. Each of its values has keys of its own length, which sort by time.
    keys = [period_of(FormSettings(once_per=once_per), oldest).key for once_per in FIRST_DAY_PATTERNS]
    earlier = Q(*(Q(length=len(key), period__lt=key) for key in keys), _connector=Q.OR)
    return everyone.alias(length=Length("period")).filter(earlier)


@retried_on_deadlock
def _redact(ledger: Ledger, ids: Sequence[int], change: Callable[[LockedLedger, list[Answer]], None]) -> int:
    with locked_ledger(ledger.form, ledger.school_id) as locked:
        answers = [each for each in Answer.objects.filter(id__in=ids).order_by("id") if not each.erased]
        earlier = dict(AnswerEvent.objects.filter(answer__in=answers).values_list("seq", "answer"))
        for answer in answers:
            answer.ledger = locked.row
        change(locked, answers)
        locked.row.erasures += 1
        erased = {answer.id for answer in answers if answer.erased}
        answers_redacted.send(
            Ledger,
            ledger=locked.row,
            erased={seq: earlier[seq] in erased for seq in earlier},
            answer_ids=erased,
        )
    return len(answers)


def _erase(ledger: LockedLedger, answers: list[Answer], by: int | None) -> None:
    for answer in answers:
        # This frees its seats and records the event for consumers, even if it was already in the bin.
        ledger.set_deleted(answer, True, by)
    update_approvers(ledger.row, [answer for answer in answers if answer.review])
    for answer in answers:
        vars(answer).update(BLANK)
    Answer.objects.filter(id__in=[answer.id for answer in answers]).update(**BLANK)
    AnswerEvent.objects.filter(answer__in=answers).update(**BLANK_EVENT)
    still_rated = Exists(_not_erased(ledger.row).filter(target=OuterRef("target")))
    TargetTotals.objects.filter(~still_rated, ledger=ledger.row).delete()
    IndexEntry.objects.filter(answer__in=answers).delete()
    Look.objects.filter(answer__in=answers).delete()
    files = AnswerFile.objects.filter(answer__in=answers)
    upload_ids = list(files.values_list("upload", flat=True))
    files.delete()
    for chunk in chunks(upload_ids):
        expire_unattached(Upload.objects.filter(id__in=chunk))


def _remove_names(
    ledger: LockedLedger, answers: list[Answer], people: frozenset[int], by: int | None
) -> None:
    for answer in answers:
        schema = schema_of(ledger.form, answer.version)
        for edit in AnswerEvent.objects.filter(answer=answer, type=EventType.EDITED):
            edit.before, edit.after = (
                without_people(schema, each, people) for each in (edit.before, edit.after)
            )
            edit.save(update_fields=["before", "after"])
        removed: dict[str, None] = {}
        if answer.submitter_id in people:
            removed |= dict.fromkeys(["submitter_id", "request_key"])
        if answer.subject_id in people:
            removed |= dict.fromkeys(["subject_id", "known"])
        values = without_people(schema, answer.values, people)
        # Store it as an edit, so that the index and the tallies are updated and consumers get the remaining
        # values. Together with those, the digest would confirm a guess at who was named.
        ledger.rewrite(answer, values, uploads=[], by=by, request_digest="", **removed)
        ledger.events[-1].before = answer.values


def _answers_naming(ledger: Ledger, people: frozenset[int]) -> Iterator[int]:
    """The answers that name one of them in a value, or once did."""
    if not may_name_people(ledger.form):
        return
    for first in range(1, ledger.last_position + 1, READ_CHUNK_SIZE):
        chunk = Answer.objects.filter(ledger=ledger.id, position__range=(first, first + READ_CHUNK_SIZE - 1))
        edits = AnswerEvent.objects.filter(answer__in=chunk.filter(revision__gt=1), type=EventType.EDITED)
        now = chunk.values_list("id", "version", "values")
        for answer_id, version, values in [*now, *edits.values_list("answer", "answer__version", "before")]:
            if values and without_people(schema_of(ledger.form, version), values, people) != values:
                yield answer_id
