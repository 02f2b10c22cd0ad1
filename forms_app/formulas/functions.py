"""What each function takes and gives."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from forms_app.formulas.arithmetic import MAX_PLACES, is_whole_between
from forms_app.formulas.evaluation import Tree
from forms_app.formulas.parsing import MAX_LENGTH, FormulaError
from forms_app.formulas.types import ORDERED, Type, Typed, common_type, fitted, item_of, require_option

Checked = tuple[Type, list[Tree]]
MANY = MAX_LENGTH


class Function(NamedTuple):
    fewest: int
    most: int
    check: Callable[[Sequence[Typed]], Checked]
    """Gives the type of the result, and the arguments' trees."""


def require_whole(part: Typed, low: int, high: int) -> None:
    """Only a literal can be refused. Any other number outside the range gives an empty result."""
    match part.tree:
        case ["number", digits] if not is_whole_between(Decimal(digits), low, high):
            message = _("This must be a whole number from %(low)d to %(high)d.")
            raise FormulaError(message % {"low": low, "high": high}, part.position)


def _logical(parts: Sequence[Typed]) -> Checked:
    return Type.BOOL, [fitted(each, Type.BOOL) for each in parts]


def _if(parts: Sequence[Typed]) -> Checked:
    condition, *branches = parts
    kind = common_type(branches)
    return kind, [fitted(condition, Type.BOOL), *(fitted(each, kind) for each in branches)]


def _round(parts: Sequence[Typed]) -> Checked:
    for places in parts[1:]:
        require_whole(places, -MAX_PLACES, MAX_PLACES)
    return Type.NUMBER, [fitted(each, Type.NUMBER) for each in parts]


def _total(parts: Sequence[Typed]) -> Checked:
    return Type.NUMBER, [fitted(item_of(each), Type.NUMBER) for each in parts]


def _extreme(parts: Sequence[Typed]) -> Checked:
    items = [item_of(each) for each in parts]
    kind = common_type(items, ORDERED)
    return kind, [fitted(each, kind) for each in items]


def _has(parts: Sequence[Typed]) -> Checked:
    items, value = item_of(parts[0]), parts[1]
    kind = common_type([items])
    require_option(items, value)
    return Type.BOOL, [fitted(items, kind), fitted(value, kind)]


def _days(parts: Sequence[Typed]) -> Checked:
    kind = common_type(parts, (Type.DATE, Type.DATETIME))
    return Type.NUMBER, [fitted(each, kind) for each in parts]


def _hours(parts: Sequence[Typed]) -> Checked:
    kind = common_type(parts, (Type.DATETIME, Type.TIME))
    return Type.NUMBER, [fitted(each, kind) for each in parts]


FUNCTIONS: Mapping[str, Function] = {
    "IF": Function(2, 3, _if),
    "AND": Function(1, MANY, _logical),
    "OR": Function(1, MANY, _logical),
    "NOT": Function(1, 1, _logical),
    "ROUND": Function(1, 2, _round),
    "SUM": Function(1, MANY, _total),
    "AVERAGE": Function(1, MANY, _total),
    "MIN": Function(1, MANY, _extreme),
    "MAX": Function(1, MANY, _extreme),
    "COUNT": Function(1, MANY, lambda parts: (Type.NUMBER, [each.tree for each in parts])),
    "FILLED": Function(1, 1, lambda parts: (Type.BOOL, [parts[0].tree])),
    "HAS": Function(2, 2, _has),
    "DAYS": Function(2, 2, _days),
    "HOURS": Function(2, 2, _hours),
}
