"""What a pivot can go by, and the headings of its rows and columns."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from answers.models.answers import CLASS, GRADE, SCHOOL, TARGET, TARGET_SUBJECT
from answers.models.items import status_label
from answers.reports.pivots.slices import Term
from answers.search.filters import searchable_fields
from answers.selectors.answers import ScopedAnswers
from answers.selectors.missing_people import Collection as Asked
from answers.storage.combinations import DAY, STATUS, SUBJECT
from formcenter.db.chunks import chunks
from forms_app.fields.base import Field
from forms_app.schema.periods import ALL_TIME
from forms_app.schema.settings import OncePer, settings_of
from identity.models import Membership
from identity.models.grades import grade_order, place_in_school
from identity.selectors.names import names_of, school_names
from identity.selectors.rosters import Member, list_members, members, narrowed

MAX_UNUSED_OPTIONS = 100
"""Of a longer list, only the options that were chosen get a heading."""
MAX_EMPTY_DAYS = 366


@dataclass(frozen=True)
class Heading:
    term: Term
    value: Any
    label: str
    detail: str = ""


Headings = Callable[[ScopedAnswers, Collection[str]], Iterable[Heading]]
"""In their order: for these terms, and for those that should be seen to have no answer."""


@dataclass(frozen=True)
class Dimension:
    key: str
    label: str
    headings: Headings
    type: str | None = None
    ready: bool = True


def dimensions_of(answers: ScopedAnswers) -> dict[str, Dimension]:
    """All that the form has, whoever may use them."""
    settings = settings_of(answers.form)
    found = [
        Dimension(CLASS, _("Class"), _classes),
        Dimension(GRADE, _("Grade"), _names),
        Dimension(SUBJECT, pgettext("of a person", "Name"), _subjects),
        Dimension(DAY, _("Day sent"), _days),
        Dimension(STATUS, _("Status"), _statuses),
        Dimension(SCHOOL, pgettext("pivot", "School"), _schools),
    ]
    if settings.once_per is OncePer.TEACHER:
        found[:0] = [
            Dimension(TARGET, _("Teacher rated"), _teachers),
            Dimension(TARGET_SUBJECT, pgettext("taught", "Subject"), _names),
        ]
    found += (_of_field(answers, field) for field in searchable_fields(answers.ledger) if field.is_dimension)
    return {each.key: each for each in found if not (settings.anonymous and each.key == SUBJECT)}


def measures_of(answers: ScopedAnswers) -> dict[str, Dimension]:
    fields = searchable_fields(answers.ledger)
    return {field.key: _of_field(answers, field) for field in fields if field.numeric}


def _of_field(answers: ScopedAnswers, field: Field) -> Dimension:
    def headings(answers: ScopedAnswers, terms: Collection[str]) -> Iterator[Heading]:
        buckets = field.buckets_by_term(terms)
        for term, bucket in buckets.items():
            if term in terms or len(buckets) <= MAX_UNUSED_OPTIONS:
                yield Heading(term, bucket.value, bucket.label)

    return Dimension(field.key, field.label, headings, field.type, answers.ledger.can_search(field.key))


def _names(answers: ScopedAnswers, terms: Collection[str]) -> list[Heading]:
    return [Heading(name, name, name) for name in sorted(terms, key=grade_order)]


def _classes(answers: ScopedAnswers, terms: Collection[str]) -> list[Heading]:
    """On an anonymous form every class that was asked, so that a row does not tell that someone answered."""
    names = set(terms)
    for part in answers.parts if settings_of(answers.form).anonymous else ():
        names.update(each.class_name for each in list_members(_roster(part)) if each.class_name)
    return _names(answers, names)


def _statuses(answers: ScopedAnswers, terms: Collection[str]) -> list[Heading]:
    statuses = (each.value for each in answers.selection.statuses)
    return [Heading(each, each, status_label(answers.form, each)) for each in statuses]


def _days(answers: ScopedAnswers, terms: Collection[str]) -> list[Heading]:
    days = set(terms)
    if answers.selection.days:
        first, last = answers.selection.days
        if (length := (min(last, timezone.localdate()) - first).days + 1) <= MAX_EMPTY_DAYS:
            days.update(str(first + timedelta(each)) for each in range(length))
    return [Heading(day, day, day) for day in sorted(days)]


def _schools(answers: ScopedAnswers, terms: Collection[str]) -> list[Heading]:
    names = school_names(ledger.school_id for ledger in answers.ledgers)
    return [Heading(str(school_id), school_id, name) for school_id, name in names.items()]


def _teachers(answers: ScopedAnswers, terms: Collection[str]) -> list[Heading]:
    return _people(set(map(int, terms)))


def _subjects(answers: ScopedAnswers, terms: Collection[str]) -> list[Heading]:
    """By today's class and number. Those who have left the school come last."""
    unplaced, listed = set(map(int, terms)), dict[int, Member]()
    for part in answers.parts:
        found = list_members(_roster(part))
        others = sorted(unplaced.difference(each.user_id for each in found))
        for some in chunks(others):
            found += list_members(members(part.ledger.school_id).filter(person__in=some))
        listed |= {each.user_id: each for each in sorted(found, key=_place)}
        unplaced.difference_update(listed)
    placed = (Heading(str(each), each, one.name, one.class_name or "") for each, one in listed.items())
    return [*placed, *_people(unplaced)]


def _place(member: Member) -> tuple[Any, ...]:
    return *place_in_school(member.class_name, member.number), member.user_id


def _people(user_ids: Collection[int]) -> list[Heading]:
    names = names_of(user_ids)
    headings = (Heading(str(each), each, names.get(each, "")) for each in user_ids)
    return sorted(headings, key=lambda each: (each.label, each.value))


def _roster(part: ScopedAnswers) -> QuerySet[Membership]:
    """Those who are asked, as far as the scope and the filters on people reach."""
    people, wanted = Asked(part.ledger, part.data_scope, ALL_TIME).expected, part.selection.compared_with
    return narrowed(people, classes=wanted(CLASS), grades=wanted(GRADE), user_ids=wanted("$subjectId"))
