"""A caller's filters, checked and turned into conditions on columns and on the index."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from answers.models import Approver, Ledger, ReviewState, Status
from answers.models.answers import (
    CLASS_COLUMNS,
    NO_STEPS,
    SCHOOL,
    STATE,
    STEP,
    TARGET,
    TARGET_SUBJECT,
    UNDECIDED,
    WAITING_FOR,
    WAITING_SINCE,
)
from formcenter.api.serializers import MAX_ID
from formcenter.errors import Conflict, InvalidInput, Problem, refuse_any
from forms_app.fields.base import Field
from forms_app.fields.search_terms import PRESENCE, Between, Filter, Match, Operator
from forms_app.fields.types.dates import named_day
from forms_app.models import Form
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import fields_ever, schema_of

MAX_FILTERS = 20
MAX_SERIAL_DIGITS = 9
MAX_RANGES = 20
"""Up to this many classes are searched with a query each."""
MAX_DAYS_BACK = 3650

STATUSES_OF_STATE: dict[str, Sequence[Status]] = {
    ReviewState.WAITING: UNDECIDED,
    ReviewState.RETURNED: [Status.PENDING],
    ReviewState.APPROVED: [Status.DONE],
    ReviewState.REJECTED: [Status.REJECTED],
    NO_STEPS: list(Status),
}
"""A request's columns have no index. A filter on them adds the statuses that it implies, which have one."""


ColumnFilter = Callable[[Ledger, Filter], Q]


@dataclass(frozen=True)
class Criteria:
    filters: Sequence[Filter] = ()
    status: str | None = None
    deleted: bool = False


@dataclass(frozen=True)
class Condition:
    key: str
    match: Match


@dataclass(frozen=True, kw_only=True)
class Selection:
    columns: Q = field(default_factory=Q)
    conditions: Sequence[Condition] = ()
    empty_keys: Sequence[str] = ()
    """Fields that must have no value, and so no index entry."""
    deleted: bool = False
    criteria: Criteria = field(default_factory=Criteria)
    ranges: Sequence[Q] = (Q(),)
    """Index ranges that together hold every match: one for each of a few classes or statuses."""

    @property
    def is_filtered(self) -> bool:
        return bool(self.columns or self.conditions or self.empty_keys or self.deleted)

    def takes(self, ledger: Ledger) -> bool:
        """A filter by school chooses among ledgers, so stored counts still apply."""
        schools = self.compared_with(SCHOOL)
        return schools is None or ledger.school_id in schools

    @property
    def is_by_status_alone(self) -> bool:
        return not self.deleted and all(
            wanted.field in ("$status", SCHOOL) for wanted in self.criteria.filters
        )

    @property
    def statuses(self) -> list[Status]:
        """Those that the criteria name, or else all."""
        named = self.compared_with("$status")
        possible = (each for each in Status if named is None or each in named)
        return [each for each in possible if self.criteria.status in (None, each)]

    @property
    def days(self) -> tuple[date, date] | None:
        """The first and the last day of sending, if it is filtered."""
        ranges = [_day_range(wanted) for wanted in self.criteria.filters if wanted.field == "$submitTime"]
        return (max(first for first, _ in ranges), min(last for _, last in ranges)) if ranges else None

    def compared_with(self, key: str) -> set[Any] | None:
        """The values that the filters on a column leave, if there are any such filters."""
        filters = (each for each in self.criteria.filters if each.field == key and each.op not in PRESENCE)
        named = [set(_compared(wanted)[1]) for wanted in filters]
        return set.intersection(*named) if named else None


def selection_for(ledger: Ledger, criteria: Criteria) -> Selection:
    columns, conditions = Q(status=criteria.status) if criteria.status else Q(), []
    problems: list[Problem] = []
    empty_keys = []
    for index, wanted in enumerate(criteria.filters):
        try:
            if wanted.op in PRESENCE and (empty := EMPTY_COLUMNS.get(wanted.field)):
                require_column(ledger.form, wanted.field)
                columns &= empty if wanted.op is Operator.EMPTY else ~empty
            elif wanted.field in COLUMN_FILTERS:
                operators, condition_for = COLUMN_FILTERS[wanted.field]
                require_column(ledger.form, wanted.field)
                _require_operator(wanted, operators, wanted.field)
                columns &= condition_for(ledger, wanted)
            elif wanted.op is Operator.EMPTY:
                empty_keys.append(searchable_field(ledger, wanted.field).key)
            elif wanted.op is Operator.FILLED:
                conditions.append(Condition(searchable_field(ledger, wanted.field).key, Between(None, None)))
            else:
                searched = searchable_field(ledger, wanted.field)
                _require_operator(wanted, searched.operators, searched.label)
                conditions.append(Condition(searched.key, searched.match(wanted)))
        except InvalidInput as invalid:
            problems += (problem.under(f"filters[{index}]") for problem in invalid.problems)
    refuse_any(problems)
    statuses = _implied_statuses(criteria.filters)
    if len(statuses) < len(Status):
        columns &= Q(status__in=statuses)
    return Selection(
        columns=columns,
        conditions=conditions,
        empty_keys=empty_keys,
        deleted=criteria.deleted,
        criteria=criteria,
        ranges=_ranges(criteria.filters, statuses),
    )


