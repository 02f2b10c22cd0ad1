"""The terms that a field puts in the search index, and the filters and matches on them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

TERM_LENGTH = 200


class Term(NamedTuple):
    """One searchable value, encoded so that comparing terms by code point compares the values."""

    term: str
    tail: str = ""
    """What did not fit in TERM_LENGTH."""
    verbatim: str = ""
    """The value as it was typed, where `term` is a folded or shortened form of it."""


class Operator(StrEnum):
    EQ = "eq"
    IN = "in"
    PREFIX = "prefix"
    RANGE = "range"
    EMPTY = "empty"
    FILLED = "filled"


PRESENCE = (Operator.EMPTY, Operator.FILLED)
"""These compare with nothing, so every searchable field takes them besides its own."""


@dataclass(frozen=True)
class Filter:
    """As the caller sent it: the keys fit the operator, but no value has been checked."""

    field: str
    op: Operator
    value: Any = None
    values: tuple[Any, ...] = ()
    from_: Any = None
    to: Any = None


@dataclass(frozen=True)
class AnyOf:
    terms: tuple[str, ...]


@dataclass(frozen=True)
class Between:
    """A closed range; None leaves an end open."""

    low: str | None
    high: str | None


@dataclass(frozen=True)
class StartsWith:
    prefix: Term


Match = AnyOf | Between | StartsWith


@dataclass(frozen=True)
class Bucket:
    value: Any
    label: str
    count: int
