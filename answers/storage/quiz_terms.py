"""What the index holds of a quiz, searchable or not. Each answer is marked by the key of its own version."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from enum import StrEnum
from typing import Any

from answers.models.answers import MARKS, POINTS
from forms_app.fields.base import Field, is_empty, says_nothing
from forms_app.fields.search_terms import Term
from forms_app.fields.types.numbers import NumberField
from forms_app.schema.versions import Schema

POINTS_FIELD = NumberField({"key": POINTS, "label": ""})
"""Encodes the sum of an answer's scores, for a quiz that has no field for it."""


class Mark(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    BLANK = "blank"

    def term(self, key: str) -> str:
        return f"{key}/{self}"


def score_fields(schema: Schema) -> list[Field]:
    """The numbers that are worked out from `SCORE`, or else the plain sum. Empty if nothing is scored."""
    found: dict[str, Field] = {}
    for key, field in schema.fields.items():
        if (formula := field.logic.start) and (_calls_score(formula.tree) or formula.inputs & found.keys()):
            found[key] = field
    scores = [each for each in found.values() if each.numeric]
    return scores or [POINTS_FIELD] * any(each.is_scored for each in schema.fields.values())


def _calls_score(tree: object) -> bool:
    return isinstance(tree, list) and (tree[:1] == ["SCORE"] or any(map(_calls_score, tree)))


def quiz_keys(schema: Schema) -> list[str]:
    has_marks = any(each.has_correct for each in schema.fields.values())
    return [each.key for each in score_fields(schema)] + [MARKS] * has_marks


def quiz_terms(key: str, schema: Schema, values: Mapping[str, Any]) -> list[Term]:
    return list(_marks(schema, values)) if key == MARKS else _points(schema, values)


def _marks(schema: Schema, values: Mapping[str, Any]) -> Iterator[Term]:
    """A question with a condition may not have been shown, so it counts only where it was answered."""
    for section in schema.sections:
        for field in section.fields:
            if not field.has_correct:
                continue
            if not says_nothing(value := values.get(field.key)):
                yield Term((Mark.RIGHT if field.is_correct(value) else Mark.WRONG).term(field.key))
            elif not (section.show_if or field.logic.show_if):
                yield Term(Mark.BLANK.term(field.key))


def _points(schema: Schema, values: Mapping[str, Any]) -> list[Term]:
    scored = [each for each in schema.fields.values() if each.is_scored]
    scores = (each.score(values[each.key]) for each in scored if not is_empty(values.get(each.key)))
    points = POINTS_FIELD.from_result(sum(scores, Decimal(0))) if scored else None
    return [] if points is None else POINTS_FIELD.terms(points)
