"""Sending an answer: check it, admit it, store it, reply."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.db import IntegrityError
from django.utils.translation import gettext as _

from answers.actions.drafts import AlreadySent, require_draft_revision, stored_draft
from answers.models import Answer, HeldAnswer
from answers.models.new_answer import NewAnswer, SubjectClass
from answers.permissions.filling import Filler
from answers.permissions.once_per.targets import checked_target
from answers.selectors.idempotency import (
    answer_by_request_key,
    request_digest_of,
    request_key_of,
    was_sent_with,
)
from answers.selectors.masking import log_row_disclosure
from answers.storage.ledger import current_form, wait_for_writer
from answers.storage.shared_commit import DraftKey, LedgerKey, PendingSubmit, admit_and_store
from answers.submission.admission import VersionOutdated, require_version
from answers.submission.known import kept_with_answer, known_about
from answers.submission.quiz_results import Result, results_of
from answers.submission.recent_forms import CopyOutdated, is_same_form, keep_copy, recent_form
from answers.submission.subjects import class_of
from answers.submission.validation import checked_content
from formcenter.errors import Conflict, Refusal
from forms_app.models import Form
from forms_app.schema.settings import settings_of
from forms_app.schema.values import fixed_by_row
from forms_app.schema.versions import schema_of
from forms_app.selectors.forms import FormRef, find_form
from forms_app.selectors.open_or_closed import require_open, require_published
from identity.permissions import Viewer


@dataclass(frozen=True)
class Submission:
    form: FormRef
    values: Mapping[str, Any]
    version: int | None = None
    subject_id: int | None = None
    request_id: str | None = None
    readers_key: str | None = None
    draft_revision: str | None = None
    target_id: int | None = None

    def subject(self, viewer: Viewer) -> int:
        return viewer.user_id if self.subject_id is None else self.subject_id


class Receipt(NamedTuple):
    """An anonymous answer's has no id and no number: staff see those, and could be shown the receipt."""

    version: int
    results: Sequence[Result]
    answer_id: UUID | None = None
    answer_no: str | None = None

    @classmethod
    def of(cls, form: Form, answer: Answer | HeldAnswer | NewAnswer) -> "Receipt":
        results = results_of(form, answer)
        if isinstance(answer, Answer) and not settings_of(form).anonymous:
            return cls(answer.version, results, answer.uuid, answer.number)
        return cls(answer.version, results)


def submit(viewer: Viewer, submission: Submission) -> Receipt:
    def read_form() -> Form:
        return keep_copy(viewer.school_id, find_form(viewer.school_id, submission.form))

    copy = recent_form(viewer.school_id, submission.form)
    form, check = copy or read_form(), partial(_check, viewer, submission)
    fingerprint = _fingerprint(viewer, form, submission)
    return Sending(submission, viewer.school_id, check, *fingerprint, read_form if copy else None).to(form)


@dataclass(frozen=True)
class Sending:
    """The way of every submit, whoever sends it."""

    submission: Submission
    school_id: int
    check: Callable[[Form], PendingSubmit]
    request_key: str | None
    request_digest: str
    read_form: Callable[[], Form] | None = None
    """Given if the form is only a recent copy."""

    def to(self, form: Form) -> Receipt:
        try:
            new, draft, _copy = self.check(form)
        except Refusal as refusal:
            if self.request_key:  # a first copy that came in time may still be uncommitted
                wait_for_writer(form, self.school_id)
            return self._recover(form, refusal)
        new = replace(new, request_key=self.request_key, request_digest=self.request_digest)
        pending = PendingSubmit(new, draft, form if self.read_form else None)
        try:
            stored = admit_and_store(LedgerKey(form.id, self.school_id), pending)
        except (Refusal, IntegrityError) as failure:
            return self._recover(form, failure)
        return Receipt.of(form, stored)

    def _recover(self, form: Form, failure: Exception) -> Receipt:
        """The receipt of a repeat or of a second try; otherwise raises why the submit failed."""
        if self.read_form:
            current, direct = self.read_form(), replace(self, read_form=None)
            if isinstance(failure, CopyOutdated) or not is_same_form(form, current):
                return direct.to(current)
            return direct._recover(current, failure)
        # A repeat hits the unique key or some refusal, so only a failure need look for a first copy.
        if self.request_key and (first := answer_by_request_key(self.request_key)):
            if self.submission.draft_revision is not None:  # a receipt would hide that it was withdrawn since
                raise AlreadySent
            if not was_sent_with(first, self.request_digest):
                raise Conflict("request_reused", _("This request was already sent with other values."))
            return Receipt.of(form, first)
        if isinstance(failure, VersionOutdated) and self.submission.version is None:
            return self.to(current_form(form.id))  # published meanwhile, and the caller takes any version
        if isinstance(failure, IntegrityError):  # checking again names a file that was swept meanwhile
            self.check(form)
        raise failure


def _check(viewer: Viewer, submission: Submission, form: Form) -> PendingSubmit:
    """All that needs the viewer. It may ask the directory, so it comes before the lock."""
    require_published(form)
    filler, subject_id = Filler(viewer, form), submission.subject(viewer)
    filler.require_fillable()
    filler.require_subject(subject_id)
    require_open(form)
    if submission.version is not None:
        require_version(form, submission.version)
    if submission.readers_key is not None and submission.readers_key != filler.visibility.readers_key:
        raise Conflict("readers_changed", _("Who can see the answer has changed. Read that again first."))
    draft: DraftKey | None = DraftKey(viewer.user_id, subject_id, submission.target_id or 0)
    if submission.draft_revision is not None:
        stored = stored_draft(viewer, form, subject_id, submission.target_id)
        require_draft_revision(stored, submission.draft_revision)
        draft = draft if stored else None
    new = answer_checker(filler)(submission.values, subject_id)
    return PendingSubmit(rating(filler, new, submission.target_id), draft)


def _fingerprint(viewer: Viewer, form: Form, submission: Submission) -> tuple[str | None, str]:
    if not submission.request_id:
        return None, ""
    key = request_key_of(viewer, form, submission.request_id)
    return key, request_digest_of(viewer, submission.values, submission.subject_id, submission.target_id)


def rating(filler: Filler, new: NewAnswer, target_id: int | None) -> NewAnswer:
    """A checked answer with the teacher whom it rates, if the form rates any."""
    target = checked_target(filler.settings, filler.viewer.school_id, new.subject_id or 0, target_id)
    return replace(new, target_id=target.user_id, target_subject=target.subject) if target else new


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
        subject_class = class_of(subject_id, viewer.school_id) if unchecked else passed[subject_id]
        known = known_about(filler, subject_id, subject_class)
        content = checked_content(viewer, schema, values, known, other_subject=other_subject)
        if unchecked:
            filler.require_asked(subject_id, subject_class.id)
            passed[subject_id] = subject_class
            # A submitter reads their answer unmasked, and it holds these.
            fixed = fixed_by_row(schema, known) if known.row else ()
            log_row_disclosure(filler, subject_id, {key: known.row[key] for key in fixed})
        people, kept = (viewer.user_id, subject_id), kept_with_answer(known)
        return NewAnswer(form.version, *people, content.values, subject_class, content.uploads, known=kept)

    return checked
