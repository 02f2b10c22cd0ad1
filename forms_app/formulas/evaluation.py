"""Evaluates a tree: a JSON list of a node's name and its arguments. The browser gets the same trees.

A value is None if it is empty, else a Decimal, a bool, a text or a list. Dates and times are texts that
compare in order. The tree is well typed, so nothing here checks a type.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from forms_app.formulas import arithmetic
from forms_app.formulas.arithmetic import OPERATORS, ZERO

Tree = list[Any]
MAX_TEXT = 10_000
"""A longer result is empty, or each formula could multiply the text of the one before."""


def without_zero_seconds(clock: str) -> str:
    return clock.removesuffix(":00") if clock.count(":") == 2 else clock


READINGS: Mapping[str, Callable[[Any], Any]] = {
    "plain": lambda value: value,
    "number": arithmetic.from_json,
    "clock": without_zero_seconds,
    "paths": lambda steps: ["/".join(steps[: level + 1]) for level in range(len(steps))],
    "pairs": lambda chosen: [f"{row}/{option}" for row, option in chosen.items()],
    "opaque": lambda value: value if isinstance(value, list) else True,
}
"""How a stored value that is not empty becomes a formula's."""


@dataclass(slots=True)
class Inputs:
    """What formulas read. It grows as a form is worked through; a value that is in it never changes."""

    facts: Mapping[str, str]
    values: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Decimal] = field(default_factory=dict)
    _columns: dict[tuple[str, str], list[Any]] = field(default_factory=dict)

    def read(self, key: str, reading: str) -> Any:
        return _read(self.values.get(key), reading)

    def column(self, key: str, column: str, reading: str) -> list[Any]:
        if (key, column) not in self._columns:
            rows = self.values.get(key) or ()
            self._columns[key, column] = _flat([_read(row.get(column), reading) for row in rows])
        return self._columns[key, column]


def evaluate(tree: Tree, inputs: Inputs) -> Any:
    name = tree[0]
    if node := NODES.get(name):
        return node(tree, inputs)
    return FUNCTIONS[name](*[evaluate(each, inputs) for each in tree[1:]])


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, str | list) and not value)


def _read(value: Any, reading: str) -> Any:
    return None if _is_empty(value) else READINGS[reading](value)


def _flat(values: Any) -> list[Any]:
    return [item for value in values for item in _items(value)]


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _arithmetic(tree: Tree, inputs: Inputs) -> Decimal | None:
    result: Decimal | None = evaluate(tree[1], inputs)
    for index in range(2, len(tree), 2):
        operand = evaluate(tree[index + 1], inputs)
        if result is None or operand is None:
            return None
        result = OPERATORS[tree[index]](result, operand)
    return result


def _strict(function: Callable[..., Any]) -> Callable[..., Any]:
    """An empty operand gives empty."""
    return lambda *operands: None if any(each is None for each in operands) else function(*operands)


def _equality(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool | None]:
    return lambda left, right: None if left is None and right is None else compare(left, right)


def _as_text(value: Decimal | bool | str) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return arithmetic.plain(value) if isinstance(value, Decimal) else value


def _joined(*values: Any) -> str | None:
    texts = [_as_text(each) for each in values if each is not None]
    return "".join(texts) if 0 < sum(map(len, texts)) <= MAX_TEXT else None


def _sum(*values: Any) -> Decimal | None:
    total = ZERO
    for each in _flat(values):
        if (added := arithmetic.add(total, each)) is None:
            return None
        total = added
    return total


def _average(*values: Any) -> Decimal | None:
    total = _sum(*values)
    return None if total is None else arithmetic.divide(total, Decimal(len(_flat(values))))


def _days(end: str, start: str) -> Decimal:
    return Decimal((date.fromisoformat(end[:10]) - date.fromisoformat(start[:10])).days)


def _hours(end: str, start: str) -> Decimal | None:
    last, first = (
        datetime.fromisoformat(each if "-" in each else f"2000-01-01T{each}") for each in (end, start)
    )
    return arithmetic.divide(Decimal(int((last - first).total_seconds())), Decimal(3600))


NODES: Mapping[str, Callable[[Tree, Inputs], Any]] = {
    "number": lambda tree, inputs: Decimal(tree[1]),
    "constant": lambda tree, inputs: tree[1],
    "fact": lambda tree, inputs: inputs.facts.get(tree[1]) or None,
    "field": lambda tree, inputs: inputs.read(tree[1], tree[2]),
    "column": lambda tree, inputs: inputs.column(*tree[1:]),
    "arithmetic": _arithmetic,
    "IN": lambda tree, inputs: not set(_flat([evaluate(tree[1], inputs)])).isdisjoint(tree[2]),
    "SCORE": lambda tree, inputs: _sum(*map(inputs.scores.get, tree[1:])),
}
"""The nodes whose arguments are not all trees."""

FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "=": _equality(operator.eq),
    "<>": _equality(operator.ne),
    "<": _strict(operator.lt),
    "<=": _strict(operator.le),
    ">": _strict(operator.gt),
    ">=": _strict(operator.ge),
    "&": _joined,
    "negative": _strict(Decimal.copy_negate),
    "midnight": _strict("{}T00:00".format),
    "IF": lambda condition, then, otherwise=None: then if condition else otherwise,
    "AND": lambda *conditions: all(conditions),
    "OR": lambda *conditions: any(conditions),
    "NOT": operator.not_,
    "FILLED": lambda value: not _is_empty(value),
    "HAS": lambda items, value: value in _items(items),
    "ROUND": _strict(arithmetic.rounded),
    "SUM": _sum,
    "AVERAGE": _average,
    "MIN": lambda *values: min(_flat(values), default=None),
    "MAX": lambda *values: max(_flat(values), default=None),
    "COUNT": lambda *values: Decimal(sum(len(_items(each)) for each in values)),
    "DAYS": _strict(_days),
    "HOURS": _strict(_hours),
}
