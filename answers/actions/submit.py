import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple
from uuid import UUID

from django.db import IntegrityError, connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from answers.actions.drafts import draft_of, has_draft
from answers.admission import Admission, require_open
from answers.checking import checked_content
from answers.ledger import NewAnswer, OpenLedger, locked_ledger, wait_for_writer
from answers.models import Answer, Draft, HeldAnswer
from answers.permissions import Filler
from answers.scoped import answer_requested, ledger_of
from answers.seats import start_new_tallies
from answers.subjects import SubjectClass, class_of
from formcenter.batching import Batcher
from formcenter.errors import Conflict, Refusal
from formcenter.transactions import retried_on_deadlock
from forms_app.lookup import FormRef, find_form, require_published
from forms_app.models import Form
from forms_app.schema import schema_of
from identity.viewer import Viewer


class VersionOutdated(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "version_outdated", _("The form has a new version. Reload it and check your answers.")
        )


@dataclass(frozen=True)
class Submission:
    form: FormRef
    values: Mapping[str, Any]
    version: int | None = None
    subject_id: int | None = None
    request_id: str | None = None
    readers_key: str | None = None


class Receipt(NamedTuple):
    """An anonymous answer's has no id and no number: staff see those, and could be shown the receipt."""

    version: int
    answer_id: UUID | None = None
    answer_no: str | None = None

    @classmethod
    def of(cls, answer: Answer | HeldAnswer) -> "Receipt":
        if isinstance(answer, Answer) and answer.subject_id:
            return cls(answer.version, answer.uuid, answer.number)
        return cls(answer.version)


class _Sent(NamedTuple):
    answer: NewAnswer
    draft: QuerySet[Draft] | None


_SUBMITS = Batcher[_Sent, Receipt | None]()


def submit(viewer: Viewer, submission: Submission) -> Receipt:
    form = find_form(viewer.school_id, submission.form)
    subject_id = viewer.user_id if submission.subject_id is None else submission.subject_id
    key, digest = _fingerprint(viewer, form, submission, subject_id)
    new = None
    try:
        require_published(form)
        filler = Filler(viewer, form)
        filler.require_subject(subject_id)
        require_open(form)
        if submission.version not in (None, form.version):
            raise VersionOutdated
        if submission.readers_key is not None and submission.readers_key != filler.sights.promise:
            raise Conflict("readers_changed", _("Who can see the answer has changed. Read that again first."))
        new = answer_checker(filler)(submission.values, subject_id)
        draft = draft_of(viewer, form, subject_id) if has_draft(viewer, form, subject_id) else None
        return _store(viewer, form, _Sent(replace(new, request_key=key, request_digest=digest), draft))
    except (Refusal, IntegrityError) as failure:
        if key and new is None:
            # Refused before the lock, under which a first copy that came in time may still be uncommitted.
            wait_for_writer(form, viewer.school_id)
        # A repeat hits the unique key or some refusal, so only a failure need look for a first copy.
        first = answer_requested(key) if key else None
        if first is None:
            if isinstance(failure, VersionOutdated) and submission.version is None:
                return submit(viewer, submission)  # published meanwhile, and the caller takes any version
            if isinstance(failure, IntegrityError):
                checked_answer(viewer, form, submission.values, subject_id)  # names a file swept meanwhile
            raise
    if first.request_digest not in (digest, ""):  # blank once a person was erased from it
        raise Conflict("request_reused", _("This request was already sent with other values."))
    return Receipt.of(first)


def checked_answer(viewer: Viewer, form: Form, values: Mapping[str, Any], subject_id: int) -> NewAnswer:
    return answer_checker(Filler(viewer, form))(values, subject_id)


