"""The only writer of answers.

One lock for each form and school gives gap-free numbers, ids in commit order and an index that is safe to
backfill during edits. Validate input and call the directory before taking it.
"""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db import IntegrityError
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from answers.models import (
    Answer,
    AnswerEvent,
    AnswerFile,
    Decision,
    EventType,
    HeldAnswer,
    IndexEntry,
    Ledger,
    Participation,
    Status,
    Upload,
)
from answers.models.answers import UNIQUE, AnswerNotFound
from answers.models.changes import changed_keys
from answers.models.feed import Changes
from answers.models.new_answer import NewAnswer, SubjectClass
from answers.signals import answers_changed
from answers.storage.approvers import update_approvers
from answers.storage.counts import CountChange, amend, counted_terms
from answers.storage.index import INDEXABLE, add_entries, entries_for, start_indexing_new_fields
from answers.submission.active_answers import is_active
from answers.submission.admission import Admission, require_version
from answers.submission.anonymity import GROUP_SIZE, is_release_due
from answers.submission.seats import count_new_quotas, free_seats
from answers.submission.steps import decided, restarted, started
from formcenter.db.chunks import CHUNK_SIZE
from formcenter.db.prepared import prepared
from formcenter.db.rows import insert, update
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Refusal
from forms_app.models import Form
from forms_app.schema.periods import period_of, start_of
from forms_app.schema.settings import FormSettings, settings_of
from forms_app.selectors.forms import anonymous_forms
from forms_app.selectors.open_or_closed import require_taking_answers


def _random_uuids() -> Iterator[UUID]:
    """Many from one draw, since each gives up the GIL while others wait for the ledger's lock."""
    while drawn := secrets.token_bytes(512):
        yield from (UUID(bytes=drawn[start : start + 16], version=4) for start in range(0, len(drawn), 16))


