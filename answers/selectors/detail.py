"""One answer, fetched and authorized in one call."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import Q

from answers.models import Answer, Decision, Ledger
from answers.models.answers import AnswerNotFound
from answers.models.items import Item, item_of, with_people
from answers.permissions.changing import Action, is_own_request, refusals_on
from answers.permissions.relations import Relations
from answers.permissions.scopes import (
    WHOLE_SCHOOL,
    DataScope,
    OutsideScope,
    own_scope,
    require_in_scope,
    staff_scope,
)
from answers.permissions.steps import Reviewer
from answers.selectors.masking import (
    keys_masked_for,
    log_disclosure,
    masked_items,
    with_pupil_numbers,
    with_school_names,
)
from answers.storage.lookup import ledgers_within_reach
from answers.submission.validation import subject_problems
from forms_app.permissions import Ability, FormRights, require, rights_on, viewer_in
from forms_app.schema.versions import sensitive_keys
from identity.permissions import Viewer


@dataclass(frozen=True)
class Location:
    form_uuid: UUID
    school_id: int


def locate_answer(answer_id: UUID) -> Location | None:
    """Where a live answer is, so that an app's access can be checked before it is read."""
    found = Answer.objects.filter(uuid=answer_id, deleted=False)
    location = found.values_list("ledger__form__uuid", "ledger__school_id").first()
    return Location(*location) if location else None


@dataclass(frozen=True)
class VisibleAnswer:
    """An answer that staff have fetched, with their rights on its form."""

    answer: Answer
    rights: FormRights
    data_scope: DataScope

    @cached_property
    def refusals(self) -> dict[Action, str]:
        """What the viewer cannot do to it now, and why. This may call the directory."""
        refusals = refusals_on(self.rights, self.answer)
        if Action.EDIT not in refusals and (problems := subject_problems(self.rights.viewer, self.answer)):
            refusals[Action.EDIT] = problems[0].msg
        return refusals

    def masked_keys(self, reveal: bool) -> frozenset[str]:
        if not reveal:
            return keys_masked_for(self.rights)
        self.disclose(sensitive_keys(self.rights.form))
        return frozenset()

    def disclose(self, keys: Collection[str], **detail: object) -> None:
        """Checks that the viewer may see the sensitive fields among `keys`, and logs that they saw them."""
        if not sensitive_keys(self.rights.form).isdisjoint(keys):
            require_in_scope(self.rights, Ability.REVEAL, self.answer)
            _log_revealed(self.rights.viewer, self.answer, keys, detail)

    def item(self, reveal: bool) -> Item:
        item = shown_item(self.answer, self.masked_keys(reveal), self.data_scope)
        return with_school_names(self.rights.viewer, with_pupil_numbers(self.rights.viewer, [item]))[0]


def visible_answer(
    viewer: Viewer, answer_id: UUID, ability: Ability = Ability.READ, deleted: bool | None = False
) -> VisibleAnswer:
    """For staff. `deleted=None` looks in the bin as well."""
    require(viewer, ability)
    ledger = _ledger_holding(viewer, answer_id)
    rights = rights_on(viewer_in(viewer, ledger.school_id), ledger.form)
    data_scope = staff_scope(rights, ability)
    answer = checked_in_scope(data_scope, fetch_answer(ledger, answer_id, deleted))
    return VisibleAnswer(answer, rights, data_scope)


def shown_item(
    answer: Answer, masked_keys: Collection[str] = (), data_scope: DataScope | None = None
) -> Item:
    return with_people(masked_items([item_of(answer)], masked_keys, data_scope))[0]


def own_answer(viewer: Viewer, answer_id: UUID) -> Answer:
    answer = _live_answer(viewer, answer_id)
    if answer.ledger.school_id != viewer.school_id:
        raise AnswerNotFound
    return checked_in_scope(own_scope(Relations(viewer), answer.ledger.form), answer)


@dataclass(frozen=True)
class OpenedAnswer:
    """An answer that someone reads without a right: as their own, or by one of its steps."""

    answer: Answer
    reviewer: Reviewer
    is_own: bool

    def item(self) -> Item:
        if self.is_own:
            return shown_item(self.answer)
        sensitive = sensitive_keys(self.answer.ledger.form)
        if not self.reviewer.reveals:
            return shown_item(self.answer, sensitive)
        self.disclose(sensitive)
        # They may have been linked to the pupil since they decided.
        is_family = is_own_request(self.reviewer.viewer, self.answer)
        return shown_item(self.answer, data_scope=None if is_family else WHOLE_SCHOOL)

    def disclose(self, keys: Collection[str], **detail: object) -> None:
        """As `VisibleAnswer.disclose`. A look at one's own answer is not logged."""
        if not (self.is_own or sensitive_keys(self.answer.ledger.form).isdisjoint(keys)):
            if not self.reviewer.reveals:
                raise OutsideScope
            _log_revealed(self.reviewer.viewer, self.answer, keys, detail)


def opened_answer(viewer: Viewer, answer_id: UUID) -> OpenedAnswer:
    answer = _live_answer(viewer, answer_id)
    reviewer, is_here = Reviewer(viewer, answer), answer.ledger.school_id == viewer.school_id
    is_own = is_here and own_scope(Relations(viewer), answer.ledger.form).scopes_of(answer)
    if not (is_own or reviewer.reads):
        raise OutsideScope
    return OpenedAnswer(answer, reviewer, bool(is_own))


def answer_to_decide(viewer: Viewer, answer_id: UUID, decision: Decision, revision: int) -> Answer:
    answer = _live_answer(viewer, answer_id)
    Reviewer(viewer, answer).require(decision, revision)
    return answer


def _live_answer(viewer: Viewer, answer_id: UUID) -> Answer:
    return fetch_answer(_ledger_holding(viewer, answer_id), answer_id, deleted=False)


def _log_revealed(viewer: Viewer, answer: Answer, keys: Collection[str], detail: dict[str, object]) -> None:
    detail |= {"answer": answer.uuid.hex, "number": answer.number}
    log_disclosure(viewer, answer.ledger.form, "sensitive.revealed", keys, (), **detail)


def answers_holding(viewer: Viewer, upload_id: int) -> list[UUID]:
    """The ids of the live answers within reach that hold an upload. Fetch them through a scope before use."""
    holding = Answer.objects.filter(files__upload=upload_id, ledger__in=ledgers_within_reach(viewer))
    return list(holding.filter(deleted=False).values_list("uuid", flat=True))


def _ledger_holding(viewer: Viewer, answer_id: UUID) -> Ledger:
    ledger_id = Answer.objects.filter(uuid=answer_id).values("ledger")
    if ledger := ledgers_within_reach(viewer).filter(id__in=ledger_id).first():
        return ledger
    raise AnswerNotFound


def fetch_answer(ledger: Ledger, answer_id: UUID, deleted: bool | None) -> Answer:
    state = Q(deleted__isnull=False) if deleted is None else Q(deleted=deleted)
    if answer := Answer.objects.filter(state, ledger=ledger.id, uuid=answer_id).first():
        answer.ledger = ledger
        return answer
    raise AnswerNotFound


def checked_in_scope(data_scope: DataScope, answer: Answer) -> Answer:
    if not data_scope.scopes_of(answer):
        raise OutsideScope
    return answer
