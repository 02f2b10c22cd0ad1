"""Scopes: sets of one ledger's answers. `reading` decides who gets which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Q
from django.utils.translation import gettext as _

from answers.models import Answer
from formcenter.errors import Forbidden


class OutsideScope(Forbidden):
    def __init__(self) -> None:
        super().__init__("outside_scope", _("This answer is outside your data scope"))


class Scope(StrEnum):
    ALL = "ALL"
    SELF_SUBMITTED = "SELF_SUBMITTED"
    ABOUT_ME = "ABOUT_ME"
    ABOUT_MY_CHILD = "ABOUT_MY_CHILD"
    TEACHING_CLASS = "TEACHING_CLASS"

    @property
    def column(self) -> str:
        return "submitter_id" if self is Scope.SELF_SUBMITTED else "subject_id"

    def condition(self, people: Sequence[int]) -> Q:
        return Q() if self is Scope.ALL else Q((f"{self.column}__in", people))


@dataclass(frozen=True)
class DataScope:
    """A union of scopes, each with the people whose answers it holds."""

    people: Mapping[Scope, Sequence[int]]

    def __post_init__(self) -> None:
        if not self.people:
            raise Forbidden("empty_scope", _("Your data scope is empty."))

    @property
    def scopes(self) -> list[Scope]:
        return list(self.people)

    @property
    def is_whole(self) -> bool:
        return Scope.ALL in self.people

    @property
    def branches(self) -> list[Q]:
        return [scope.condition(people) for scope, people in self.people.items()]

    @property
    def condition(self) -> Q:
        return Q(*self.branches, _connector=Q.OR)

    @property
    def tracked_people(self) -> Sequence[int]:
        """Unless the scope is ALL: the people of whom the caller may know whether they have answered."""
        return self.people.get(Scope.TEACHING_CLASS, next(iter(self.people.values())))

    def scopes_of(self, answer: Answer) -> set[Scope]:
        """The scopes that contain this answer of the ledger. Empty if the caller may not see it."""
        return {
            scope
            for scope, people in self.people.items()
            if scope is Scope.ALL or getattr(answer, scope.column) in people
        }


WHOLE_SCHOOL = DataScope({Scope.ALL: ()})
