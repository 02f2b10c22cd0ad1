"""A form's steps: who decides on an answer, in which order, and when a step is skipped."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Any, Self

from formcenter.errors import InvalidInput, Problem
from forms_app.formulas.checking import Formula, Names
from forms_app.formulas.evaluation import Inputs, evaluate
from forms_app.formulas.types import Type
from forms_app.schema.logic import formula_at
from forms_app.schema.values import Known
from forms_app.schema.versions import Schema

MAX_STEPS, MAX_STEP_PEOPLE, STEP_NAME_LENGTH = 10, 20, 50


class By(StrEnum):
    CLASS_TEACHER = "classTeacher"
    GRADE_HEAD = "gradeHead"
    PEOPLE = "people"
    ASSIGNEE = "assignee"
    """Named by whoever approves the step before."""


@dataclass(frozen=True)
class Step:
    name: str
    by: By
    people: tuple[int, ...] = ()
    condition: str | None = None

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> Self:
        by = stored["by"]
        kind, people = (By(by), ()) if isinstance(by, str) else (By.PEOPLE, tuple(by["people"]))
        return cls(stored["name"], kind, people, stored.get("if"))

    def stored(self) -> dict[str, Any]:
        by = {"people": list(self.people)} if self.by is By.PEOPLE else self.by.value
        return {"name": self.name, "by": by} | ({"if": self.condition} if self.condition else {})


def condition_problems(steps: Sequence[Step], schema: Schema) -> Iterator[Problem]:
    for index, step in enumerate(steps):
        try:
            if step.condition:
                _checked(step.condition, schema)
        except InvalidInput as refusal:
            yield from (problem.under(f"settings.steps[{index}]") for problem in refusal.problems)


def skipped_steps(
    steps: Sequence[Step], schema: Schema, values: Mapping[str, Any], known: Known
) -> list[int]:
    """Only a false condition skips, not an empty one.

    Nor does one whose facts were not looked up, because it was saved after the answer was checked.
    """
    inputs = Inputs(known.facts, dict(values))
    return [
        index
        for index, step in enumerate(steps)
        if (condition := checked_condition(step.condition, schema))
        and condition.facts <= known.facts.keys()
        and evaluate(condition.tree, inputs) is False
    ]


def facts_read_by(steps: Sequence[Step], schema: Schema) -> set[str]:
    conditions = filter(None, (checked_condition(step.condition, schema) for step in steps))
    return {fact for each in conditions for fact in each.facts}


@lru_cache(256)
def checked_condition(text: str | None, schema: Schema) -> Formula | None:
    """None too if it does not fit this version: it was checked against a draft, which may be ahead."""
    with suppress(InvalidInput):
        return _checked(text, schema) if text else None
    return None


def _checked(text: str, schema: Schema) -> Formula:
    return formula_at(text, "if", Names(schema.fields, labels={}), Type.BOOL)