def _implied_statuses(filters: Sequence[Filter]) -> list[Status]:
    possible = set(Status)
    for wanted in filters:
        if wanted.field == STATE:
            possible &= {status for state in _compared(wanted)[1] for status in STATUSES_OF_STATE[str(state)]}
        elif wanted.field in (STEP, WAITING_FOR, WAITING_SINCE):
            possible &= set(UNDECIDED)
    return sorted(possible)


def _ranges(filters: Sequence[Filter], statuses: Sequence[Status]) -> list[Q]:
    for wanted in filters:
        if wanted.field in CLASS_COLUMNS and 1 < len(wanted.values) <= MAX_RANGES:
            return [Q((CLASS_COLUMNS[wanted.field], name)) for name in wanted.values]
    return [Q(status=status) for status in statuses] if len(statuses) < len(Status) else [Q()]


def class_columns(form: Form) -> list[str]:
    """An anonymous answer stores its class, but nobody may see it or search by it."""
    return [] if settings_of(form).anonymous else list(CLASS_COLUMNS)


def require_column(form: Form, key: str) -> None:
    if key in CLASS_COLUMNS and key not in class_columns(form):
        raise InvalidInput(Problem("field", _("An anonymous form cannot be searched by class or grade.")))
    if key in (TARGET, TARGET_SUBJECT) and settings_of(form).anonymous:
        raise InvalidInput(Problem("field", _("An anonymous form cannot be searched by teacher or subject.")))


def searchable_fields(ledger: Ledger) -> list[Field]:
    """The current version's searchable fields, including the options that they have had removed."""
    ever = fields_ever(ledger.form)
    return [ever[key] for key, current in schema_of(ledger.form).fields.items() if current.searchable]


def searchable_field(ledger: Ledger, key: str) -> Field:
    found = next((each for each in searchable_fields(ledger) if each.key == key), None)
    if found is None:
        known = fields_ever(ledger.form).get(key)
        message = _("“%(key)s” is not a searchable field.") % {"key": known.label if known else key}
        raise InvalidInput(Problem("field", message))
    if not ledger.can_search(key):
        raise index_not_ready(found.label)
    return found


def index_not_ready(label: str) -> Conflict:
    message = _("The index of “%(label)s” is still being built. Try again shortly.")
    return Conflict("index_not_ready", message % {"label": label})


def _require_operator(wanted: Filter, operators: Sequence[Operator], name: str) -> None:
    if wanted.op not in operators:
        message = _("“%(key)s” can be filtered only with: %(operators)s.")
        raise InvalidInput(Problem("op", message % {"key": name, "operators": ", ".join(operators)}))


def strict_day(path: str, text: object) -> date:
    if named := named_day(text):
        return named
    try:
        if isinstance(text, str) and (day := date.fromisoformat(text)).isoformat() == text:
            return day
    except ValueError:
        pass
    raise InvalidInput(Problem(path, _("Write the day as yyyy-MM-dd.")))


def _day_range(wanted: Filter) -> tuple[date, date]:
    first = date.min if wanted.from_ is None else strict_day("from", wanted.from_)
    return first, date.max if wanted.to is None else strict_day("to", wanted.to)


def _submitted_between(ledger: Ledger, wanted: Filter) -> Q:
    return Q(submitted_on__range=_day_range(wanted))


def _waiting_between(ledger: Ledger, wanted: Filter) -> Q:
    ends = (("from", "gte", wanted.from_, time.min), ("to", "lte", wanted.to, time.max))
    return Q(
        *(
            (f"waiting_since__{lookup}", _moment(path, end, clock))
            for path, lookup, end, clock in ends
            if end is not None
        )
    )


def _moment(path: str, end: object, clock: time) -> datetime:
    """That time of a day; or for a number, that many days ago, so that a saved filter stays current."""
    if isinstance(end, str):
        # The first and last days of the calendar may not exist in UTC.
        day = min(max(strict_day(path, end), date(1970, 1, 2)), date(9999, 12, 30))
        return datetime.combine(day, clock, timezone.get_current_timezone())
    if type(end) is not int or not 0 <= end <= MAX_DAYS_BACK:
        message = _("Give a day as yyyy-MM-dd, or a whole number of days ago, up to %(most)s.")
        raise InvalidInput(Problem(path, message % {"most": MAX_DAYS_BACK}))
    return timezone.now() - timedelta(days=end)