@dataclass
class LockedLedger:
    row: Ledger
    events: list[AnswerEvent] = field(default_factory=list)
    count_changes: list[CountChange] = field(default_factory=list)
    _uuids: Iterator[UUID] = field(default_factory=_random_uuids)

    @property
    def form(self) -> Form:
        """The form as it is now: it may have been published again between the checks and the lock."""
        return self.row.form

    @cached_property
    def settings(self) -> FormSettings:
        return settings_of(self.form)

    def add(self, new_answers: Sequence[NewAnswer]) -> list[Answer]:
        """Admits and stores them all. Returns an empty list on an anonymous form, which holds them first."""
        require_taking_answers(self.form)
        for new in new_answers:
            require_version(self.form, new.version)
        admission, now = Admission(self.row, {new.subject_id for new in new_answers}), timezone.localtime()
        timed = [(new, timezone.localtime(new.time) if new.time else now) for new in new_answers]
        self.release_if_due()
        for new, time in timed:
            admission.admit(new, time.date(), new.values)
        if not self.settings.anonymous:
            return self._store(timed)
        self._hold([(new, time.date()) for new, time in timed])
        self._release_full_groups()
        self.release_if_due()
        return []

    def release_if_due(self) -> None:
        if is_release_due(self.row):
            self._release(Q())

    def _release_full_groups(self) -> None:
        """Answers about one teacher are a group: a teacher tells the class, and a pupil rates each once."""
        if self.row.held < GROUP_SIZE:
            return
        if not self.settings.per_teacher:
            self._release(Q())
            return
        groups = HeldAnswer.objects.filter(ledger=self.row).values("target").annotate(size=Count("id"))
        if full := list(groups.filter(size__gte=GROUP_SIZE).values_list("target", flat=True)):
            self._release(Q(target_id__in=full))

    def _release(self, which: Q) -> None:
        """Releases held answers together and in random order, with no person and only their day."""
        held = list(HeldAnswer.objects.filter(which, ledger=self.row))
        secrets.SystemRandom().shuffle(held)
        self._store([(_from_held(each), start_of(each.submitted_on)) for each in held])
        Participation.objects.filter(which, ledger=self.row, held=True).update(held=False)
        self.drop_held(which)

    def drop_held(self, which: Q) -> None:
        self.row.held -= HeldAnswer.objects.filter(which, ledger=self.row).delete()[0]
        if not self.row.held:
            self.row.held_on = None

    def edit(
        self,
        answer: Answer,
        values: dict[str, Any],
        uploads: Sequence[Upload],
        by: int | None,
        even_if_same: bool = False,
    ) -> None:
        """An answer with steps starts again, as nobody has decided on these values."""
        if not (even_if_same or changed_keys(answer.values, values)):
            return
        before = answer.status
        self.rewrite(answer, values, uploads, by, **(restarted(answer, values) if answer.review else {}))
        if answer.status != before:
            self._record(EventType.STATUS_CHANGED, answer, by, before=before, after=answer.status)

    def rewrite(
        self,
        answer: Answer,
        values: dict[str, Any],
        uploads: Sequence[Upload],
        by: int | None,
        **also: object,
    ) -> None:
        """Records an edit even if the values are the same."""
        before = answer.values
        if is_active(answer):
            Admission(self.row, ()).change(answer, values)
        self._update(answer, values=values, **also)
        IndexEntry.objects.filter(answer=answer).delete()
        add_entries(entries_for(self.row, [answer], self.row.unindexed))
        files = [AnswerFile(answer=answer, upload=upload) for upload in uploads]
        AnswerFile.objects.bulk_create(files, ignore_conflicts=True)
        self._record(EventType.EDITED, answer, by, before=before, after=values)

    def set_status(self, answer: Answer, status: Status, remark: str, by: int) -> None:
        """The event has the remark as it is afterwards, whether it is new or was kept."""
        before = answer.status
        if (status, remark) == (before, answer.remark):
            return
        self._update(answer, status=status, remark=remark)
        self._record(EventType.STATUS_CHANGED, answer, by, before=before, after=status, remark=remark)

    def decide(
        self, answer: Answer, decision: Decision, comment: str, assignee_id: int | None, by: int
    ) -> None:
        before, step = answer.status, answer.review["step"]
        remark = answer.remark if decision is Decision.REASSIGN else comment
        self._update(answer, remark=remark, **decided(answer, decision, assignee_id))
        details = {"decision": decision.value, "step": step, "assignee_id": assignee_id, "remark": comment}
        self._record(EventType.STATUS_CHANGED, answer, by, before=before, after=answer.status, **details)

    def set_deleted(self, answer: Answer, deleted: bool, by: int | None, withdrawn: bool = False) -> None:
        self._update(answer, deleted=deleted, withdrawn=withdrawn)
        IndexEntry.objects.filter(answer=answer).update(deleted=deleted)
        self._record(EventType.DELETED if deleted else EventType.RESTORED, answer, by)

    def _store(self, timed: Sequence[tuple[NewAnswer, datetime]]) -> list[Answer]:
        answers = [self._numbered(new, time) for new, time in timed]
        for answer in answers if self.settings.steps else ():
            vars(answer).update(started(answer, self.settings.steps, answer.values, answer.submitted_at))
            self.row.has_steps = True
        self._insert(answers)
        add_entries(entries_for(self.row, answers, self.row.unindexed))
        pairs = zip(answers, timed, strict=True)
        insert([AnswerFile(answer=answer, upload=each) for answer, (new, _) in pairs for each in new.uploads])
        for answer in answers:
            self._record(EventType.SUBMITTED, answer, answer.submitter_id)
        return answers

    def _numbered(self, new: NewAnswer, now: datetime) -> Answer:
        self.row.last_position += 1
        return Answer(
            uuid=next(self._uuids),
            ledger=self.row,
            position=self.row.last_position,
            number=f"{self.form.code}-{now:%Y%m%d}-{self.row.last_position:05d}",
            version=new.version,
            submitter_id=new.submitter_id,
            subject_id=new.subject_id,
            subject_class=new.subject_class.name,
            subject_grade=new.subject_class.grade,
            target_id=new.target_id,
            target_subject=new.target_subject,
            submitted_at=now,
            submitted_on=now.date(),
            request_key=new.request_key,
            request_digest=new.request_digest,
            values=new.values,
            known=new.known,
        )

    def _hold(self, dated: Sequence[tuple[NewAnswer, date]]) -> None:
        """Stores who took part and what they answered in separate tables."""
        if Answer.objects.filter(request_key__in=[new.request_key for new, _ in dated]).exists():
            raise IntegrityError("request_key")  # the first copy was released, so no unique key catches it
        took_part, held = [], []
        for new, day in dated:
            period, target_id = period_of(self.settings, day).key, new.target_id or 0
            took_part.append(
                Participation(
                    ledger=self.row, person_id=new.subject_id, period=period, target_id=target_id, held=True
                )
            )
            held.append(_to_held(self.row, new, day))
            self.row.held, self.row.held_on = self.row.held + 1, day
        Participation.objects.bulk_create(took_part, ignore_conflicts=True)
        HeldAnswer.objects.bulk_create(held)

    def _insert(self, answers: Sequence[Answer]) -> None:
        insert(answers)
        if len(answers) > 1:
            ids = _ids_from(self.row.id, answers[0].position)
            for answer, (answer_id,) in zip(answers, ids, strict=True):
                answer.id = answer_id

    def _update(self, answer: Answer, **changes: object) -> None:
        changes["revision"] = answer.revision + 1
        was_active, terms_before = is_active(answer), counted_terms(self.row, answer)
        for name, value in changes.items():
            setattr(answer, name, value)
        if was_active and not is_active(answer):
            free_seats(self.row, answer.version, answer.values)
        elif is_active(answer) and not was_active:
            admission = Admission(self.row, [answer.subject_id])
            admission.admit(answer, answer.submitted_on, answer.values)
        answer.save(update_fields=list(changes))
        self.count_changes.append(CountChange(answer.position, terms_before, counted_terms(self.row, answer)))

    def _record(self, event_type: EventType, answer: Answer, by: int | None, **details: object) -> None:
        self.row.last_seq += 1
        time = answer.submitted_at if event_type == EventType.SUBMITTED else timezone.now()
        if self.settings.anonymous:
            by, time = None, start_of(timezone.localdate(time))
        self.events.append(
            AnswerEvent(
                uuid=next(self._uuids),
                ledger=self.row,
                seq=self.row.last_seq,
                type=event_type,
                time=time,
                answer=answer,
                operator_id=by,
                **details,
            )
        )


