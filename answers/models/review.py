"""An answer's way through its steps."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, Self

from django.db import models

from answers.models.answers import Answer, AnswerEvent, Decision, Ledger, ReviewState, Status
from forms_app.schema.steps import By, Step
from identity.models import Person


class Approver(models.Model):
    """Someone whom an answer waits for now. Lists and notices read this; access is decided by the policy."""

    answer = models.ForeignKey(Answer, models.PROTECT, related_name="+", db_index=False)
    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    ledger = models.ForeignKey(Ledger, models.PROTECT, related_name="+", db_index=False)
    step = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["answer", "person"], name="each_approver_once")]
        indexes = [models.Index(fields=["ledger", "person", "answer"], name="approver_by_person")]

    def __str__(self) -> str:
        return str(self.person)


@dataclass(frozen=True)
class Route:
    """What `Answer.review` holds."""

    steps: Sequence[Step]
    """As the form had them at the submit."""
    skipped: Sequence[int]
    start: int
    """The ledger's last `seq` when it was sent or last corrected. Earlier decisions were on other values."""
    step: int | None = None
    """Where it waits, or was returned from."""
    named: int | None = None
    """Whom that step was assigned or reassigned to."""

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "steps": [Step.read(each) for each in stored["steps"]]})

    def stored(self) -> dict[str, Any]:
        return vars(self) | {"steps": [each.stored() for each in self.steps]}

    @property
    def next_step(self) -> int | None:
        later = range(0 if self.step is None else self.step + 1, len(self.steps))
        return next((index for index in later if index not in self.skipped), None)

    @property
    def needs_assignee(self) -> bool:
        return self.step is not None and self.is_assigned(self.next_step)

    def is_assigned(self, index: int | None) -> bool:
        return index is not None and self.steps[index].by is By.ASSIGNEE

    def name_of(self, index: int | None) -> str | None:
        return None if index is None else self.steps[index].name


@dataclass(frozen=True)
class NamedPerson:
    user_id: int
    name: str


class ShownStep(NamedTuple):
    name: str
    by: By
    skipped: bool


@dataclass(frozen=True)
class MadeDecision:
    decision: Decision
    step: int | None
    """None if the answer had been approved."""
    step_name: str | None
    user_id: int | None
    user_name: str | None
    assignee_id: int | None
    assignee_name: str | None
    comment: str
    time: datetime
    current: bool
    """False if the answer has been corrected since."""


@dataclass(frozen=True)
class Review:
    route: Route
    state: ReviewState
    since: datetime | None
    approvers: Sequence[NamedPerson]
    decisions: Sequence[MadeDecision]

    @property
    def step(self) -> int | None:
        return self.route.step

    @property
    def step_name(self) -> str | None:
        return self.route.name_of(self.step)

    @property
    def state_label(self) -> str:
        """A request that ends with an assignee's work, such as a repair, is done rather than approved."""
        taken = [step for step in self.steps if not step.skipped]
        is_done = self.state == ReviewState.APPROVED and taken and taken[-1].by is By.ASSIGNEE
        return str((Status.DONE if is_done else self.state).label)

    @property
    def waiting_for(self) -> list[int]:
        return [each.user_id for each in self.approvers]

    @property
    def steps(self) -> list[ShownStep]:
        skipped = self.route.skipped
        return [ShownStep(each.name, each.by, at in skipped) for at, each in enumerate(self.route.steps)]


def reviews_of(stored: Collection[Any]) -> dict[int, Review]:
    """By id, for those `Answer`s, or rows with their columns, that have steps. Two queries, or none."""
    routes = {each.id: Route.read(each.review) for each in stored if each.review}
    if not routes:
        return {}
    approvers, decisions = defaultdict(list), defaultdict(list)
    waited_for = Approver.objects.filter(answer__in=routes).order_by("person")
    for answer_id, user_id, name in waited_for.values_list("answer", "person", "person__name"):
        approvers[answer_id].append(NamedPerson(user_id, name))
    for answer_id, seq, decision, step, *rest in decisions_on(routes).values_list(
        *("answer", "seq", "decision", "step"),
        *("operator", "operator__name", "assignee", "assignee__name", "remark", "time"),
    ):
        route = routes[answer_id]
        made = MadeDecision(Decision(decision), step, route.name_of(step), *rest, seq > route.start)  # type: ignore[call-arg]
        decisions[answer_id].append(made)
    return {
        each.id: Review(
            routes[each.id],
            ReviewState(each.review_state),
            each.waiting_since,
            approvers[each.id],
            decisions[each.id],
        )
        for each in stored
        if each.review
    }


def decisions_on(answer_ids: Collection[int]) -> models.QuerySet[AnswerEvent]:
    return AnswerEvent.objects.filter(answer__in=answer_ids).exclude(decision="").order_by("seq")