def answer_checker(filler: Filler) -> Callable[[Mapping[str, Any], int], NewAnswer]:
    """Every check that does not depend on other answers. A subject who has passed is not looked up again."""
    viewer, form = filler.viewer, filler.form
    schema, passed = schema_of(form), dict[int, SubjectClass]()

    def checked(values: Mapping[str, Any], subject_id: int) -> NewAnswer:
        if unchecked := subject_id not in passed:
            filler.require_subject(subject_id)
        other_subject = subject_id if unchecked and subject_id != viewer.user_id else None
        content = checked_content(viewer, schema, values, other_subject=other_subject)
        if unchecked:
            subject_class = class_of(subject_id, viewer.school_id)
            filler.require_asked(subject_id, subject_class.id)
            passed[subject_id] = subject_class
        people = viewer.user_id, subject_id
        return NewAnswer(form.version, *people, content.values, passed[subject_id], content.uploads)

    return checked


@retried_on_deadlock
def store_answers(viewer: Viewer, form: Form, new_answers: Sequence[NewAnswer]) -> list[Answer]:
    """All of them or none, in one transaction. An anonymous form holds them back, and gives none."""
    with locked_ledger(form, viewer.school_id) as ledger:
        return _add(ledger, new_answers)


def refusals_ahead(
    viewer: Viewer, form: Form, new_answers: Sequence[NewAnswer]
) -> Iterator[tuple[int, Refusal]]:
    """Which of these, by position, storing them in order would refuse now for seats or as a second answer."""
    ledger = ledger_of(form, viewer.school_id)
    start_new_tallies(ledger)
    admission, today = Admission(ledger, {new.subject_id for new in new_answers}), timezone.localdate()
    for position, new in enumerate(new_answers):
        try:
            admission.admit(new.subject_id, today, new.version, new.values)
        except Refusal as refusal:
            yield position, refusal


def _store(viewer: Viewer, form: Form, sent: _Sent) -> Receipt:
    """Submits that arrive together share one transaction, and so one wait for the disk."""
    # Inside a caller's transaction, the others would be acknowledged before they are committed.
    if connection.in_atomic_block:
        return _commit(viewer, form, [sent])[0]
    shared = _SUBMITS.run((form.id, viewer.school_id), sent, partial(_together, viewer, form))
    return shared or _commit(viewer, form, [sent])[0]


def _together(viewer: Viewer, form: Form, batch: Sequence[_Sent]) -> Sequence[Receipt | None]:
    """None for each that is not stored. Its own thread tries it alone, for a refusal in its own language."""
    with suppress(Refusal, IntegrityError):
        return _commit(viewer, form, batch)
    # In a rush for seats most batches hold someone who is too late. The others still go together.
    late = dict(refusals_ahead(viewer, form, [sent.answer for sent in batch]))
    others = {place: sent for place, sent in enumerate(batch) if place not in late}
    stored: dict[int, Receipt] = {}
    if late and others:
        with suppress(Refusal, IntegrityError):
            stored = dict(zip(others, _commit(viewer, form, list(others.values())), strict=True))
    return [stored.get(place) for place in range(len(batch))]


@retried_on_deadlock
def _commit(viewer: Viewer, form: Form, batch: Sequence[_Sent]) -> list[Receipt]:
    with locked_ledger(form, viewer.school_id) as ledger:
        for sent in batch:
            if sent.draft is not None:
                sent.draft.delete()
        answers = _add(ledger, [sent.answer for sent in batch])
    return list(map(Receipt.of, answers)) or [Receipt(sent.answer.version) for sent in batch]


def _add(ledger: OpenLedger, new_answers: Sequence[NewAnswer]) -> list[Answer]:
    require_open(ledger.form)
    if any(new.version != ledger.form.version for new in new_answers):
        raise VersionOutdated
    return ledger.add(new_answers)


def _fingerprint(
    viewer: Viewer, form: Form, submission: Submission, subject_id: int
) -> tuple[str | None, str]:
    """Which request this is, and what it says. Neither gives away the sender of an anonymous answer."""
    if not submission.request_id:
        return None, ""
    key = salted_hmac("request", f"{form.uuid} {viewer.user_id} {submission.request_id}", algorithm="sha256")
    said = [submission.values, None if subject_id == viewer.user_id else subject_id]
    return key.hexdigest(), sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()