def _to_held(ledger: Ledger, new: NewAnswer, day: date) -> HeldAnswer:
    return HeldAnswer(
        ledger=ledger,
        version=new.version,
        subject_class=new.subject_class.name,
        subject_grade=new.subject_class.grade,
        target_id=new.target_id,
        target_subject=new.target_subject,
        submitted_on=day,
        request_key=new.request_key,
        request_digest=new.request_digest,
        values=new.values,
    )


def _from_held(held: HeldAnswer) -> NewAnswer:
    return NewAnswer(
        version=held.version,
        submitter_id=None,
        subject_id=None,
        values=held.values,
        subject_class=SubjectClass(name=held.subject_class, grade=held.subject_grade),
        request_key=held.request_key,
        request_digest=held.request_digest,
        target_id=held.target_id,
        target_subject=held.target_subject,
    )


@contextmanager
def locked_ledger(
    form: Form, school_id: int, once_locked: Callable[[], object] = lambda: None
) -> Iterator[LockedLedger]:
    """`once_locked` is called before the form is read again."""
    while True:
        with writing():
            for row in _locked_row(form.id, school_id):
                once_locked()
                row.form = current_form(form.id)
                start_indexing_new_fields(row)
                count_new_quotas(row)
                ledger = LockedLedger(row)
                _index_unique_values(row, ledger.settings.unique_by or "")
                yield ledger
                update(row)
                if ledger.count_changes:
                    amend(row, ledger.count_changes)
                if ledger.events:
                    insert(ledger.events)
                    if requests := {each.answer for each in ledger.events if each.answer.review_state}:
                        update_approvers(row, sorted(requests, key=attrgetter("id")))
                    answers_changed.send(Ledger, changes=Changes(row, ledger.events))
                return
            # Commit the row before locking it: on MySQL, first writers that did both at once would deadlock.
            Ledger.objects.get_or_create(form=form, school_id=school_id)


