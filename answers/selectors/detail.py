"""One answer, fetched and authorized in one call."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import Q

from answers.models import Answer, Ledger
from answers.models.answers import AnswerNotFound
from answers.models.items import Item, item_of, with_people
from answers.permissions.changing import Action, refusals_on
from answers.permissions.relations import Relations
from answers.permissions.scopes import DataScope, OutsideScope, own_scope, require_in_scope, staff_scope
from answers.selectors.masking import log_disclosure, masked_items, with_pupil_numbers
from answers.storage.lookup import live_ledgers
from answers.submission.validation import subject_problems
from forms_app.permissions import Ability, FormRights, require, rights_on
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
        sensitive = sensitive_keys(self.rights.form)
        if not reveal:
            return sensitive
        self.disclose(sensitive)
        return frozenset()

    def disclose(self, keys: Collection[str], **detail: object) -> None:
        """Checks that the viewer may see the sensitive fields among `keys`, and logs that they saw them."""
        viewer, form = self.rights.viewer, self.rights.form
        if not sensitive_keys(form).isdisjoint(keys):
            require_in_scope(self.rights, Ability.REVEAL, self.answer)
            detail |= {"answer": self.answer.uuid.hex, "number": self.answer.number}
            log_disclosure(viewer, form, "sensitive.revealed", keys, **detail)

    def item(self, reveal: bool) -> Item:
        item = shown_item(self.answer, self.masked_keys(reveal), self.data_scope)
        return with_pupil_numbers(self.rights.viewer, [item])[0]


def visible_answer(
    viewer: Viewer, answer_id: UUID, ability: Ability = Ability.READ, deleted: bool | None = False
) -> VisibleAnswer:
    """For staff. `deleted=None` looks in the bin as well."""
    require(viewer, ability)
    ledger = _ledger_holding(viewer, answer_id)
    rights = rights_on(viewer, ledger.form)
    data_scope = staff_scope(rights, ability)
    answer = checked_in_scope(data_scope, fetch_answer(ledger, answer_id, deleted))
    return VisibleAnswer(answer, rights, data_scope)


def shown_item(
    answer: Answer, masked_keys: Collection[str] = (), data_scope: DataScope | None = None
) -> Item:
    return with_people(masked_items([item_of(answer)], masked_keys, data_scope))[0]


def own_answer(viewer: Viewer, answer_id: UUID) -> Answer:
    ledger = _ledger_holding(viewer, answer_id)
    data_scope = own_scope(Relations(viewer), ledger.form)
    return checked_in_scope(data_scope, fetch_answer(ledger, answer_id, deleted=False))


def answers_holding(viewer: Viewer, upload_id: int) -> list[UUID]:
    """The ids of the school's live answers that hold an upload. Fetch them through a scope before use."""
    holding = Answer.objects.filter(files__upload=upload_id, ledger__in=live_ledgers(viewer.school_id))
    return list(holding.filter(deleted=False).values_list("uuid", flat=True))


def _ledger_holding(viewer: Viewer, answer_id: UUID) -> Ledger:
    ledger_id = Answer.objects.filter(uuid=answer_id).values("ledger")
    if ledger := live_ledgers(viewer.school_id).filter(id__in=ledger_id).first():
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