def _user_id(wanted: Filter) -> int:
    if type(wanted.value) is not int or not 0 <= wanted.value <= MAX_ID:
        raise InvalidInput(Problem("value", _("A user id is a whole number.")))
    return wanted.value


def _person_is(column: str) -> ColumnFilter:
    return lambda ledger, wanted: Q((column, _user_id(wanted)))


def _waits_for(ledger: Ledger, wanted: Filter) -> Q:
    approvers = Approver.objects.filter(person=_user_id(wanted))
    # The ledger only shortens the list. Several schools together have no single one.
    return Q(id__in=(approvers.filter(ledger=ledger.id) if ledger.id else approvers).values("answer"))


def _school_in(ledger: Ledger, wanted: Filter) -> Q:
    """It only checks the filter; see `Selection.schools`."""
    path, school_ids = _compared(wanted)
    if not all(type(each) is int for each in school_ids):
        raise InvalidInput(Problem(path, _("A school id is a whole number.")))
    return Q()


def _number_is(ledger: Ledger, wanted: Filter) -> Q:
    if not isinstance(wanted.value, str):
        raise InvalidInput(Problem("value", _("An answer number is text.")))
    # The number ends in the answer's position, which has an index, and which is all that a phone shows.
    stem, dash, serial = wanted.value.strip().rpartition("-")
    position = Q(position=int(serial) if serial.isdecimal() and len(serial) <= MAX_SERIAL_DIGITS else 0)
    return position & Q(number=stem + dash + serial) if dash else position


def _compared(wanted: Filter) -> tuple[str, Sequence[object]]:
    """What `eq` or `in` compares with, and its path."""
    return ("values", wanted.values) if wanted.op is Operator.IN else ("value", [wanted.value])


def _name_in(column: str) -> ColumnFilter:
    def condition(ledger: Ledger, wanted: Filter) -> Q:
        path, names = _compared(wanted)
        if not all(isinstance(name, str) for name in names):
            raise InvalidInput(Problem(path, _("Must be text.")))
        return Q((f"{column}__in", names))

    return condition


def _step_in(ledger: Ledger, wanted: Filter) -> Q:
    return _name_in("step_name")(ledger, wanted) & ~Q(step_name="")


def _state_in(ledger: Ledger, wanted: Filter) -> Q:
    path, names = _compared(wanted)
    if not all(isinstance(name, str) and name in STATUSES_OF_STATE for name in names):
        message = _("A state is one of: %(states)s.") % {"states": ", ".join(STATUSES_OF_STATE)}
        raise InvalidInput(Problem(path, message))
    return Q(review_state__in=["" if name == NO_STEPS else name for name in names])


def _status_in(ledger: Ledger, wanted: Filter) -> Q:
    path, names = _compared(wanted)
    if not all(name in Status.values for name in names):
        message = _("A status is one of: %(statuses)s.") % {"statuses": ", ".join(Status.values)}
        raise InvalidInput(Problem(path, message))
    return Q(status__in=names)


EMPTY_COLUMNS = {
    "$subjectId": Q(subject=None),
    TARGET: Q(target=None),
    TARGET_SUBJECT: Q(target_subject=""),
    **{key: Q((column, "")) for key, column in CLASS_COLUMNS.items()},
}
COLUMN_FILTERS: dict[str, tuple[Sequence[Operator], ColumnFilter]] = {
    "$submitTime": ([Operator.RANGE], _submitted_between),
    "$submitterId": ([Operator.EQ], _person_is("submitter")),
    "$subjectId": ([Operator.EQ], _person_is("subject")),
    TARGET: ([Operator.EQ], _person_is("target")),
    TARGET_SUBJECT: ([Operator.EQ, Operator.IN], _name_in("target_subject")),
    "$answerNo": ([Operator.EQ], _number_is),
    "$status": ([Operator.EQ, Operator.IN], _status_in),
    SCHOOL: ([Operator.EQ, Operator.IN], _school_in),
    STATE: ([Operator.EQ, Operator.IN], _state_in),
    STEP: ([Operator.EQ, Operator.IN], _step_in),
    WAITING_FOR: ([Operator.EQ], _waits_for),
    WAITING_SINCE: ([Operator.RANGE], _waiting_between),
    **{key: ([Operator.EQ, Operator.IN], _name_in(column)) for key, column in CLASS_COLUMNS.items()},
}