def _index_unique_values(ledger: Ledger, key: str) -> None:
    """When `uniqueBy` names another field, the answers that are already there take their values."""
    if key == ledger.unique_by:
        return
    ledger.unique_by = key
    IndexEntry.objects.filter(ledger=ledger.id, deleted__in=[False, True], field=UNIQUE).delete()
    for first in range(1, ledger.last_position + 1 if key else 0, CHUNK_SIZE):
        answers = Answer.objects.filter(ledger=ledger.id, position__range=(first, first + CHUNK_SIZE - 1))
        add_entries(entries_for(ledger, answers.values_list(*INDEXABLE, named=True), ()))


def dry_run(ledger: Ledger, new_answers: Sequence[NewAnswer]) -> Iterator[tuple[int, Refusal]]:
    """Which of these, by position, would be refused now for seats or as a second answer. Takes no lock."""
    count_new_quotas(ledger)
    admission, today = Admission(ledger, {new.subject_id for new in new_answers}), timezone.localdate()
    for position, new in enumerate(new_answers):
        try:
            admission.admit(new, today, new.values)
        except Refusal as refusal:
            yield position, refusal


def dry_run_edits(
    ledger: Ledger, edits: Sequence[tuple[Answer, Mapping[str, Any]]]
) -> Iterator[tuple[int, Refusal]]:
    """As `dry_run`, for stored answers and their new values."""
    count_new_quotas(ledger)
    admission = Admission(ledger, {answer.subject_id for answer, _values in edits})
    for position, (answer, values) in enumerate(edits):
        try:
            if is_active(answer):
                admission.change(answer, values)
            elif answer.review:  # a rejected request starts again
                admission.admit(answer, answer.submitted_on, values)
        except Refusal as refusal:
            yield position, refusal


@retried_on_deadlock
def release_held(ledger: Ledger) -> Ledger:
    """Releases the held answers if they are due, and returns the up-to-date ledger."""
    if not is_release_due(ledger):
        return ledger
    with locked_ledger(ledger.form, ledger.school_id) as locked:
        locked.release_if_due()
    locked.row.form = ledger.form
    return locked.row


@writing()
def wait_for_writer(form: Form, school_id: int) -> None:
    """Returns once whoever holds the ledger's lock has committed or rolled back."""
    _locked_row(form.id, school_id)


def current_form(form_id: int) -> Form:
    return _form_now(form_id)[0]


@prepared()
def _locked_row(form_id: int, school_id: int) -> QuerySet[Ledger]:
    return Ledger.objects.select_for_update().filter(form=form_id, school_id=school_id)


@prepared()
def _ids_from(ledger_id: int, position: int) -> QuerySet[Answer, tuple[int]]:
    added = Answer.objects.filter(ledger=ledger_id, position__gte=position)
    return added.order_by("position").values_list("id")


@prepared()
def _form_now(form_id: int) -> QuerySet[Form]:
    return Form.objects.defer("groups").filter(id=form_id)


@contextmanager
def locked_answer(seen: Answer) -> Iterator[tuple[LockedLedger, Answer]]:
    """An answer that came from the scoped query, read again under its ledger's lock."""
    with locked_ledger(seen.ledger.form, seen.ledger.school_id) as ledger:
        answer = Answer.objects.get(id=seen.id)
        if answer.deleted != seen.deleted or not ledger.form.live:
            raise AnswerNotFound
        answer.ledger = ledger.row
        yield ledger, answer


@retried_on_deadlock
@writing()
def clear_anonymous_request_keys() -> None:
    """Someone with the secret key could test a guessed requestId against them. Retries need only a day."""
    yesterday = timezone.localdate() - timedelta(1)
    ledgers = Ledger.objects.filter(form__in=anonymous_forms())  # a visitor's key is their private link
    old = Answer.objects.filter(ledger__in=ledgers, submitted_on__lt=yesterday, request_key__isnull=False)
    old.update(request_key=None, request_digest="")
